"""Where the shipped weights, page and templates are."""

import os
from pathlib import Path

_PACKAGE = Path(__file__).parent.parent
# A wheel holds these folders inside the package; a clone has them at its top.
ROOT = _PACKAGE if (_PACKAGE / "model").is_dir() else _PACKAGE.parent.parent
STATIC = ROOT / "static"
TEMPLATES = ROOT / "templates"
SHIPPED = {
    name: ROOT / "model" / f"{name}.npz"
    for name in ("best", "numbers", "quick", "sigmoid", "shallow")
}


def weights_path(name_or_path: str | os.PathLike[str] | None) -> Path:
    """A file, else the shipped model of that name. The default is `best`."""
    if name_or_path is None:
        return SHIPPED["best"]
    path = Path(name_or_path)
    return path if path.is_file() else SHIPPED.get(str(name_or_path), path)


def render(template: str, **values: object) -> str:
    """Fill in a template. Every value is escaped."""
    from jinja2 import Environment, FileSystemLoader  # only pages and reports need it

    environment = Environment(loader=FileSystemLoader(TEMPLATES), autoescape=True)
    return environment.get_template(template).render(values)

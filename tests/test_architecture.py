"""The table of layers in docs/architecture.md, enforced."""

import ast
import subprocess
import sys
from pathlib import Path

import pytest

import digitpad

PACKAGE = Path(digitpad.__file__).parent
BASICS = {"errors", "files", "machine", "many_files", "progress", "assets"}
API = {"classifier", "reader", "splitter", "explainer"}
MAY_IMPORT = {
    **dict.fromkeys(BASICS, BASICS),
    "nn": BASICS,
    "vision": BASICS,
    **dict.fromkeys(API, BASICS | API | {"nn", "vision"}),
    "training": BASICS | {"nn", "vision"},
    "server": BASICS | API | {"vision", "__version__"},
    "commands": BASICS | API | {"nn", "vision", "training", "server"},
    "cli": {"errors", "__version__"},
    "__init__": {"errors"} | API,
    "__main__": {"cli"},
}
ONLY_IN = {
    "fastapi": "server",
    "starlette": "server",
    "uvicorn": "server",
    "matplotlib": "training",
}
MODULES = sorted(path.relative_to(PACKAGE).as_posix() for path in PACKAGE.rglob("*.py"))


def imports(module):
    """Every imported name, split at its dots, including those inside functions."""
    for node in ast.walk(ast.parse((PACKAGE / module).read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, "a relative import would slip past this test"
            yield from ([*node.module.split("."), alias.name] for alias in node.names)


def loaded_by(code):
    command = [sys.executable, "-c", f"{code}; import sys; print(*sys.modules)"]
    return set(subprocess.check_output(command, text=True).split())


@pytest.mark.parametrize("module", MODULES)
def test_each_layer_imports_only_what_it_may(module):
    layer = module.split("/")[0].removesuffix(".py")
    names = list(imports(module))
    ours = {name[1] for name in names if name[0] == "digitpad"}
    libraries = {name[0] for name in names} - sys.stdlib_module_names - {"digitpad"}
    assert ours <= MAY_IMPORT[layer] | {layer}
    assert {ONLY_IN.get(library, layer) for library in libraries} <= {layer}
    assert layer != "nn" or libraries <= {"numpy"}


def test_serving_loads_neither_training_nor_matplotlib():
    loaded = loaded_by("import digitpad.cli.main, digitpad.cli.serve")
    assert "digitpad.server.api" in loaded
    assert not loaded & {"digitpad.training", "matplotlib"}


def test_help_waits_for_no_large_library():
    assert not loaded_by("import digitpad.cli.main") & {"numpy", "cv2", "fastapi"}

"""Models by name: a user's own files, then the shipped ones."""

from collections.abc import Iterable
from pathlib import Path

from digitpad.errors import DigitpadError
from digitpad.models import weights
from digitpad.models.cards import ModelCard, card_of
from digitpad.models.model import READS, Model, TaskName
from digitpad.system.assets import SHIPPED, weights_path


class UnknownModel(DigitpadError):
    """A name that the catalogue does not hold."""


class Catalogue:
    """Each file is named after its stem. The first model of each task is that task's default."""

    def __init__(self, files: Iterable[Path] = ()) -> None:
        self.models: dict[str, Model] = {}
        self.defaults: dict[TaskName, str] = {}
        self.cards: list[ModelCard] = []
        for name, path in named(files).items():
            model = self.models[name] = weights.load(path)
            model.require(model.task.name, path)  # a digit model may be for other pictures
            default = self.defaults.setdefault(model.task.name, name)
            self.cards.append(card_of(model, name, name == default, path.stat().st_size))

    def choose(self, name: str | None, task: TaskName) -> str:
        """`name` if that model does this task, or the task's default for no name."""
        if not (name := name or self.defaults.get(task)):
            raise UnknownModel(f"there is no model that reads {READS[task]}")
        if name not in self.models:
            names = ", ".join(self.models)
            raise UnknownModel(f"there is no such model: choose from {names}, or see /models")
        self.models[name].require(task, name)
        return name


def named(files: Iterable[Path]) -> dict[str, Path]:
    paths: dict[str, Path] = {}
    for path in map(weights_path, files):
        if paths.setdefault(path.stem, path).resolve() != path.resolve():
            raise DigitpadError(f"two weights files would both be named {path.stem}: rename one")
    for name, path in SHIPPED.items():
        if paths.setdefault(name, path).resolve() != path.resolve():
            paths.setdefault(f"shipped-{name}", path)  # a user's file took the name
    return paths

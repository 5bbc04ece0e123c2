"""The models that a server offers."""

from pathlib import Path

from fastapi import HTTPException

from digitpad.digits.classify import Classifier, load
from digitpad.errors import DigitpadError
from digitpad.server.schemas import ModelCard, Models
from digitpad.system.assets import SHIPPED, weights_path


class Catalogue:
    """The given files, then the shipped models. The first is the default."""

    def __init__(self, weights: list[Path]) -> None:
        self.paths: dict[str, Path] = {}
        for path in map(weights_path, weights):
            if self.paths.setdefault(path.stem, path).resolve() != path.resolve():
                raise DigitpadError(
                    f"two weights files would both be named {path.stem}: rename one"
                )
        for name, path in SHIPPED.items():
            if self.paths.setdefault(name, path).resolve() != path.resolve():
                self.paths.setdefault(f"shipped-{name}", path)  # a user's file took the name
        self.classifiers = {
            name: Classifier(load(path).model, name) for name, path in self.paths.items()
        }
        self.default = next(iter(self.paths))
        self.cards = Models(self.default, [self.card(name) for name in self.paths])

    def pick(self, name: str | None) -> Classifier:
        if classifier := self.classifiers.get(name or self.default):
            return classifier
        raise HTTPException(404, f"there is no such model: choose from {', '.join(self.paths)}")

    def card(self, name: str) -> ModelCard:
        model = self.classifiers[name].model
        return ModelCard(
            name=name,
            default=name == self.default,
            description=str(model.recipe.get("description", "")),
            architecture=model.network.describe(),
            parameters=sum(parameter.size for parameter in model.network.parameters),
            multiply_adds=model.network.multiply_adds,
            file_bytes=self.paths[name].stat().st_size,
            scores=model.scores,
            calibration=vars(model.calibration),
            recipe=model.recipe,
        )

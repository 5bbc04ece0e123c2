"""One picture, one digit, and how far to trust it."""

import os
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from digitpad.digits.forward import logits_of
from digitpad.digits.verdict import Prediction, Status, calibrated_chances, verdict
from digitpad.models import weights
from digitpad.models.model import Model
from digitpad.nn.layers import Array
from digitpad.system.assets import weights_path
from digitpad.vision.decode import Source
from digitpad.vision.normalise import Digit, normalise, resize_only

__all__ = ["Classifier", "Prediction", "Status", "load", "prepare"]

BLOCK = 128  # digits that a thread takes at a time


class Classifier:
    """A model, ready to answer. Any number of threads may share one."""

    def __init__(self, model: Model, name: str) -> None:
        model.require("digit", name)
        self.model, self.name = model, name
        self.network = model.network.for_inference()

    def classify(self, source: Source, normalize: bool = True) -> Prediction:
        """`source` is an array, a Pillow image, an image file's bytes, or a path."""
        return self.predict([prepare(source, normalize)])[0]

    def classify_many(self, sources: Iterable[Source], normalize: bool = True) -> list[Prediction]:
        return self.predict([prepare(source, normalize) for source in sources])

    def predict(self, digits: Sequence[Digit | None]) -> list[Prediction]:
        """Answer for pictures that are already 28x28, in one batch. None is a blank one."""
        calibration = self.model.calibration
        pictures = np.array([digit.picture for digit in digits if digit])
        rows = iter(calibrated_chances(self.logits(pictures), calibration) if len(pictures) else [])
        return [
            verdict(next(rows), digit.several, calibration, self.name)
            if digit
            else verdict(None, False, calibration, self.name)
            for digit in digits
        ]

    def predict_in_parallel(self, digits: Sequence[Digit | None], threads: int) -> list[Prediction]:
        blocks = (digits[start : start + BLOCK] for start in range(0, len(digits), BLOCK))
        with ThreadPoolExecutor(threads) as pool:
            return [answer for block in pool.map(self.predict, blocks) for answer in block]

    def logits(self, pictures: Array) -> Array:
        return logits_of(self.network, pictures)


def prepare(source: Source, normalize: bool = True) -> Digit | None:
    return normalise(source) if normalize else resize_only(source)


def load(name_or_path: str | os.PathLike[str] | None = None) -> Classifier:
    """A weights file, or a shipped model: `best` (the default), `quick`, `sigmoid` or `shallow`."""
    path = weights_path(name_or_path)
    return Classifier(weights.load(path, "digit"), path.stem)

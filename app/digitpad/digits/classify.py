"""One picture, one digit, and how far to trust it."""

import os
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np

from digitpad.models import weights
from digitpad.models.weights import NOT_A_DIGIT, Model
from digitpad.nn.layers import Array
from digitpad.nn.losses import softmax
from digitpad.system.assets import weights_path
from digitpad.vision.decode import Source
from digitpad.vision.normalise import Digit, normalise, resize_only

Status: TypeAlias = Literal["ok", "unsure", "not_a_digit", "blank"]

BLOCK = 128  # digits that a thread takes at a time


@dataclass
class Prediction:
    status: Status
    digit: int | None
    confidence: float | None
    """The chance that the best guess is right, allowing for the picture being no digit."""
    probabilities: list[float] | None
    """The softmax over the ten digits."""
    model: str


class Classifier:
    """A model, ready to answer. Any number of threads may share one."""

    def __init__(self, model: Model, name: str) -> None:
        self.model, self.name = model, name
        self.network = model.network.for_inference()

    def classify(self, source: Source, normalize: bool = True) -> Prediction:
        """`source` is an array, a Pillow image, an image file's bytes, or a path."""
        return self.predict([prepare(source, normalize)])[0]

    def classify_many(self, sources: Iterable[Source], normalize: bool = True) -> list[Prediction]:
        return self.predict([prepare(source, normalize) for source in sources])

    def predict(self, digits: Sequence[Digit | None]) -> list[Prediction]:
        """Answer for pictures that are already 28x28, in one batch. None is a blank one."""
        pictures = [digit.picture for digit in digits if digit]
        chances = iter(self.chances(np.array(pictures)).T.tolist() if pictures else [])
        return [
            self.verdict(next(chances), digit.several)
            if digit
            else Prediction("blank", None, None, None, self.name)
            for digit in digits
        ]

    def predict_in_parallel(self, digits: Sequence[Digit | None], threads: int) -> list[Prediction]:
        blocks = (digits[start : start + BLOCK] for start in range(0, len(digits), BLOCK))
        with ThreadPoolExecutor(threads) as pool:
            return [answer for block in pool.map(self.predict, blocks) for answer in block]

    def chances(self, pictures: Array) -> Array:
        """Calibrated probabilities, as (classes, batch)."""
        logits = self.network.logits(pictures).astype(np.float64)
        return softmax(logits / self.model.calibration.temperature)

    def verdict(self, chances: list[float], several: bool) -> Prediction:
        thresholds = self.model.calibration
        digits = chances[:NOT_A_DIGIT]
        confidence, any_digit = max(digits), sum(digits)
        sure = confidence >= thresholds.ok
        probabilities = [chance / any_digit for chance in digits] if any_digit else [0.1] * 10
        # Only a network that has met pairs may doubt the sight of several marks: a 4 can be two.
        overruled = several and not (len(chances) > NOT_A_DIGIT and confidence > 0.5)
        if overruled or 1 - any_digit >= thresholds.not_a_digit:
            return Prediction("not_a_digit", None, confidence, probabilities, self.name)
        status: Status = "ok" if sure and not several else "unsure"
        return Prediction(status, digits.index(confidence), confidence, probabilities, self.name)


def prepare(source: Source, normalize: bool = True) -> Digit | None:
    return normalise(source) if normalize else resize_only(source)


def load(name_or_path: str | os.PathLike[str] | None = None) -> Classifier:
    """A weights file, or a shipped model: `best` (the default), `quick`, `sigmoid` or `shallow`."""
    path = weights_path(name_or_path)
    return Classifier(weights.load(path), path.stem)

"""One picture, one digit, and how far to trust it."""

import os
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from pathlib import Path

import numpy as np

from digitpad.digits.forward import logits_of
from digitpad.digits.hand import Hand, check_count, hand_text, label_of, naming_example
from digitpad.digits.likeness import fingerprint_of
from digitpad.digits.verdict import Prediction, Status, calibrated_chances, verdict
from digitpad.errors import DigitpadError
from digitpad.models import weights
from digitpad.models.model import Model
from digitpad.nn.layers import Array
from digitpad.system.assets import weights_path
from digitpad.system.output_kinds import WEIGHTS
from digitpad.system.outputs import check_outputs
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

    def classify(
        self, source: Source, normalize: bool = True, hand: str | None = None
    ) -> Prediction:
        """`source` is an array, a Pillow image, an image file's bytes, or a path."""
        return self.classify_many([source], normalize, hand)[0]

    def classify_many(
        self, sources: Iterable[Source], normalize: bool = True, hand: str | None = None
    ) -> list[Prediction]:
        taught = self.hand_of(hand)
        digits = [prepare(source, normalize) for source in sources]
        return list(map(taught.correct, digits, self.predict(digits), strict=True))

    def teach(self, examples: Iterable[tuple[Source, int | None]]) -> str:
        """A `hand` for `classify`, from pictures and their digits, with None for no digit."""
        digits, labels = [], []
        for number, (source, digit) in enumerate(examples, 1):
            check_count(number)
            with naming_example(number):
                labels.append(label_of(digit))
                if (prepared := prepare(source)) is None:
                    raise DigitpadError("there is no ink")
            digits.append(prepared)
        return hand_text(digits, labels, self.predict(digits), self.fingerprint)

    def hand_of(self, text: str | None) -> Hand:
        """What `teach` put into `text`. None is a hand with no examples."""
        if text is None:
            return Hand.empty()
        return Hand.from_text(text, self.fingerprint, self.model.calibration)

    @cached_property
    def fingerprint(self) -> bytes:
        return fingerprint_of(self.model.network)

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

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a weights file. It may replace an earlier one, and no other kind of file."""
        check_outputs([(Path(path), WEIGHTS)])
        weights.save(self.model, Path(path))

    def logits(self, pictures: Array) -> Array:
        return logits_of(self.network, pictures)


def prepare(source: Source, normalize: bool = True) -> Digit | None:
    return normalise(source) if normalize else resize_only(source)


def load(name_or_path: str | os.PathLike[str] | None = None) -> Classifier:
    """A weights file, or a shipped model: `best` (the default), `quick`, `sigmoid` or `shallow`."""
    path = weights_path(name_or_path)
    return Classifier(weights.load(path, "digit"), path.stem)

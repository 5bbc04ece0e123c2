"""From logits to an answer. The server, `predict` and `evaluate` all decide here."""

import math
from dataclasses import KW_ONLY, dataclass
from typing import Literal

import numpy as np

from digitpad.display import as_html
from digitpad.models.model import NOT_A_DIGIT, Calibration
from digitpad.nn.layers import Array
from digitpad.nn.losses import softmax

type Status = Literal["ok", "unsure", "not_a_digit", "blank"]


@dataclass
class Prediction:
    status: Status
    """`ok` is safe to use unchecked; for `unsure` a person should look."""
    digit: int | None
    """0 to 9 for `ok` and `unsure`."""
    confidence: float | None
    """The chance that the best guess is right, allowing for the picture being no digit."""
    probabilities: list[float] | None
    """The softmax over the ten digits."""
    model: str
    """The name of the model that answered."""
    _: KW_ONLY
    not_a_digit: float | None = None
    """The chance that the picture is no digit, if the network has an output for that."""
    taught: bool = False
    """Whether the examples in a `hand` decided this answer."""

    def _repr_html_(self) -> str:
        return as_html("prediction", self)


def calibrated(logits: Array, calibration: Calibration) -> Array:
    scaled = logits.astype(np.float64) / calibration.temperature
    scaled[NOT_A_DIGIT:] += math.log(calibration.not_a_digit_odds)
    return scaled


def calibrated_chances(logits: Array, calibration: Calibration) -> list[list[float]]:
    """For each picture, the probability of each class."""
    return list(softmax(calibrated(logits, calibration)).T.tolist())


def verdict(
    chances: list[float] | None, several: bool, thresholds: Calibration, model: str
) -> Prediction:
    """`chances` is None for no ink. `several` says that the ink looks like several characters."""
    if chances is None:
        return Prediction("blank", None, None, None, model)
    digits = chances[:NOT_A_DIGIT]
    confidence, any_digit = max(digits), sum(digits)
    probabilities = [chance / any_digit for chance in digits] if any_digit else [0.1] * 10
    none = chances[NOT_A_DIGIT] if len(chances) > NOT_A_DIGIT else None
    # Separate marks may still be one digit, such as a 4 in two strokes. A network with a class for
    # non-digits can tell, so its guess stands, as `unsure`. Any other would name a digit anyway.
    may_be_one = none is not None and confidence > 0.5
    is_no_digit = none is not None and none >= min(confidence, thresholds.not_a_digit)
    if is_no_digit or (several and not may_be_one):
        return Prediction("not_a_digit", None, confidence, probabilities, model, not_a_digit=none)
    status: Status = "ok" if confidence >= thresholds.ok and not several else "unsure"
    return Prediction(
        status, digits.index(confidence), confidence, probabilities, model, not_a_digit=none
    )

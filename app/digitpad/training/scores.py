"""How well a model does on labelled pictures, and how far its confidence can be trusted."""

import math
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from digitpad.data.dataset import Dataset
from digitpad.digits.forward import logits_of
from digitpad.digits.verdict import Prediction, calibrated_chances, verdict
from digitpad.errors import DigitpadError
from digitpad.models.model import NOT_A_DIGIT, Calibration, Model
from digitpad.nn.layers import Array
from digitpad.nn.losses import log_softmax
from digitpad.nn.network import Network
from digitpad.system.threads import helper_threads, with_help

LEAST_OK = 0.96  # new writers are less clear than validation data, so `ok` never asks for less
NON_DIGIT_SHARE = 0.008  # of what people send: far less than of what training shows
BLOCK = 256  # pictures for one thread, at most: few enough that a small sample keeps two busy
CLASS_NAMES = [*"0123456789", "none"]


def logits_in_parallel(network: Network, pictures: Array) -> Array:
    blocks = np.array_split(pictures, math.ceil(len(pictures) / BLOCK))
    work = partial(logits_of, network.for_inference())
    with helper_threads() as helpers:
        return np.concatenate(with_help(helpers, work, blocks), axis=1)


def calibrate(network: Network, validation: Dataset) -> Calibration:
    """Fit the temperature and the thresholds to pictures that training never saw."""
    logits, labels = logits_in_parallel(network, validation.pictures), validation.labels
    columns = np.arange(len(labels))
    temperature = min(
        np.geomspace(0.25, 4, 41).tolist(),
        key=lambda t: -log_softmax(logits / t)[labels, columns].mean(),
    )
    is_digit = labels != NOT_A_DIGIT
    odds = odds_of_no_digit(logits / temperature, is_digit)
    fitted = Calibration(temperature, not_a_digit=0.5, not_a_digit_odds=odds)
    chances = np.array(calibrated_chances(logits, fitted))[:, :NOT_A_DIGIT]
    confidence, guesses = chances.max(axis=1), chances.argmax(axis=1)
    # Allowed on validation data, where some labels are themselves wrong:
    # 1 wrong `ok` in 500 digits, and `ok` for 1 in 400 non-digits.
    ok = max(
        exceeded_by(confidence[is_digit & (guesses != labels)], int(is_digit.sum()) // 500),
        exceeded_by(confidence[~is_digit], int((~is_digit).sum()) // 400),
    )
    return replace(fitted, ok=min(max(ok, LEAST_OK), 0.995))


def odds_of_no_digit(logits: Array, is_digit: Array) -> float:
    """The factor that best suits the eleventh class to a world with NON_DIGIT_SHARE of it."""
    if len(logits) <= NOT_A_DIGIT or is_digit.all() or not is_digit.any():
        return 1.0
    lead = logits[NOT_A_DIGIT] - np.logaddexp.reduce(logits[:NOT_A_DIGIT])

    def cross_entropy(odds: float) -> float:
        on_digits = np.logaddexp(0, lead[is_digit] + np.log(odds)).mean()
        on_others = np.logaddexp(0, -lead[~is_digit] - np.log(odds)).mean()
        return float((1 - NON_DIGIT_SHARE) * on_digits + NON_DIGIT_SHARE * on_others)

    return float(min(np.geomspace(0.001, 10, 81), key=cross_entropy))


def exceeded_by(values: Array, allowed: int) -> float:
    """The threshold that only `allowed` of the values exceed."""
    return float(np.sort(values)[-allowed - 1]) if len(values) > allowed else 0


@dataclass(frozen=True)
class Evaluation:
    data: Dataset
    answers: Array  # a digit, or NOT_A_DIGIT
    confidence: Array

    @property
    def accuracy(self) -> float:
        return float(np.mean(self.answers == self.data.labels))

    @property
    def confusion(self) -> Array:
        """Counts, with a row for each true class and a column for each answer."""
        classes = max(10, int(self.answers.max()) + 1, int(self.data.labels.max()) + 1)
        pairs = self.data.labels.astype(int) * classes + self.answers
        return np.bincount(pairs, minlength=classes**2).reshape(classes, classes)

    def summary(self) -> dict[str, Any]:
        confusion = self.confusion
        per_digit = {
            name: {
                "count": int(true),
                "recall": right / true if true else None,
                "precision": right / answered if answered else None,
            }
            for name, right, true, answered in zip(
                CLASS_NAMES, confusion.diagonal(), confusion.sum(1), confusion.sum(0), strict=False
            )
        }
        return {
            "accuracy": self.accuracy,
            "count": len(self.data),
            "per_digit": per_digit,
            "confusion": confusion.tolist(),
        }


def evaluate(model: Model, data: Dataset) -> Evaluation:
    """Answer as the server would: a real digit that is turned away, or blank, counts as wrong."""
    if not len(data):
        raise DigitpadError(f"{data.name} has no images")
    logits = logits_in_parallel(model.network, data.pictures)
    rows = calibrated_chances(logits, model.calibration)
    inked = data.pictures.max(axis=(1, 2)).tolist()
    answers, confidence = zip(
        *(
            class_and_chance(verdict(row if ink else None, several, model.calibration, ""), row)
            for row, ink, several in zip(rows, inked, data.several.tolist(), strict=True)
        ),
        strict=True,
    )
    return Evaluation(data, np.array(answers), np.array(confidence))


def class_and_chance(prediction: Prediction, chances: list[float]) -> tuple[int, float]:
    if prediction.digit is None:
        return NOT_A_DIGIT, sum(chances[NOT_A_DIGIT:])
    return prediction.digit, chances[prediction.digit]

import numpy as np
import pytest

from digitpad.digits.verdict import calibrated_chances, verdict
from digitpad.models.model import Calibration


def answer(two, seven, none, several=False):
    chances = [0, 0, two, 0, 0, 0, 0, seven, 0, 0, *([] if none is None else [none])]
    return verdict(chances, several, Calibration(ok=0.96, not_a_digit=0.995), "any")


@pytest.mark.parametrize(
    ("chances", "status", "digit"),
    [
        ((0.98, 0.01, 0.01), "ok", 2),
        ((0.55, 0, 0.45), "unsure", 2),
        ((0.45, 0, 0.55), "not_a_digit", None),
        ((0.35, 0.25, 0.4), "not_a_digit", None),
        ((0.008, 0.002, 0.99), "not_a_digit", None),
        ((0.4, 0.6, None), "unsure", 7),
    ],
)
def test_the_likeliest_class_is_the_answer(chances, status, digit):
    prediction = answer(*chances)
    assert (prediction.status, prediction.digit) == (status, digit)
    assert prediction.not_a_digit == chances[-1]
    assert sum(prediction.probabilities) == pytest.approx(1)


def test_separate_marks_are_never_ok():
    assert answer(1, 0, 0, several=True).status == "unsure"
    assert answer(1, 0, None, several=True).status == "not_a_digit"


def test_the_odds_of_no_digit_are_scaled():
    calibration = Calibration(not_a_digit_odds=0.5)
    assert calibrated_chances(np.zeros((11, 1)), calibration)[0][-1] == pytest.approx(0.5 / 10.5)
    assert calibrated_chances(np.zeros((10, 1)), calibration) == [pytest.approx([0.1] * 10)]

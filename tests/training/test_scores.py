from dataclasses import replace

import numpy as np
import pytest

from digitpad.data.dataset import Dataset
from digitpad.models import weights
from digitpad.models.model import NOT_A_DIGIT
from digitpad.nn.layers import Scale
from digitpad.nn.network import Network
from digitpad.system.assets import SHIPPED
from digitpad.training.scores import (
    NON_DIGIT_SHARE,
    Evaluation,
    calibrate,
    evaluate,
    odds_of_no_digit,
)


@pytest.mark.parametrize(
    ("name", "least"), {"shallow": 0.905, "sigmoid": 0.97, "quick": 0.99}.items()
)
def test_shipped_models_reach_their_scores_and_state_them_truly(mnist_test, name, least):
    model = weights.load(SHIPPED[name])
    accuracy = evaluate(model, mnist_test).accuracy
    assert accuracy >= least
    assert model.scores["mnist_test"] == pytest.approx(accuracy, abs=0.0003)


def test_a_summary_worked_by_hand():
    data = Dataset("four", np.ones((4, 28, 28)), np.uint8([1, 1, 1, 7]))
    summary = Evaluation(data, np.array([1, 1, 7, 7]), np.ones(4)).summary()
    assert (summary["accuracy"], summary["count"]) == (0.75, 4)
    assert summary["per_digit"]["1"] == {"count": 3, "recall": 2 / 3, "precision": 1}
    assert summary["per_digit"]["7"] == {"count": 1, "recall": 1, "precision": 0.5}
    assert summary["per_digit"]["0"] == {"count": 0, "recall": None, "precision": None}
    assert (summary["confusion"][1][7], summary["confusion"][7][1]) == (1, 0)


def test_a_blank_picture_is_never_scored_as_a_digit(few):
    blank = replace(few, pictures=few.pictures * 0)
    assert evaluate(weights.load(SHIPPED["shallow"]), blank).accuracy == 0


def test_calibration_undoes_overconfidence(few):
    layers = weights.load(SHIPPED["quick"]).network.layers
    loud, louder = (calibrate(Network([*layers, Scale(factor)]), few) for factor in (2, 4))
    assert louder.temperature == pytest.approx(2 * loud.temperature)


def test_clear_digits_are_not_turned_away(best, few):
    calibration = calibrate(best.network, few)
    model = replace(best.model, calibration=calibration)
    assert calibration.not_a_digit_odds == 1  # there are no non-digits to fit it to
    assert NOT_A_DIGIT not in evaluate(model, few).answers


def test_a_network_that_cannot_tell_learns_how_rare_non_digits_are():
    even = np.zeros((11, 100))
    even[NOT_A_DIGIT] = np.log(10)
    odds = odds_of_no_digit(even, is_digit=np.arange(100) < 50)
    assert odds / (1 + odds) == pytest.approx(NON_DIGIT_SHARE, rel=0.1)

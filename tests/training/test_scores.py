from dataclasses import replace

import numpy as np
import pytest

from digitpad.data.dataset import Dataset
from digitpad.models import weights
from digitpad.models.model import NOT_A_DIGIT
from digitpad.nn.layers import Scale
from digitpad.nn.network import Network
from digitpad.system.assets import SHIPPED
from digitpad.training.scores import Evaluation, calibrate, evaluate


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


def test_the_bar_for_turning_a_digit_away_is_above_every_validation_digit(best, few):
    calibration = calibrate(best.network, few)
    model = replace(best.model, calibration=calibration)
    assert calibration.not_a_digit >= 0.9
    assert NOT_A_DIGIT not in evaluate(model, few).answers

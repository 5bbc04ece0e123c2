import numpy as np
import pytest
from numpy.testing import assert_allclose

import digitpad
import samples
from digitpad.data.dataset import Dataset
from digitpad.data.sources import as_dataset
from digitpad.models.model import NOT_A_DIGIT
from digitpad.nn.gradient_check import finite_differences
from digitpad.training.events import Compared, TrainingFailed
from digitpad.training.recipes import FINE_TUNING, adjusted
from digitpad.training.replay import drift
from digitpad.training.scores import evaluate
from digitpad.training.tune import tune
from digitpad.vision.normalise import normalise


def test_forty_scans_cost_best_neither_mnist_nor_its_doubt_of_doodles(best, check, mnist_test):
    scans = samples.scans(check, 40)
    labels = np.array([digit for _, digit in scans], np.uint8)
    own = as_dataset("scans", [normalise(image) for image, _ in scans], labels)
    *events, (tuned, _) = tune(best.model, FINE_TUNING, [own], mnist_test)
    learnt, _, on_mnist = (event for event in events if isinstance(event, Compared))
    assert (learnt.images, learnt.after) == (40, 1)
    assert on_mnist.after >= on_mnist.before - 0.001

    doodles = [normalise(image) for image, _ in samples.drawn(check, "doodles", 400)]
    before, after = (
        np.mean([answer.status == "ok" for answer in classifier.predict(doodles)])
        for classifier in (best, digitpad.Classifier(tuned, "tuned"))
    )
    assert after <= before + 0.01


def test_one_picture_of_a_new_class_is_learnt_and_the_rest_is_kept(mnist_test):
    start, picture = digitpad.load("quick").model, np.zeros((1, 28, 28), np.uint8)
    picture[0, 4:24, [4, 5, 13, 14, 22, 23]] = picture[0, 22:24, 4:24] = 255
    own, test = Dataset("taught", picture, np.uint8([NOT_A_DIGIT])), mnist_test[:3000]
    *_, (tuned, _) = tune(start, FINE_TUNING, [own])
    assert (evaluate(start, own).accuracy, evaluate(tuned, own).accuracy) == (0, 1)
    assert evaluate(tuned, test).accuracy >= evaluate(start, test).accuracy - 0.003


def test_a_run_that_forgets_is_refused(few):
    recipe = adjusted(FINE_TUNING, rate=0.03, epochs=3)
    with pytest.raises(TrainingFailed, match="made the model forget"):
        list(tune(digitpad.load("quick").model, recipe, [few[:20]], exact_epochs=True))


@pytest.mark.parametrize("classes", [10, 11])
def test_the_gradient_of_drift(classes):
    rng = np.random.default_rng(0)
    logits, before = rng.normal(0, 0.3, (classes, 4)), rng.normal(0, 0.3, (10, 4))
    measured = finite_differences(lambda: drift(logits, before)[0], logits)
    assert_allclose(drift(logits, before)[1], measured, atol=1e-6)

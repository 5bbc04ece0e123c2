from dataclasses import replace

import numpy as np
import pytest

from digitpad.data import mnist as mnist_files
from digitpad.digits.forward import logits_of
from digitpad.errors import DigitpadError
from digitpad.nn.losses import cross_entropy
from digitpad.training.events import TrainingFailed
from digitpad.training.recipes import FINE_TUNING, RECIPES, USUAL_RATES, adjusted
from digitpad.training.train import train
from digitpad.training.tune import tune

DENSE = replace(RECIPES["quick"], convolutions=(), hidden=(24,), batch_size=25, epochs=4)


def finish(*arguments, **options):
    *_, finished = train(*arguments, **options)
    return finished


@pytest.mark.parametrize("name", ["shallow", "sigmoid", "quick", "best"])
def test_one_seed_gives_the_same_weights_on_any_number_of_threads(few, name, monkeypatch):
    monkeypatch.setattr("digitpad.training.train.check_learnt", lambda *_, **__: None)

    def weights_from(seed, threads):
        monkeypatch.setattr("digitpad.system.threads.usable_cpus", lambda: threads)
        model, _ = finish(replace(RECIPES[name], epochs=1), few[:200], seed=seed, exact_epochs=True)
        return np.concatenate([parameter.ravel() for parameter in model.network.parameters])

    first = weights_from(3, threads=1)
    assert first.dtype == np.float32
    assert np.array_equal(first, weights_from(3, threads=3))
    assert not np.array_equal(first, weights_from(4, threads=1))


@pytest.mark.parametrize("optimiser", USUAL_RATES)
def test_every_optimiser_learns_at_its_usual_rate(few, optimiser):
    recipe = replace(DENSE, optimiser=optimiser, rate=USUAL_RATES[optimiser], epochs=10)
    model, evaluation = finish(recipe, few)
    assert evaluation.accuracy > 0.7
    assert model.history[-1]["training_loss"] < model.history[0]["training_loss"]


def test_closing_fits_the_unwarped_pictures_in_small_steps(few):
    warped, closed = (finish(replace(DENSE, augment=True, closing=n), few)[0] for n in (0, 10**6))
    targets = np.eye(10)[:, few.labels]
    before, after = (
        cross_entropy(logits_of(model.network, few.pictures), targets)[0]
        for model in (warped, closed)
    )
    assert 0.7 * before < after < before


def test_early_stopping_keeps_the_best_epoch(few):
    model, evaluation = finish(replace(DENSE, epochs=100, early_stopping=2), few)
    accuracies = [point["validation_accuracy"] for point in model.history]
    assert len(accuracies) == np.argmax(accuracies) + 1 + 2
    assert evaluation.accuracy == max(accuracies)


def test_wrong_labels_are_named_as_the_cause(mnist):
    data = mnist_files.load(mnist, "train")[:2400]
    data = replace(data, labels=np.random.default_rng(0).permutation(data.labels))
    recipe = replace(DENSE, hidden=(64,), limit=100, optimiser="adam", rate=0.01, l2=0)
    with pytest.raises(TrainingFailed, match=r"learnt nothing .* check their labels"):
        finish(recipe, data)


def test_fine_tuning_leaves_the_model_that_it_started_from(few):
    start, _ = finish(DENSE, few)
    before = start.network.parameters[0].copy()
    tuned, _ = list(tune(start, FINE_TUNING, [few]))[-1]
    assert np.array_equal(start.network.parameters[0], before)
    assert not np.array_equal(tuned.network.parameters[0], before)


def test_a_change_brings_the_settings_that_suit_it_unless_they_are_given():
    quick = RECIPES["quick"]
    assert adjusted(quick) == quick
    assert adjusted(quick, optimiser="adam").rate == USUAL_RATES["adam"]
    assert adjusted(quick, batch_size=64).rate == quick.rate / 2
    assert adjusted(quick, batch_size=64, rate=1).rate == 1
    assert adjusted(quick, early_stopping=3).epochs == 30
    with pytest.raises(DigitpadError, match="no setting called speed"):
        adjusted(quick, speed=1)


def test_three_images_are_too_few_to_split_but_still_train(few):
    model, evaluation = finish(DENSE, None, [few[:3]])
    assert model.scores == {"training": 1}
    assert len(evaluation.data) == 3

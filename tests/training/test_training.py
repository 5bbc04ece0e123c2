from dataclasses import replace

import numpy as np
import pytest

from digitpad.training.recipes import RECIPES, USUAL_RATES
from digitpad.training.train import train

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


def test_early_stopping_keeps_the_best_epoch(few):
    model, evaluation = finish(replace(DENSE, epochs=100, early_stopping=2), few)
    accuracies = [point["validation_accuracy"] for point in model.history]
    assert len(accuracies) == np.argmax(accuracies) + 1 + 2
    assert evaluation.accuracy == max(accuracies)


def test_three_images_are_too_few_to_split_but_still_train(few):
    model, evaluation = finish(DENSE, None, [few[:3]])
    assert model.scores == {"training": 1}
    assert len(evaluation.data) == 3

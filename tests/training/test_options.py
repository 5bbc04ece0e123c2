from dataclasses import fields, replace

import numpy as np
import pytest

from digitpad.cli.main import parse
from digitpad.data.mnist import Splits
from digitpad.errors import DigitpadError
from digitpad.models.model import DIGIT
from digitpad.nn.layers import ACTIVATIONS
from digitpad.nn.losses import LOSSES
from digitpad.nn.optimisers import SCHEDULES
from digitpad.training.events import Snapshot
from digitpad.training.options import Options
from digitpad.training.plan import outline, recipe_of, settings_of
from digitpad.training.recipes import RECIPES, USUAL_RATES
from digitpad.training.run import run


def test_the_choices_are_those_that_exist():
    checks = {option.name: option.metadata["check"] for option in fields(Options)}
    tables = {"recipe": RECIPES, "activation": ACTIVATIONS, "loss": LOSSES}
    for name, table in (tables | {"optimiser": USUAL_RATES, "schedule": SCHEDULES}).items():
        assert set(checks[name].choices) == set(table)


@pytest.mark.parametrize("name", RECIPES)
def test_a_recipes_settings_pass_through_the_command_unchanged(name):
    options = Options.of({"recipe": name, "seed": 3} | settings_of(RECIPES[name]))
    typed = parse(["train", *options.arguments(), "--out", "a.npz"])
    assert Options.of({own.name: getattr(typed, own.name) for own in fields(Options)}) == options
    assert replace(recipe_of(options), description=RECIPES[name].description) == RECIPES[name]


@pytest.mark.parametrize("recipe", RECIPES.values(), ids=RECIPES)
def test_an_outline_agrees_with_the_network(recipe):
    classes = 11 if recipe.name == "best" else 10
    network, stages = recipe.build(classes, np.random.default_rng(0)), outline(recipe)
    assert sum(stage.parameters for stage in stages) == network.size
    work = network.count_multiply_adds(DIGIT.example_shape)
    assert sum(stage.multiply_adds for stage in stages) == work


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"epochs": 1.5}, "epochs: 1.5 is not a whole number"),
        ({"epochs": True}, "epochs: True is not a whole number"),
        ({"rate": float("nan")}, "rate: nan is not a number"),
        ({"hidden": [64, 0]}, "hidden: 0 is not a whole number from 1"),
        ({"augment": "no"}, "augment: 'no' is not true or false"),
        ({"convolutions": "pool"}, "'pool' is not a convolution"),
        ({"convolutions": "8@3", "dense-only": True}, "cannot be dense only"),
        ({"optimiser": "sgd", "optimizer": "adam"}, "given twice"),
    ],
)
def test_a_wrong_option_is_named(given, cause):
    with pytest.raises(DigitpadError, match=cause):
        Options.of(given)


def test_watching_gives_copies_and_leaves_the_weights_as_they_are(few):
    options, data = Options(epochs=1, batch_size=50, dropout=0.1), Splits(few, few[:10])
    *_, plain = run(options, data)
    *events, watched = run(options, data, curve_points=5, snapshots=True)
    snapshots = [event for event in events if isinstance(event, Snapshot)]
    assert [snapshot.step for snapshot in snapshots] == [0, 4, 8, 12, 16, 19]
    weights = [one.model.network.parameters[0] for one in (plain, watched, *snapshots)]
    assert [np.array_equal(weights[0], own) for own in weights[1:]] == [True, *[False] * 5, True]

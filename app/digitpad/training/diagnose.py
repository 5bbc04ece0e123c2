"""Noticing that a run learnt nothing, and saying why."""

import math
from collections.abc import Iterable

import numpy as np

from digitpad.data.dataset import Dataset
from digitpad.nn.layers import Array
from digitpad.nn.network import Network
from digitpad.training.digit_course import DigitCourse
from digitpad.training.events import Figures, TrainingFailed
from digitpad.training.loop import diverged
from digitpad.training.recipes import RECIPES, Recipe, adjusted
from digitpad.training.scores import logits_in_parallel

LEAST_GAIN = 0.1  # of the way from guessing to all right; luck alone gives up to about half that
FEWEST_TO_JUDGE_BY = 100  # validation images; with fewer, the training images are scored
MOST_TO_JUDGE_BY = 2000
UNUSUAL = 4  # times above or below its recipe's rate, at which the rate is the first suspect
HEAVY_DECAY = 0.1  # the recipes use 0.04 at most
HEAVY_DROPOUT = 0.7  # and 0.25
BLOWN_UP = 5  # times the first weights' length


def check_learnt(before: Network, after: Network, course: DigitCourse, last: Figures) -> None:
    """Refuse a network that does hardly better than guessing. `last` ends its learning curves."""
    enough = len(course.validation) >= FEWEST_TO_JUDGE_BY
    data = course.validation if enough else course.training
    data = data[:: math.ceil(len(data) / MOST_TO_JUDGE_BY)]
    score = accuracy(after, data)
    guessing = int(np.bincount(data.labels).max()) / len(data)
    if score < 0.5:  # random weights can beat the commonest answer by luck
        guessing = max(guessing, accuracy(before, data))
    if score >= guessing + LEAST_GAIN * (1 - guessing):
        return

    recipe = course.recipe
    memorised = last["training_accuracy"] > 0.5
    if length(after.parameters) > BLOWN_UP * length(before.parameters) and not memorised:
        raise diverged(recipe.rate)
    setting, cause = likely_cause(recipe, memorised)
    raise TrainingFailed(f"the network learnt nothing ({score:.0%} right): {cause}", setting)


def likely_cause(recipe: Recipe, memorised: bool) -> tuple[str | None, str]:
    """The setting to change, and why."""
    original = RECIPES.get(recipe.name, recipe)
    usual = adjusted(original, optimiser=recipe.optimiser, batch_size=recipe.batch_size).rate
    if memorised:
        return None, "it only memorised its images: check their labels, or add more"
    if recipe.rate > UNUSUAL * usual:
        return "rate", f"a learning rate of {recipe.rate:g} is too high: try {usual:.2g}"
    if recipe.rate < usual / UNUSUAL:
        return "rate", f"a learning rate of {recipe.rate:g} is too low: try {usual:.2g}"
    if recipe.l2 > HEAVY_DECAY:
        return "l2", f"weight decay of {recipe.l2:g} wipes out what each step learns"
    if recipe.dropout > HEAVY_DROPOUT:
        return "dropout", f"dropout of {recipe.dropout:g} silences too many neurons"
    return "epochs", "check the labels, or train for longer"


def accuracy(network: Network, data: Dataset) -> float:
    return float(np.mean(logits_in_parallel(network, data.pictures).argmax(0) == data.labels))


def length(arrays: Iterable[Array]) -> float:
    return math.hypot(*(float(np.linalg.norm(array)) for array in arrays))

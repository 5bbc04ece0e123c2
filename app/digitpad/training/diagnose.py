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
from digitpad.training.scores import logits_in_parallel

LEAST_GAIN = 0.1  # of the way from guessing to all right; luck alone gives up to about half that
FEWEST_TO_JUDGE_BY = 100  # validation images; with fewer, the training images are scored
MOST_TO_JUDGE_BY = 2000
FEW_STEPS = 20  # too few for a sound recipe to show anything
HEAVY_DECAY = 0.02  # of each weight, every step: `quick` takes an eighth of this
BARELY_MOVED = 0.01  # of the first weights' length
BLOWN_UP = 5  # times the first weights' length


def check_learnt(
    before: Network, after: Network, course: DigitCourse, last: Figures, fresh: bool
) -> None:
    """Refuse a network that does hardly better than guessing. `last` ends its learning curves."""
    enough = len(course.validation) >= FEWEST_TO_JUDGE_BY
    data = course.validation if enough else course.training
    data = data[:: math.ceil(len(data) / MOST_TO_JUDGE_BY)]
    score = accuracy(after, data)
    guessing = np.bincount(data.labels).max() / len(data)
    if fresh and score < 0.5:  # random weights can beat the commonest answer by luck
        guessing = max(guessing, accuracy(before, data))
    if score >= guessing + LEAST_GAIN * (1 - guessing):
        return

    recipe, first = course.recipe, length(before.parameters)
    moved = length(new - old for new, old in zip(after.parameters, before.parameters, strict=True))
    setting: str | None
    if recipe.rate * recipe.l2 > HEAVY_DECAY and recipe.l2 > recipe.rate:
        setting, cause = "l2", f"weight decay of {recipe.l2:g} wipes out what each step learns"
    elif length(after.parameters) > BLOWN_UP * first and last["training_accuracy"] < 0.5:
        raise diverged(recipe.rate)
    elif course.steps < FEW_STEPS:
        setting, cause = "epochs", f"it needs more steps than {course.steps}"
    elif moved < BARELY_MOVED * first:
        setting, cause = "rate", f"the weights hardly moved: try a rate above {recipe.rate:g}"
    elif last["training_accuracy"] > 0.5:
        setting, cause = None, "it only memorised its images: check their labels, or add more"
    elif moved < first / 2 and last["training_loss"] < 2.31:  # 2.30 is the loss of a pure guess
        setting, cause = "rate", f"a learning rate of {recipe.rate:g} is likely too low"
    else:
        setting, cause = "rate", f"a learning rate of {recipe.rate:g} is likely too high"
    raise TrainingFailed(f"the network learnt nothing ({score:.0%} right): {cause}", setting)


def accuracy(network: Network, data: Dataset) -> float:
    return float(np.mean(logits_in_parallel(network, data.pictures).argmax(0) == data.labels))


def length(arrays: Iterable[Array]) -> float:
    return math.hypot(*(float(np.linalg.norm(array)) for array in arrays))

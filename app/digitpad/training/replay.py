"""Pictures that stand in for what a model once trained on, with its own answers as their targets.

A network that is tuned on a few pictures alone forgets the rest. Rehearsing these beside them
holds its other answers where they were, and needs none of the data that it learnt from.
"""

import math
from collections.abc import Callable
from functools import partial

import numpy as np

from digitpad.data.augment import augment
from digitpad.data.dataset import Dataset
from digitpad.data.generate import generate
from digitpad.digits.forward import as_batch
from digitpad.models.model import DIGIT, NOT_A_DIGIT, SIDE
from digitpad.nn.layers import Array, Rng, Sigmoid
from digitpad.nn.network import Network
from digitpad.training.digit_course import DigitCourse
from digitpad.training.loop import Shard
from digitpad.training.recipes import Recipe
from digitpad.training.scores import logits_in_parallel

# scripts/tuning_accuracy.py measures these. A stronger pull forgets less, and also learns less.
MADE_UP = 3000  # pictures, before `varied` doubles them
REPLAYED_A_STEP = 64
# The more images a user brings, the more they count: as many as this take half of each gradient.
EVEN_MATCH = 160
REPLAY_SHARES = 1 / 3, 0.8  # the least and the most
SLACK = 0.2  # in logits
NOTHING = Dataset("", np.empty((0, SIDE, SIDE), np.uint8), np.empty(0, np.uint8))


def made_up(count: int, rng: Rng) -> Dataset:
    """About `count` digits and non-digits, made from no data at all."""
    return generate(NOTHING, count, rng)


def varied(pictures: Array, rng: Rng) -> Array:
    """The pictures in other pens, then the same again turned or overlaid, much as doodles are."""
    half = len(pictures) // 2
    first, second = rng.permutation(pictures), rng.permutation(pictures)
    turned = [np.rot90(picture, turn % 4).T for turn, picture in enumerate(first)]
    overlaid = np.maximum(turned[half:], second[half:])
    every = np.concatenate([pictures, turned[:half], overlaid])
    blocks = np.array_split(every, math.ceil(len(every) / 500))
    return np.concatenate([augment(block, rng) for block in blocks]).astype(np.uint8)


def drift(logits: Array, before: Array) -> tuple[float, Array]:
    """How far the logits have moved, as a Huber loss, with its gradient.

    Probabilities would hide a lead that has shrunk but not yet gone. Past `SLACK` the pull stops
    growing, so a made-up picture that resembles what the user teaches can be overruled.
    """
    known, batch = before.shape
    moved = logits[:known] - before
    pull = np.clip(moved, -SLACK, SLACK)
    loss = float(np.vdot(pull, moved - pull / 2))
    # A new class has no logit to keep, so it is only held below the others.
    lead = logits[known:] - before.max(axis=0)
    loss += float(np.logaddexp(0, lead).sum())
    return loss / batch, np.concatenate([pull, Sigmoid().forward(lead).output]) / batch


class ReplayCourse(DigitCourse):
    """Each step also rehearses made-up pictures, towards the answers that `teacher` gives them."""

    def __init__(
        self,
        teacher: Network,
        network: Network,
        recipe: Recipe,
        training: Dataset,
        validation: Dataset,
        rng: Rng,
        curve_points: int = 1,
    ) -> None:
        super().__init__(network, recipe, training, validation, rng, curve_points)
        pictures = made_up(MADE_UP, rng)
        new_classes = len(self.targets) - teacher.shapes(DIGIT.example_shape)[-1][0]
        if new_classes:  # the teacher would call each non-digit a digit, which is to be unlearnt
            pictures = pictures[pictures.labels != NOT_A_DIGIT]
        self.replayed = pictures.pictures if new_classes else varied(pictures.pictures, rng)
        self.answers = logits_in_parallel(teacher, self.replayed)
        self.replay_share = float(
            np.clip(EVEN_MATCH / (EVEN_MATCH + len(training)), *REPLAY_SHARES)
        )
        (self.replay_rng,) = rng.spawn(1)

    def shards(self, step: int) -> list[Callable[[], Shard]]:
        chosen = self.replay_rng.integers(len(self.replayed), size=REPLAYED_A_STEP)
        return [*super().shards(step), partial(self.rehearsal, chosen)]

    def shard(self, examples: Array, share: float, rng: Rng) -> Shard:
        return super().shard(examples, share * (1 - self.replay_share), rng)

    def rehearsal(self, chosen: Array) -> Shard:
        loss = partial(drift, before=self.answers[:, chosen])
        return Shard(
            as_batch(self.replayed[chosen]), loss, self.replay_share, self.replay_rng, counted=False
        )

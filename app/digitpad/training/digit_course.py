"""Labelled digits as a course for the loop: shuffled batches, epoch after epoch."""

import math
from collections.abc import Callable
from functools import partial

import numpy as np

from digitpad.data.dataset import Dataset
from digitpad.digits.forward import as_batch
from digitpad.models.model import DIGIT
from digitpad.nn.layers import Array, BatchNorm, Rng
from digitpad.nn.losses import LOSSES
from digitpad.nn.network import Network
from digitpad.training.events import Figures
from digitpad.training.loop import Shard
from digitpad.training.recipes import Recipe
from digitpad.training.scores import logits_in_parallel

# A batch is cut into shards that fit the cache, and threads take one each. The cut does not
# depend on the number of threads, so neither do the weights.
SHARD = 64
LIGHT_SHARD = 128  # a light network's threads would spend smaller ones waiting for Python's lock
LIGHT = 500_000  # multiply-adds for one picture
DENSE_SHARD = 1250
MANY_EPOCHS = 200  # a longer run is validated only POINTS_OF_MANY times, or that would dominate
POINTS_OF_MANY = 50
BATCH_NORM_SAMPLE = 2000  # pictures
# Within an epoch, a point scores only a sample: one picture for every few trained on since the
# last point. Scoring takes a third of the work of training, so curves cost a fifteenth of the time.
TRAINED_PER_SCORED = 5
SMALLEST_SAMPLE = 300


def shard_size_for(is_convolutional: bool, multiply_adds: int) -> int:
    if not is_convolutional:
        return DENSE_SHARD
    return LIGHT_SHARD if multiply_adds < LIGHT else SHARD


class DigitCourse:
    """Dropout and augmentation draw on running generators, so with them a resumed run differs."""

    def __init__(
        self,
        network: Network,
        recipe: Recipe,
        training: Dataset,
        validation: Dataset,
        rng: Rng,
        curve_points: int = 1,
    ) -> None:
        self.recipe, self.training, self.validation, self.rng = recipe, training, validation, rng
        self.steps_per_epoch = math.ceil(len(training) / recipe.batch_size)
        self.steps = recipe.epochs * self.steps_per_epoch
        points_per_epoch = math.ceil(curve_points / recipe.epochs)
        self.steps_per_point = math.ceil(self.steps_per_epoch / points_per_epoch)

        classes = network.shapes(DIGIT.example_shape)[-1][0]
        self.targets = np.eye(classes, dtype=np.float32) * (1 - recipe.smoothing)
        self.targets += recipe.smoothing / classes
        work = network.count_multiply_adds(DIGIT.example_shape)
        self.shard_size = shard_size_for(network.is_convolutional, work)
        largest_batch = min(recipe.batch_size, len(training))
        self.shard_rngs = rng.spawn(math.ceil(largest_batch / self.shard_size))
        self.ends_epoch = True  # true of the latest step
        self.epoch, self.order = 0, rng.permutation(len(training))

    def shards(self, step: int) -> list[Callable[[], Shard]]:
        epoch, index = divmod(step, self.steps_per_epoch)
        self.ends_epoch = index + 1 == self.steps_per_epoch
        while self.epoch < epoch:
            self.epoch, self.order = self.epoch + 1, self.rng.permutation(len(self.training))
        size = self.recipe.batch_size
        batch = self.order[index * size : (index + 1) * size]
        if len(batch) <= self.shard_size:
            return [partial(self.shard, batch, 1, self.rng)]
        parts = np.array_split(batch, math.ceil(len(batch) / self.shard_size))
        return [
            partial(self.shard, part, len(part) / len(batch), rng)
            for part, rng in zip(parts, self.shard_rngs, strict=False)
        ]

    def shard(self, examples: Array, share: float, rng: Rng) -> Shard:
        pictures, labels = self.training.pictures[examples], self.training.labels[examples]
        if self.recipe.augment:
            from digitpad.data.augment import augment  # brings in OpenCV

            pictures = augment(pictures, rng)
        return Shard(
            as_batch(pictures),
            lambda logits: self.loss(logits, labels),
            share,
            rng,
            lambda logits: int(np.count_nonzero(logits.argmax(0) == labels)),
        )

    def loss(self, logits: Array, labels: Array) -> tuple[float, Array]:
        return LOSSES[self.recipe.loss](logits, self.targets[:, labels])

    def validates_after(self, step: int) -> bool:
        epochs_done, index = divmod(step, self.steps_per_epoch)
        if self.recipe.epochs > MANY_EPOCHS and not self.recipe.early_stopping:
            return index == 0 and epochs_done % (self.recipe.epochs // POINTS_OF_MANY) == 0
        return index % self.steps_per_point == 0

    def validate(self, network: Network) -> Figures:
        if any(isinstance(layer, BatchNorm) for layer in network.layers):
            sample = np.random.default_rng(0).permutation(len(self.training))[:BATCH_NORM_SAMPLE]
            network.measure_batch_norms(as_batch(self.training.pictures[sample]))
        if not len(self.validation):
            return {}
        scored = self.validation
        if not self.ends_epoch:
            trained = self.steps_per_point * self.recipe.batch_size
            sample_size = max(trained / TRAINED_PER_SCORED, SMALLEST_SAMPLE)
            scored = scored[:: math.ceil(len(scored) / sample_size)]
        logits = logits_in_parallel(network, scored.pictures)
        loss, _ = self.loss(logits, scored.labels)
        accuracy = float(np.mean(logits.argmax(0) == scored.labels))
        return {"validation_loss": loss, "validation_accuracy": accuracy}

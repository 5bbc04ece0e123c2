"""The training loop: forward, loss, backward, step."""

import math
import time
from collections.abc import Iterator
from concurrent.futures import Executor
from copy import deepcopy
from functools import reduce
from typing import NamedTuple

import numpy as np

from digitpad.cli.progress import progress, say
from digitpad.data.dataset import Dataset
from digitpad.errors import DigitpadError
from digitpad.nn.layers import Array, BatchNorm, Rng
from digitpad.nn.losses import LOSSES
from digitpad.nn.network import Network, as_batch, parameter_gradients
from digitpad.nn.optimisers import OPTIMISERS, SCHEDULES
from digitpad.system.threads import worker_threads
from digitpad.training.recipes import Recipe
from digitpad.training.scores import logits_of

# A batch is cut into shards that fit the cache, and threads take one each. The cut does not
# depend on the number of threads, so neither do the weights.
SHARD = 64
DENSE_SHARD = 1250
MOST_REPORTS = 50


class Outcome(NamedTuple):
    loss: float  # summed over the examples
    right: int
    gradients: list[Array]


class Trainer:
    def __init__(self, network: Network, recipe: Recipe, data: Dataset, rng: Rng) -> None:
        self.network, self.recipe, self.data, self.rng = network, recipe, data, rng
        self.optimisers = [OPTIMISERS[recipe.optimiser](p, recipe.l2) for p in network.parameters]
        classes = network.classes
        self.targets = np.eye(classes, dtype=np.float32) * (1 - recipe.smoothing)
        self.targets += recipe.smoothing / classes
        self.shard = SHARD if network.is_convolutional else DENSE_SHARD
        self.shard_rngs = rng.spawn(math.ceil(min(recipe.batch_size, len(data)) / self.shard))

    def learn_from(self, examples: Array, share: float, rng: Rng) -> Outcome:
        """The gradients from one shard, which is `share` of its batch."""
        pictures, labels = self.data.pictures[examples], self.data.labels[examples]
        if self.recipe.augment:
            from digitpad.data.augment import augment  # brings in OpenCV

            pictures = augment(pictures, rng)
        with np.errstate(all="ignore"):  # divergence is reported once, in words
            steps = self.network.forward(as_batch(pictures), rng)
            logits = steps[-1].output
            loss, d_logits = LOSSES[self.recipe.loss](logits, self.targets[:, labels])
            gradients = parameter_gradients(steps, d_logits * share)
        return Outcome(
            loss * len(labels), int(np.count_nonzero(logits.argmax(0) == labels)), gradients
        )

    def step(self, batch: Array, rate: float, pool: Executor) -> tuple[float, int]:
        if len(batch) <= self.shard:
            outcomes = [self.learn_from(batch, 1, self.rng)]
        else:
            shards = np.array_split(batch, math.ceil(len(batch) / self.shard))
            shares = [len(shard) / len(batch) for shard in shards]
            outcomes = list(pool.map(self.learn_from, shards, shares, self.shard_rngs))
        losses, rights, gradients = zip(*outcomes, strict=True)
        if not sum(losses) / len(batch) < 1e4:  # also true of NaN
            raise self.diverged()
        for optimiser, *parts in zip(self.optimisers, *gradients, strict=True):
            optimiser.step(reduce(np.add, parts), rate)
        return sum(losses), sum(rights)

    def stretches(self, pool: Executor, pauses: int) -> Iterator[dict[str, float]]:
        """Train, pausing `pauses` times an epoch with the figures since the last pause."""
        recipe, count = self.recipe, len(self.data)
        per_epoch = math.ceil(count / recipe.batch_size)
        total, stretch = recipe.epochs * per_epoch, math.ceil(per_epoch / pauses)
        for step in progress(range(total), total, "Training"):
            epoch, index = divmod(step, per_epoch)
            if index == 0:
                order = self.rng.permutation(count)
            if index % stretch == 0:
                loss, right, seen, start = 0.0, 0, 0, time.perf_counter()
            rate = recipe.rate * SCHEDULES[recipe.schedule](step / total)
            batch = order[index * recipe.batch_size :][: recipe.batch_size]
            batch_loss, batch_right = self.step(batch, rate, pool)
            loss, right, seen = loss + batch_loss, right + batch_right, seen + len(batch)
            if index + 1 == per_epoch or (index + 1) % stretch == 0:
                yield {
                    "epoch": epoch + (index + 1) / per_epoch,
                    "seconds": time.perf_counter() - start,
                    "training_loss": loss / seen,
                    "training_accuracy": right / seen,
                }

    def validate(self, validation: Dataset) -> dict[str, float]:
        if any(isinstance(layer, BatchNorm) for layer in self.network.layers):
            sample = self.data.pictures[np.random.default_rng(0).permutation(len(self.data))[:2000]]
            self.network.measure_batch_norms(as_batch(sample))
        if not all(abs(parameter).max() < 1e4 for parameter in self.network.parameters):
            raise self.diverged()
        if not len(validation):
            return {}
        logits = logits_of(self.network, validation.pictures)
        loss, _ = LOSSES[self.recipe.loss](logits, self.targets[:, validation.labels])
        if not math.isfinite(loss):
            raise self.diverged()
        accuracy = float(np.mean(logits.argmax(0) == validation.labels))
        return {"validation_loss": loss, "validation_accuracy": accuracy}

    def diverged(self) -> DigitpadError:
        return DigitpadError(
            f"training diverged, and nothing was saved: try a --rate below {self.recipe.rate:g}"
        )


def fit(
    network: Network,
    recipe: Recipe,
    training: Dataset,
    validation: Dataset,
    rng: Rng,
    points: int = 1,
) -> list[dict[str, float]]:
    """Train `network` in place, and return its learning curves, of at least about `points`."""
    trainer = Trainer(network, recipe, training, rng)
    first_size = sum(np.linalg.norm(parameter) for parameter in network.parameters)
    interval = 1 if recipe.early_stopping or recipe.epochs <= 200 else recipe.epochs // MOST_REPORTS
    history: list[dict[str, float]] = []
    best: tuple[dict[str, float], Network] | None = None
    with worker_threads() as pool, np.errstate(all="ignore"):
        for figures in trainer.stretches(pool, math.ceil(points / recipe.epochs)):
            if interval > 1 and figures["epoch"] % interval and figures["epoch"] < recipe.epochs:
                continue
            history.append(figures | trainer.validate(validation))
            if figures["epoch"] % 1:
                continue
            say(describe(history[-1], recipe.epochs))
            if recipe.early_stopping and len(validation):
                if not best or history[-1]["validation_accuracy"] > best[0]["validation_accuracy"]:
                    best = history[-1], deepcopy(network)
                elif figures["epoch"] - best[0]["epoch"] >= recipe.early_stopping:
                    break
    if best:
        say(f"Early stopping: keeping the weights of epoch {best[0]['epoch']:g}")
        network.layers = best[1].layers
    # Too high a rate can also leave huge weights that answer the same to everything.
    size = sum(np.linalg.norm(parameter) for parameter in network.parameters)
    guessing = np.bincount(training.labels).max() / len(training) + 0.05
    if size > 5 * first_size and max(h["training_accuracy"] for h in history) < min(guessing, 0.9):
        raise trainer.diverged()
    return history


def describe(figures: dict[str, float], epochs: int) -> str:
    line = f"Epoch {figures['epoch']:g}/{epochs}: loss {figures['training_loss']:.4f}"
    for part in ("training", "validation"):
        if (accuracy := figures.get(f"{part}_accuracy")) is not None:
            line += f", {part} accuracy {accuracy:.2%}"
    return f"{line} ({figures['seconds']:.2f} s)"

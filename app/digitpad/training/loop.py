"""The training loop: forward, loss, backward, step.

It yields an event after each step, and stops when its caller closes it. What the network learns,
and from what, is the `Course`'s business.
"""

import math
import time
from collections.abc import Callable, Generator, Sequence
from functools import partial, reduce
from typing import NamedTuple, Protocol

import numpy as np

from digitpad.nn.layers import Array, Rng
from digitpad.nn.network import Network, parameter_gradients
from digitpad.nn.optimisers import OPTIMISERS, SCHEDULES
from digitpad.system.threads import helper_threads, with_help
from digitpad.training.checkpoint import Checkpoint, Run
from digitpad.training.events import (
    Checkpointed,
    Event,
    Figures,
    Started,
    Stepped,
    Tally,
    TrainingFailed,
    Validated,
)

DIVERGED = 1e4  # no loss or weight of a run that is learning comes near this
# NumPy works on slices through buffers. Its usual three, of 8,192 numbers each, overflow the
# fastest cache, which costs a convolutional network a twentieth of its training time.
UFUNC_BUFFER = 1024


class Shard(NamedTuple):
    """The part of a batch that one thread takes."""

    inputs: Array  # the batch is the last axis
    loss: Callable[[Array], tuple[float, Array]]  # from logits to the mean loss and its gradient
    share: float  # of the batch; the shares of one step sum to 1
    rng: Rng  # for the network's random choices
    count_right: Callable[[Array], int] | None = None  # from logits
    counted: bool = True  # in the step's loss and accuracy


class Course(Protocol):
    """What a network is to learn. A run resumes exactly if `shards` depends on `step` alone."""

    @property
    def steps(self) -> int: ...

    def shards(self, step: int) -> Sequence[Callable[[], Shard]]:
        """The batch of this step, counted from 0. Each shard is made in the thread that uses it."""

    def validates_after(self, step: int) -> bool:
        """Whether to validate once this many steps are done. The last step always is."""

    def validate(self, network: Network) -> Figures:
        """Measure any batch norms, then score the network on examples that it never trains on."""


class Descent(NamedTuple):
    """How gradients become changes."""

    optimiser: str
    rate: float
    schedule: str = "constant"
    l2: float = 0


class Outcome(NamedTuple):
    examples: int
    loss: float  # summed over the examples
    right: int | None
    gradients: list[Array]


def descend(
    network: Network, course: Course, descent: Descent, checkpoint: Checkpoint | None = None
) -> Generator[Event]:
    """Train `network` in place, from where `checkpoint` stopped if its file exists."""
    steps, schedule = course.steps, SCHEDULES[descent.schedule]
    optimisers = [OPTIMISERS[descent.optimiser](p, descent.l2) for p in network.parameters]
    run = Run(network, optimisers, f"{steps} steps of {descent}")
    if checkpoint:
        checkpoint.restore(run)
    yield Started(run.step, steps)

    keep_freed_memory()
    with helper_threads() as helpers:
        while run.step < steps:
            start = time.perf_counter()
            shards = course.shards(run.step)
            outcomes = with_help(helpers, partial(backpropagate, network), shards)
            counts, losses, rights, gradients = zip(*outcomes, strict=True)
            loss = sum(losses) / sum(counts)
            if not loss < DIVERGED:  # also true of NaN
                raise diverged(descent.rate)
            rate = descent.rate * schedule(run.step / steps)
            with np.errstate(all="ignore"):
                for optimiser, *parts in zip(optimisers, *gradients, strict=True):
                    optimiser.step(reduce(np.add, parts), rate)
            run.step += 1

            right = None if None in rights else sum(rights)
            stepped = Stepped(run.step, sum(counts), loss, right, time.perf_counter() - start)
            run.tally.add(stepped)
            yield stepped
            if run.step == steps or course.validates_after(run.step):
                yield validated(run, course, descent)
            if checkpoint and run.step % checkpoint.every == 0 and run.step < steps:
                checkpoint.save(run)
                yield Checkpointed(run.step, checkpoint.path)


def backpropagate(network: Network, make_shard: Callable[[], Shard]) -> Outcome:
    shard = make_shard()
    with np.errstate(all="ignore"):  # divergence is reported once, in words
        np.setbufsize(UFUNC_BUFFER)  # until the end of this block
        steps = network.forward_training(shard.inputs, shard.rng)
        logits = steps[-1].output
        loss, d_logits = shard.loss(logits)
        gradients = parameter_gradients(steps, d_logits * shard.share)
    if not shard.counted:
        return Outcome(0, 0, 0, gradients)
    examples = shard.inputs.shape[-1]
    right = shard.count_right(logits) if shard.count_right else None
    return Outcome(examples, float(loss) * examples, right, gradients)


def validated(run: Run, course: Course, descent: Descent) -> Validated:
    """Add a point to the learning curves."""
    if not all(abs(parameter).max() < DIVERGED for parameter in run.network.parameters):
        raise diverged(descent.rate)
    with np.errstate(all="ignore"):
        scores = {name: float(score) for name, score in course.validate(run.network).items()}
    if not all(map(math.isfinite, scores.values())):
        raise diverged(descent.rate)
    run.history.append({"step": run.step} | run.tally.figures() | scores)
    run.tally = Tally()
    return Validated(run.step, run.history[-1], run.history)


def keep_freed_memory() -> None:
    """Once it has freed one large block, glibc reuses memory rather than mapping it afresh for
    every batch, which takes about a tenth of a convolutional network's training time."""
    np.empty(30 << 20, np.uint8)


def diverged(rate: float) -> TrainingFailed:
    return TrainingFailed(f"training diverged: try a learning rate below {rate:g}", "rate")

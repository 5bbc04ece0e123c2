"""Optimisers turn a gradient into a change. Each instance looks after one parameter array."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable

import numpy as np

from digitpad.nn.layers import Array


class Optimiser(ABC):
    def __init__(self, parameter: Array, l2: float = 0) -> None:
        self.parameter = parameter
        self.l2 = l2 if parameter.ndim > 1 else 0  # large biases do not cause overfitting
        self.velocity = np.zeros_like(parameter)

    @property
    def state(self) -> dict[str, Array]:
        """The arrays that carry over from one step to the next."""
        return {"velocity": self.velocity}

    @abstractmethod
    def direction(self, gradient: Array) -> Array:
        """Which way is uphill, given this gradient and the earlier ones."""

    def step(self, gradient: Array, rate: float) -> None:
        if self.l2:  # weight decay: under plain SGD, the same as adding l2 / 2 * w² to the loss
            self.parameter *= 1 - rate * self.l2
        self.parameter -= rate * self.direction(gradient)


class SGD(Optimiser):
    """Straight downhill."""

    def direction(self, gradient: Array) -> Array:
        return gradient


class Momentum(Optimiser):
    """A rolling ball: steady slopes add up, and zigzags cancel."""

    momentum = 0.9

    def direction(self, gradient: Array) -> Array:
        self.velocity *= self.momentum
        self.velocity += gradient
        return self.velocity


class Adam(Optimiser):
    """Momentum, with each weight's step divided by the usual size of its gradient."""

    beta1 = 0.9  # how much of the running mean of the gradient each step keeps
    beta2 = 0.99  # the same for its square; the paper's 0.999 suits longer runs
    epsilon = 1e-8

    def __init__(self, parameter: Array, l2: float = 0) -> None:
        super().__init__(parameter, l2)
        self.square = np.zeros_like(parameter)
        self.steps = np.array(0)

    @property
    def state(self) -> dict[str, Array]:
        return super().state | {"square": self.square, "steps": self.steps}

    def direction(self, gradient: Array) -> Array:
        self.steps += 1
        self.velocity += (1 - self.beta1) * (gradient - self.velocity)
        self.square += (1 - self.beta2) * (gradient * gradient - self.square)
        # Both averages start at zero, so early on they are too small by a known factor.
        t = int(self.steps)
        correction = math.sqrt(1 - self.beta2**t) / (1 - self.beta1**t)
        direction: Array = correction * self.velocity / (np.sqrt(self.square) + self.epsilon)
        return direction


class Muon(Momentum):
    """Momentum, orthogonalised: a weight matrix moves equally far in all of its directions.

    A few directions dominate a plain gradient, and the rest are learnt slowly.
    """

    momentum = 0.7

    def direction(self, gradient: Array) -> Array:
        ahead = gradient + self.momentum * super().direction(gradient)
        return orthogonalise(ahead.reshape(len(ahead), -1)).reshape(ahead.shape)


class SteadyMuon(Muon):
    """With a longer memory, for batches whose gradients are noisy."""

    momentum = 0.85


def orthogonalise(matrix: Array) -> Array:
    """Push every singular value to about 1 with matrix products alone (Newton-Schulz)."""
    if matrix.shape[0] > matrix.shape[1]:
        return orthogonalise(matrix.T).T
    # The iteration runs on the small square `gram`; the wide matrix is multiplied once, at the end.
    gram = matrix @ matrix.T
    size = float(np.linalg.norm(gram)) + 1e-20
    gram /= size
    identity = np.eye(len(gram), dtype=gram.dtype)

    def correction(gram: Array) -> Array:
        polynomial: Array = 3.4445 * identity - 4.775 * gram + 2.0315 * (gram @ gram)
        return polynomial

    factor = correction(gram)
    whiten = factor / math.sqrt(size)
    for _ in range(2):
        gram = factor @ gram @ factor
        factor = correction(gram)
        whiten = factor @ whiten
    orthogonal: Array = whiten @ matrix
    return orthogonal


OPTIMISERS: dict[str, Callable[[Array, float], Optimiser]] = {
    "sgd": SGD,
    "momentum": Momentum,
    "adam": Adam,
    "steady-muon": lambda parameter, l2: (SteadyMuon if parameter.ndim > 1 else Adam)(
        parameter, l2
    ),
    "muon": lambda parameter, l2: (Muon if parameter.ndim > 1 else Adam)(parameter, l2),
}

# From the share of training done, 0 to 1, to the share of the learning rate to use.
SCHEDULES: dict[str, Callable[[float], float]] = {
    "constant": lambda done: 1,
    "cosine": lambda done: (1 + math.cos(math.pi * done)) / 2,
    "one-cycle": lambda done: min(0.1 + done / 0.03, 1, (1 - done) / 0.8),
}

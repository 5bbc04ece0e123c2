"""Layers, each with its derivatives beside its forward step.

The batch is always the last axis: (features, batch) or (channels, height, width, batch). Each
example is a column, as in the textbooks' `W x + b`, and a row of a picture is one long run of
memory for the whole batch.

A layer holds its parameters and nothing else. What the backward pass needs stays in the closures
that `forward` returns, so any number of threads can share one layer. In those closures `dy` is
the gradient of the loss with respect to the layer's output.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

type Array = NDArray[Any]
type Rng = "np.random.Generator"


class Step(NamedTuple):
    """A layer's output, and the two ways back from `dy`."""

    output: Array
    input_gradient: Callable[[Array], Array]
    parameter_gradients: Callable[[Array], list[Array]] = lambda dy: []


class Layer(ABC):
    """Subclasses are dataclasses; their fields are what a weights file stores."""

    @abstractmethod
    def forward(self, x: Array, rng: Rng | None = None) -> Step:
        """Run the layer. `rng` is for any random choices; inference makes none."""

    def forward_training(self, x: Array, rng: Rng) -> Step:
        """Run the layer in training mode. Only dropout and batch norm act differently there."""
        return self.forward(x, rng)

    @property
    def parameters(self) -> list[Array]:
        """The arrays that training changes, in the order of `parameter_gradients`."""
        return []


@dataclass
class Dense(Layer):
    """Every output is a weighted sum of every input. Pictures are flattened on the way in."""

    weights: Array  # (outputs, inputs)
    bias: Array  # (outputs,)

    @property
    def parameters(self) -> list[Array]:
        return [self.weights, self.bias]

    def forward(self, x: Array, rng: Rng | None = None) -> Step:
        columns = x.reshape(-1, x.shape[-1])
        y = self.weights @ columns
        y += self.bias[:, None]
        return Step(
            y,
            input_gradient=lambda dy: (self.weights.T @ dy).reshape(x.shape),
            parameter_gradients=lambda dy: [dy @ columns.T, row_sums(dy)],
        )


@dataclass
class ReLU(Layer):
    """Passes positive values and silences the rest."""

    def forward(self, x: Array, rng: Rng | None = None) -> Step:
        y = x.clip(0, np.inf)  # max(x, 0), three times as fast as `np.maximum` does it
        return Step(y, lambda dy: dy * (x > 0))


@dataclass
class Sigmoid(Layer):
    """Squashes values into 0 to 1."""

    def forward(self, x: Array, rng: Rng | None = None) -> Step:
        y = 0.5 + 0.5 * np.tanh(0.5 * x)  # equals 1 / (1 + exp(-x)), and cannot overflow
        return Step(y, lambda dy: dy * y * (1 - y))


@dataclass
class Tanh(Layer):
    """Squashes values into -1 to 1: a sigmoid that is centred on 0."""

    def forward(self, x: Array, rng: Rng | None = None) -> Step:
        y = np.tanh(x)
        return Step(y, lambda dy: dy * (1 - y * y))


@dataclass
class Scale(Layer):
    """Multiplies by a constant, for networks designed for inputs on another scale."""

    factor: float

    def forward(self, x: Array, rng: Rng | None = None) -> Step:
        return Step(x * self.factor, lambda dy: dy * self.factor)


@dataclass
class Dropout(Layer):
    """Silences a random share of values in training, so that no neuron relies on another."""

    rate: float

    def forward(self, x: Array, rng: Rng | None = None) -> Step:
        return Step(x, lambda dy: dy)

    def forward_training(self, x: Array, rng: Rng) -> Step:
        # The survivors grow to keep the average, so inference has nothing to correct.
        mask = (rng.random(x.shape) >= self.rate).astype(x.dtype) / (1 - self.rate)
        return Step(x * mask, lambda dy: dy * mask)


@dataclass
class BatchNorm(Layer):
    """Gives each channel mean 0 and variance 1, then a learnt gain and bias.

    Training uses each batch's own statistics. Inference uses the stored ones, which `measure`
    takes once the weights have stopped moving.
    """

    gain: Array  # all four are (channels,)
    bias: Array
    mean: Array
    variance: Array
    epsilon: float = 1e-5

    @property
    def parameters(self) -> list[Array]:
        return [self.gain, self.bias]

    def measure(self, x: Array) -> None:
        rows = x.reshape(len(x), -1)
        self.mean[:], self.variance[:] = rows.mean(axis=1), rows.var(axis=1)

    def forward(self, x: Array, rng: Rng | None = None) -> Step:
        return self.normalise(x, training=False)

    def forward_training(self, x: Array, rng: Rng) -> Step:
        return self.normalise(x, training=True)

    def normalise(self, x: Array, training: bool) -> Step:
        rows = x.reshape(len(x), -1)
        count = rows.shape[1]
        centred = rows - (row_sums(rows) / count if training else self.mean)[:, None]
        variance = np.vecdot(centred, centred) / count if training else self.variance
        deviation = np.sqrt(variance + self.epsilon)
        slope = (self.gain / deviation)[:, None]
        y = centred * slope
        y += self.bias[:, None]

        def parameter_gradients(dy: Array) -> list[Array]:
            dy = dy.reshape(rows.shape)
            return [np.vecdot(dy, centred) / deviation, row_sums(dy)]

        def input_gradient(dy: Array) -> Array:
            dx: Array = dy.reshape(rows.shape)
            if training:  # each input also moved the batch's variance and mean
                d_gain, d_bias = parameter_gradients(dy)
                dx = dx - centred * (d_gain / deviation / count)[:, None]
                dx -= (d_bias / count)[:, None]
            scaled: Array = dx * slope
            return scaled.reshape(x.shape)

        return Step(y.reshape(x.shape), input_gradient, parameter_gradients)


ACTIVATIONS: dict[str, type[Layer]] = {"relu": ReLU, "sigmoid": Sigmoid, "tanh": Tanh}


def row_sums(matrix: Array) -> Array:
    """`matrix.sum(axis=1)`, several times faster as a product with ones."""
    sums: Array = matrix @ np.ones(matrix.shape[1], matrix.dtype)
    return sums

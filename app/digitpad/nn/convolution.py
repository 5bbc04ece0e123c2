"""Layers that know their input is a picture: (channels, height, width, batch)."""

from dataclasses import dataclass

import numpy as np

from digitpad.nn.layers import Array, Layer, Rng, Step, row_sums


@dataclass
class Convolution(Layer):
    """One small dense layer, applied to every patch of the picture.

    Copying each patch into a column turns the whole layer into one matrix product.
    """

    weights: Array  # (filters, channels, size, size)
    bias: Array  # (filters,)
    stride: int = 1
    padding: int = 0

    def __post_init__(self) -> None:
        if self.stride < 1 or not 0 <= self.padding < self.weights.shape[-1] <= 28:
            raise ValueError("a convolution needs a positive stride and less padding than size")

    @property
    def parameters(self) -> list[Array]:
        return [self.weights, self.bias]

    def forward(self, x: Array, rng: "Rng | None" = None) -> Step:
        filters, _, size, _ = self.weights.shape
        padded = pad(x, self.padding)
        windows = patches(padded, size, self.stride)  # (channels, size, size, rows, columns, batch)
        kernel = self.weights.reshape(filters, -1)
        columns = windows.reshape(kernel.shape[1], -1)
        y = kernel @ columns
        y += self.bias[:, None]

        def parameter_gradients(dy: Array) -> list[Array]:
            dy = dy.reshape(filters, -1)
            return [(columns @ dy.T).T.reshape(self.weights.shape), row_sums(dy)]

        def input_gradient(dy: Array) -> Array:
            d_windows = (kernel.T @ dy.reshape(filters, -1)).reshape(windows.shape)
            dx = np.zeros_like(padded)
            # A pixel lies in several patches, and collects a gradient from each of them.
            targets = patches(dx, size, self.stride)
            for row, column in np.ndindex(size, size):
                target = targets[:, row, column]
                target += d_windows[:, row, column]
            edge = self.padding
            return dx[:, edge : edge + x.shape[1], edge : edge + x.shape[2]]

        return Step(y.reshape(filters, *windows.shape[3:]), input_gradient, parameter_gradients)


@dataclass
class MaxPool(Layer):
    """Keeps the largest of each 2x2 block: the larger of two rows, then of two columns."""

    def forward(self, x: Array, rng: "Rng | None" = None) -> Step:
        rows = larger_of(x, np.s_[:, :-1:2], np.s_[:, 1::2])
        columns = larger_of(rows.output, np.s_[:, :, :-1:2], np.s_[:, :, 1::2])
        return Step(columns.output, lambda dy: rows.input_gradient(columns.input_gradient(dy)))


def larger_of(x: Array, first: tuple[slice, ...], second: tuple[slice, ...]) -> Step:
    """The maximum of two slices of `x`. The gradient goes to the winner; in a tie, the first."""

    def input_gradient(dy: Array) -> Array:
        dx = np.zeros_like(x)
        np.multiply(dy, x[first] >= x[second], out=dx[first])
        np.subtract(dy, dx[first], out=dx[second])
        return dx

    return Step(np.maximum(x[first], x[second]), input_gradient)


def pad(x: Array, edge: int) -> Array:
    """`x` in one block of memory, with `edge` zeros round each picture."""
    if not edge:
        return np.ascontiguousarray(x)
    channels, height, width, batch = x.shape
    padded = np.zeros((channels, height + 2 * edge, width + 2 * edge, batch), x.dtype)
    padded[:, edge:-edge, edge:-edge] = x
    return padded


def patches(x: Array, size: int, stride: int) -> Array:
    """A view in which `[c, i, j, row, column]` is `x[c, row * stride + i, column * stride + j]`."""
    channels, height, width, batch = x.shape
    rows, columns = (height - size) // stride + 1, (width - size) // stride + 1
    channel, down, across, example = x.strides
    return np.ndarray(
        (channels, size, size, rows, columns, batch),
        x.dtype,
        buffer=x,
        strides=(channel, down, across, down * stride, across * stride, example),
    )

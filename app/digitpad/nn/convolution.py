"""Layers that know their input is a picture: (channels, height, width, batch)."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from digitpad.nn.layers import Array, Layer, Rng, Step, row_sums

type Pair = int | Sequence[int]  # down and across, or one number for both
WIDEST_PATCH = 64  # pixels; so that no setting can ask for a vast padding


@dataclass
class Convolution(Layer):
    """One small dense layer, applied to every patch of the picture.

    Copying each patch into a column turns the whole layer into one matrix product.
    """

    weights: Array  # (filters, channels, height, width)
    bias: Array  # (filters,)
    stride: Pair = 1
    padding: Pair = 0
    dilation: int = 1  # the step between a patch's pixels: a wider view for the same work

    def __post_init__(self) -> None:
        spans = [self.dilation * (side - 1) + 1 for side in self.weights.shape[2:]]
        fits = all(0 <= edge < span for edge, span in zip(both(self.padding), spans, strict=True))
        if min(*both(self.stride), self.dilation) < 1 or not fits or max(spans) > WIDEST_PATCH:
            raise ValueError("a convolution needs a positive stride and less padding than size")

    @property
    def parameters(self) -> list[Array]:
        return [self.weights, self.bias]

    def forward(self, x: Array, rng: Rng | None = None) -> Step:
        filters, _, *size = self.weights.shape
        top, left = both(self.padding)
        padded = pad(x, top, left)
        # (channels, patch's height, patch's width, rows, columns, batch)
        windows = patches(padded, size, self.stride, self.dilation)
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
            targets = patches(dx, size, self.stride, self.dilation)
            for row, column in np.ndindex(*size):
                target = targets[:, row, column]
                target += d_windows[:, row, column]
            return dx[:, top : top + x.shape[1], left : left + x.shape[2]]

        return Step(y.reshape(filters, *windows.shape[3:]), input_gradient, parameter_gradients)


@dataclass
class MaxPool(Layer):
    """Keeps the largest of each 2x2 block: the larger of two rows, then of two columns."""

    across: bool = True  # False halves the height alone, for a line whose width is precious

    def forward(self, x: Array, rng: Rng | None = None) -> Step:
        rows = larger_of(x, np.s_[:, :-1:2], np.s_[:, 1::2])
        if not self.across:
            return rows
        columns = larger_of(rows.output, np.s_[:, :, :-1:2], np.s_[:, :, 1::2])
        return Step(columns.output, lambda dy: rows.input_gradient(columns.input_gradient(dy)))


def larger_of(x: Array, first: tuple[slice, ...], second: tuple[slice, ...]) -> Step:
    """The maximum of two slices of `x`. The gradient goes to the winner; in a tie, the first."""

    def input_gradient(dy: Array) -> Array:
        dx = np.empty_like(x) if x.size == 2 * dy.size else np.zeros_like(x)  # for an odd last row
        np.multiply(dy, x[first] >= x[second], out=dx[first])
        np.subtract(dy, dx[first], out=dx[second])
        return dx

    return Step(np.maximum(x[first], x[second]), input_gradient)


def both(pair: Pair) -> tuple[int, int]:
    down, across = (pair, pair) if isinstance(pair, int) else pair
    return down, across


def pad(x: Array, top: int, left: int) -> Array:
    """`x` in one block of memory, with zeros above and below each picture, and at its sides."""
    if not top and not left:
        return np.ascontiguousarray(x)
    channels, height, width, batch = x.shape
    padded = np.zeros((channels, height + 2 * top, width + 2 * left, batch), x.dtype)
    padded[:, top : top + height, left : left + width] = x
    return padded


def patches(x: Array, size: Pair, stride: Pair, dilation: int = 1) -> Array:
    """A view in which `[c, i, j, row, column]` is pixel (i, j) of the patch at (row, column)."""
    channels, height, width, batch = x.shape
    (tall, wide), (step_down, step_across) = both(size), both(stride)
    rows = (height - dilation * (tall - 1) - 1) // step_down + 1
    columns = (width - dilation * (wide - 1) - 1) // step_across + 1
    channel, down, across, example = x.strides
    within, between = (down * dilation, across * dilation), (down * step_down, across * step_across)
    return np.ndarray(
        (channels, tall, wide, rows, columns, batch),
        x.dtype,
        buffer=x,
        strides=(channel, *within, *between, example),
    )

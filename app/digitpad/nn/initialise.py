"""New layers with random weights, scaled so that signals neither fade nor blow up with depth."""

import math
from collections.abc import Callable

import numpy as np

from digitpad.nn.convolution import Convolution, Pair, both
from digitpad.nn.layers import Array, BatchNorm, Dense, Rng

# From a neuron's number of inputs to the standard deviations of its weights and of its bias.
type Spread = Callable[[int], tuple[float, float]]

SPREADS: dict[str, Spread] = {
    "he": lambda inputs: (math.sqrt(2 / inputs), 0),  # the 2 makes up for the half ReLU drops
    "sqrt": lambda inputs: (1 / math.sqrt(inputs), 1),
    "small": lambda inputs: (0.01, 0),
}


def dense(inputs: int, outputs: int, rng: Rng, spread: str = "he") -> Dense:
    return Dense(*weights_and_bias((outputs, inputs), rng, spread))


def convolution(
    channels: int,
    filters: int,
    size: Pair,
    rng: Rng,
    stride: Pair = 1,
    padding: Pair = 0,
    dilation: int = 1,
) -> Convolution:
    weights, bias = weights_and_bias((filters, channels, *both(size)), rng, "he")
    return Convolution(weights, bias, stride, padding, dilation)


def batch_norm(channels: int) -> BatchNorm:
    ones, zeros = np.ones(channels, np.float32), np.zeros(channels, np.float32)
    return BatchNorm(gain=ones, bias=zeros, mean=zeros.copy(), variance=ones.copy())


def weights_and_bias(shape: tuple[int, ...], rng: Rng, spread: str) -> tuple[Array, Array]:
    of_weights, of_bias = SPREADS[spread](math.prod(shape[1:]))
    return (
        of_weights * rng.standard_normal(shape, np.float32),
        of_bias * rng.standard_normal(shape[0], np.float32),
    )

"""One neuron's arithmetic: its inputs, its weights, their sum, and what it passes on."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from digitpad.digits.classify import Classifier, load, prepare
from digitpad.digits.forward import as_batch
from digitpad.digits.verdict import calibrated, calibrated_chances
from digitpad.errors import DigitpadError
from digitpad.nn.convolution import Convolution, MaxPool, both, pad, patches
from digitpad.nn.layers import Array, Dense, Layer
from digitpad.vision.decode import Source


@dataclass
class Stage:
    name: str
    """What is done to the value, such as `ReLU` or `softmax`."""
    value: float
    """The value after it."""


@dataclass
class Neuron:
    shape: list[int]
    """Of `inputs` and `weights`: channels, height and width, or the number of units."""
    inputs: list[Any]
    """What reaches the neuron: a patch for a convolution, else all of the layer before."""
    weights: list[Any]
    """One for each input. A batch norm that follows is merged into them and the bias."""
    bias: float
    """What is added to the products."""
    sum: float
    """Each input times its weight, all added up, plus the bias."""
    stages: list[Stage]
    """From the sum to `activation`, in order."""
    activation: float
    """What the neuron passes on: its value in the `layers` of `/explain`."""
    place: list[int] | None
    """A convolution's row and column before pooling, which keeps the largest of several sums."""
    model: str
    """The name of the model."""


def neuron(
    source: Source,
    layer: int,
    unit: int,
    classifier: Classifier | None = None,
    normalize: bool = True,
) -> Neuron:
    """`layer` counts through an explanation's `layers`, and `unit` through that layer's values,
    row by row. Both start at 0."""
    classifier = classifier or load()
    layers = classifier.network.layers
    weighted = {i: each for i, each in enumerate(layers) if isinstance(each, Dense | Convolution)}
    if layer not in range(len(weighted)):
        raise DigitpadError(f"`layer` must be from 0 to {len(weighted) - 1} for this model")
    if (digit := prepare(source, normalize)) is None:
        raise DigitpadError("the picture has no ink, so no neuron has anything to add up")
    x = as_batch(digit.picture[None])
    values = [x, *(step.output for step in classifier.network.forward(x))]  # [i] enters layer i
    start, end = [*weighted, len(layers)][layer : layer + 2]
    if unit not in range(values[end].size):
        raise DigitpadError(f"`unit` must be from 0 to {values[end].size - 1} in this layer")

    # Walk back from the value that is passed on to the sum that it came from.
    place = tuple(map(int, np.unravel_index(unit, values[end].shape[:-1])))
    stages: list[Stage] = []
    for index in range(end - 1, start, -1):
        stages.insert(0, Stage(type(layers[index]).__name__, values[index + 1][place].item()))
        place = place_before(layers[index], values[index][..., 0], place)
    total = values[start + 1][place].item()
    if end == len(layers):
        stages += to_probability(values[end], unit, classifier)

    own = weighted[start]
    inputs = inputs_of(own, values[start], place)
    return Neuron(
        shape=list(inputs.shape),
        inputs=tidy(inputs),
        weights=tidy(own.weights[place[0]].reshape(inputs.shape)),
        bias=own.bias[place[0]].item(),
        sum=total,
        stages=stages,
        activation=stages[-1].value if stages else total,
        place=list(place[1:]) or None,
        model=classifier.name,
    )


def place_before(layer: Layer, x: Array, place: tuple[int, ...]) -> tuple[int, ...]:
    """Only pooling moves a value: it came from the largest of its block."""
    if not isinstance(layer, MaxPool):
        return place
    channel, row, column = place
    across = 2 if layer.across else 1
    block = x[channel, 2 * row : 2 * row + 2, across * column : across * (column + 1)]
    down, along = divmod(int(block.argmax()), across)
    return channel, 2 * row + down, across * column + along


def inputs_of(layer: Dense | Convolution, x: Array, place: tuple[int, ...]) -> Array:
    if isinstance(layer, Dense):
        return x[..., 0]
    padded = pad(x, *both(layer.padding))
    windows = patches(padded, layer.weights.shape[2:], layer.stride, layer.dilation)
    return windows[:, :, :, place[1], place[2], 0]


def to_probability(logits: Array, unit: int, classifier: Classifier) -> list[Stage]:
    calibration = classifier.model.calibration
    return [
        Stage("calibration", calibrated(logits, calibration)[unit].item()),
        Stage("softmax", calibrated_chances(logits, calibration)[0][unit]),
    ]


def tidy(array: Array) -> list[Any]:
    """Without the false figures that float32 gains as a Python float."""
    return list(array.astype(float).round(7).tolist())

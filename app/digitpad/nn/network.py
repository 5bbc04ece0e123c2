"""A network is a list of layers. Backpropagation is walking that list in reverse."""

import math
from dataclasses import dataclass, replace

import numpy as np

from digitpad.nn.convolution import Convolution
from digitpad.nn.layers import Array, BatchNorm, Dense, Dropout, Layer, Rng, Step


@dataclass
class Network:
    layers: list[Layer]

    @property
    def parameters(self) -> list[Array]:
        return [parameter for layer in self.layers for parameter in layer.parameters]

    @property
    def is_convolutional(self) -> bool:
        return any(isinstance(layer, Convolution) for layer in self.layers)

    @property
    def size(self) -> int:
        return sum(parameter.size for parameter in self.parameters)

    def shapes(self, input_shape: tuple[int, ...]) -> list[tuple[int, ...]]:
        """The shape of each layer's output. Neither these nor `input_shape` has the batch axis."""
        steps = self.forward(np.zeros((*input_shape, 1), np.float32))
        return [step.output.shape[:-1] for step in steps]

    def count_multiply_adds(self, input_shape: tuple[int, ...]) -> int:
        """The work of one example: each weight is used once for each place that it is applied."""
        return sum(
            layer.weights.size * math.prod(shape[1:])
            for layer, shape in zip(self.layers, self.shapes(input_shape), strict=True)
            if isinstance(layer, Dense | Convolution)
        )

    def forward(self, x: Array) -> list[Step]:
        """Every layer's step. The last one's output is the logits."""
        steps = []
        for layer in self.layers:
            steps.append(layer.forward(x))
            x = steps[-1].output
        return steps

    def forward_training(self, x: Array, rng: Rng) -> list[Step]:
        """The same in training mode: dropout is on, and batch norms use this batch's statistics."""
        steps = []
        for layer in self.layers:
            steps.append(layer.forward_training(x, rng))
            x = steps[-1].output
        return steps

    def output(self, x: Array) -> Array:
        """The logits alone. With no way back to keep, each layer reuses the last one's memory."""
        for layer in self.layers:
            x = layer.forward(x).output
        return x

    def measure_batch_norms(self, x: Array) -> None:
        """Store the statistics that inference will use, from a large batch of training data."""
        for layer in self.layers:
            if isinstance(layer, BatchNorm):
                layer.measure(x)
            x = layer.forward(x).output

    def for_inference(self) -> Network:
        """The same function in fewer steps: no dropout, and batch norms merged into the weights."""
        layers: list[Layer] = []
        for layer in self.layers:
            last = layers[-1] if layers else None
            if isinstance(layer, BatchNorm) and isinstance(last, Dense | Convolution):
                slope = layer.gain / np.sqrt(layer.variance + layer.epsilon)
                layers[-1] = replace(
                    last,
                    weights=np.ascontiguousarray((last.weights.T * slope).T),
                    bias=(last.bias - layer.mean) * slope + layer.bias,
                )
            elif not isinstance(layer, Dropout):
                layers.append(layer)
        return Network(layers)


def parameter_gradients(steps: list[Step], dy: Array) -> list[Array]:
    """Backpropagate from the logits' gradient to that of each of `Network.parameters`."""
    gradients: list[Array] = []
    for step in reversed(steps):
        gradients[:0] = step.parameter_gradients(dy)
        if step is not steps[0]:  # training cannot change the input
            dy = step.input_gradient(dy)
    return gradients


def input_gradient(steps: list[Step], dy: Array) -> Array:
    """Backpropagate all the way to the input, to see which of its values move the logits."""
    for step in reversed(steps):
        dy = step.input_gradient(dy)
    return dy

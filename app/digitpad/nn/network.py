"""A network is a list of layers. Backpropagation is walking that list in reverse."""

import math
from dataclasses import dataclass, replace

import numpy as np

from digitpad.nn.convolution import Convolution, MaxPool
from digitpad.nn.layers import Array, BatchNorm, Dense, Dropout, Layer, Rng, Step

SIDE = 28


def as_batch(pictures: Array) -> Array:
    """(batch, 28, 28) pictures of 0 to 255, as layers take them: (1, 28, 28, batch), 0 to 1."""
    batch = pictures.transpose(1, 2, 0)[None].astype(np.float32, order="C")
    batch *= 1 / 255
    return batch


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
    def classes(self) -> int:
        return self.shapes()[-1][0]

    @property
    def multiply_adds(self) -> int:
        """The work of one picture: each weight is used once for each place that it is applied."""
        return sum(
            layer.weights.size * math.prod(shape[1:])
            for layer, shape in zip(self.layers, self.shapes(), strict=True)
            if isinstance(layer, Dense | Convolution)
        )

    def shapes(self) -> list[tuple[int, ...]]:
        """The shape of each layer's output, without the batch."""
        steps = self.forward(np.zeros((1, SIDE, SIDE, 1), np.float32))
        return [step.output.shape[:-1] for step in steps]

    def describe(self) -> str:
        words = ["28x28"]
        for layer in self.layers:
            if isinstance(layer, Convolution):
                filters, _, size, _ = layer.weights.shape
                words.append(f"conv {filters}@{size}x{size}")
            elif isinstance(layer, Dense):
                words.append(f"dense {len(layer.bias)}")
            elif isinstance(layer, MaxPool):
                words.append("pool")
        return ", ".join(words)

    def forward(self, x: Array, rng: "Rng | None" = None) -> list[Step]:
        """Every layer's step. The last one's output is the logits."""
        steps = []
        for layer in self.layers:
            steps.append(layer.forward(x, rng))
            x = steps[-1].output
        return steps

    def output(self, x: Array) -> Array:
        """The logits alone. With no way back to keep, each layer reuses the last one's memory."""
        for layer in self.layers:
            x = layer.forward(x).output
        return x

    def logits(self, pictures: Array) -> Array:
        """The (classes, batch) scores of any number of 28x28 pictures."""
        size = 64 if self.is_convolutional else 512  # few enough for patches to stay in the cache
        chunks = (as_batch(pictures[i : i + size]) for i in range(0, len(pictures), size))
        return np.concatenate([self.output(chunk) for chunk in chunks], axis=1)

    def measure_batch_norms(self, x: Array) -> None:
        """Store the statistics that inference will use, from a large batch of training data."""
        for layer in self.layers:
            if isinstance(layer, BatchNorm):
                layer.measure(x)
            x = layer.forward(x).output

    def for_inference(self) -> "Network":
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
        if step is not steps[0]:  # training cannot change the picture
            dy = step.input_gradient(dy)
    return gradients


def input_gradient(steps: list[Step], dy: Array) -> Array:
    """Backpropagate all the way to the picture, to see which pixels move the logits."""
    for step in reversed(steps):
        dy = step.input_gradient(dy)
    return dy

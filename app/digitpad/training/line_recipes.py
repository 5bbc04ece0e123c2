"""The line reader's shape, and the ways to train it."""

import math
from dataclasses import dataclass, replace

from digitpad.models.line_output import ALPHABET
from digitpad.models.model import BOX_ROWS
from digitpad.nn import initialise
from digitpad.nn.ctc import BLANK
from digitpad.nn.layers import Layer, ReLU, Rng
from digitpad.nn.network import Network

# Filters, size, stride, padding and dilation. The strip starts 32 high.
CONVOLUTIONS = (
    (24, (5, 5), (2, 2), (2, 2), 1),  # 16 high, and half as wide
    (48, (3, 3), (2, 2), (1, 1), 1),  # 8 high, and a column for every 4 pixels from here on
    (48, (3, 3), (1, 1), (1, 1), 1),
    (80, (3, 3), (2, 1), (1, 1), 1),  # 4 high
    (80, (3, 3), (1, 1), (1, 1), 1),
    (192, (4, 3), (1, 1), (0, 1), 1),  # one row, in which a column sees about two digits
    (160, (1, 3), (1, 1), (0, 2), 2),  # these three show it its neighbours: is that stroke a 1,
    (160, (1, 3), (1, 1), (0, 5), 5),  # or a tooth of the comb that runs under them all?
    (160, (1, 3), (1, 1), (0, 1), 1),
)


SHARD_LINES = 20  # about


@dataclass(frozen=True)
class LineRecipe:
    name: str
    description: str
    epochs: int
    epoch_steps: int  # no line comes twice, so an epoch is only a stretch between validations
    shards: int  # in a step
    optimiser: str
    rate: float
    l2: float
    schedule: str = "one-cycle"
    limit: int | None = None  # on the number of lines

    @property
    def steps(self) -> int:
        most = math.ceil(self.limit / (self.shards * SHARD_LINES)) if self.limit else math.inf
        return int(min(self.epochs * self.epoch_steps, most))

    @property
    def generated_lines(self) -> int:
        return self.steps * self.shards * SHARD_LINES

    def for_pictures(self, count: int, exact_rate: bool = False) -> LineRecipe:
        """Few pictures would soon be learnt by heart, so they get fewer steps, but larger ones."""
        steps = min(max(count // 4, 50), self.epoch_steps)
        larger = 1 if exact_rate else (self.epoch_steps / steps) ** 0.5
        return replace(self, epoch_steps=steps, rate=self.rate * larger)


NUMBERS = LineRecipe(
    "numbers",
    "A convolutional network that reads whole lines, trained with CTC on generated handwriting",
    epochs=20,
    epoch_steps=700,
    shards=6,
    optimiser="steady-muon",
    rate=0.02,
    l2=0.02,
)

LINE_TUNING = LineRecipe(
    "line-tuning",
    "A line reader, trained further on real pictures mixed with generated ones",
    epochs=3,
    epoch_steps=200,
    shards=4,
    optimiser="steady-muon",
    rate=0.002,
    l2=0,
)


def build_line_network(rng: Rng) -> Network:
    layers: list[Layer] = []
    channels = 1
    for filters, size, stride, padding, dilation in CONVOLUTIONS:
        layers.append(
            initialise.convolution(channels, filters, size, rng, stride, padding, dilation)
        )
        layers += [initialise.batch_norm(filters), ReLU()]
        channels = filters
    last = initialise.convolution(channels, 1 + len(ALPHABET) + BOX_ROWS, 1, rng)
    last.weights *= 0.1
    last.bias[BLANK] = 3  # most columns are blank, and the first steps need not go on learning that
    return Network([*layers, last])

"""What the line reader learns from: fresh generated lines at every step, and any real ones."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from random import Random

import numpy as np

from digitpad.data.lines.generate import Line, generate_line
from digitpad.data.lines.glyphs import Glyphs
from digitpad.models.line_output import COLUMN, as_classes
from digitpad.models.model import BOX_ROWS
from digitpad.nn.ctc import BLANK
from digitpad.nn.layers import Array
from digitpad.nn.network import Network
from digitpad.training.events import Figures
from digitpad.training.line_loss import line_loss
from digitpad.training.loop import Shard
from digitpad.vision.strips import HEIGHT

WIDTHS = (48, 64, 80, 96, 112, 128, 128, 160, 224)
SHARD_WIDTH = 2048  # of all a shard's lines together, so that every shard is as much work
VALIDATIONS = 20
VALIDATION_SHARDS = 40
USUAL_WIDTH = 112


@dataclass
class LineCourse:
    steps: int
    shard_count: int
    seed: int
    glyphs: Glyphs
    held_back: Glyphs  # for validation
    real_lines: Callable[[int, Random], list[Line]] | None = None  # for every other shard

    def shards(self, step: int) -> list[Callable[[], Shard]]:
        return [partial(self.shard, step, index) for index in range(self.shard_count)]

    def shard(self, step: int, index: int) -> Shard:
        chance = Random(f"{self.seed} {step} {index}")
        if self.real_lines and index % 2:
            lines = self.real_lines(SHARD_WIDTH, chance)
        else:
            lines = generated_lines(self.glyphs, chance)
        return Shard(
            as_batch(lines),
            partial(line_loss, lines=lines),
            1 / self.shard_count,
            np.random.default_rng([self.seed, step, index]),
            partial(count_right, lines=lines),
        )

    def validates_after(self, step: int) -> bool:
        return step % max(self.steps // VALIDATIONS, 100) == 0

    def validate(self, network: Network) -> Figures:
        chance = Random(self.seed)
        sample = [generate_line(self.glyphs, USUAL_WIDTH, chance) for _ in range(300)]
        network.measure_batch_norms(as_batch(sample))
        network, loss, right, count = network.for_inference(), 0.0, 0, 0
        for index in range(VALIDATION_SHARDS):
            lines = generated_lines(self.held_back, Random(index))
            output = network.output(as_batch(lines))
            loss += line_loss(output, lines)[0] * len(lines)
            right, count = right + count_right(output, lines), count + len(lines)
        return {"validation_loss": loss / count, "validation_accuracy": right / count}


def generated_lines(glyphs: Glyphs, chance: Random) -> list[Line]:
    width = chance.choice(WIDTHS)
    return [generate_line(glyphs, width, chance) for _ in range(SHARD_WIDTH // width)]


def as_batch(lines: Sequence[Line]) -> Array:
    """(1, height, width, batch), with bare paper after the shorter lines."""
    width = max(line.strip.shape[1] for line in lines)
    batch = np.zeros((1, HEIGHT, width + -width % COLUMN, len(lines)), np.float32)
    for index, line in enumerate(lines):
        batch[0, :, : line.strip.shape[1], index] = line.strip
    return batch


def count_right(output: Array, lines: Sequence[Line]) -> int:
    """How many texts are spelt by the likeliest class of each column."""
    paths = output[:-BOX_ROWS, 0].argmax(axis=0).T
    spelt = (path[(path != BLANK) & (np.diff(path, prepend=BLANK) != 0)] for path in paths)
    return sum(
        own.tolist() == as_classes(line.text) for own, line in zip(spelt, lines, strict=True)
    )

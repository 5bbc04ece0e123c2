"""What the line reader learns from: fresh generated lines at every step, and any real ones."""

from collections.abc import Callable, Generator, Sequence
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
from digitpad.system.file_pool import over_files
from digitpad.training.events import Figures
from digitpad.training.line_loss import line_loss
from digitpad.training.loop import Shard
from digitpad.vision.strips import HEIGHT

type Sampler = Callable[[int, Random], list[Line]]

WIDTHS = (48, 64, 80, 96, 112, 128, 128, 160, 224)
SHARD_WIDTH = 2048  # of all a shard's lines together, so that every shard is as much work
VALIDATION_SHARDS = 40
USUAL_WIDTH = 112


@dataclass
class LineCourse:
    steps: int
    epoch_steps: int
    shard_count: int
    seed: int
    glyphs: Glyphs
    held_back: Glyphs  # for validation
    real_lines: Sampler | None = None  # for three shards in four, so that a user's labels prevail
    coming: Generator[list[Line]] | None = None

    def shards(self, step: int) -> list[Callable[[], Shard]]:
        # Generating is mostly Python's work, at which the loop's threads would only queue.
        if self.coming is None:
            source = partial(shard_lines, self.glyphs, self.real_lines, self.seed)
            numbers = range(step * self.shard_count, self.steps * self.shard_count)
            self.coming = (lines for lines in over_files(source, numbers))
        return [partial(self.shard, next(self.coming)) for _ in range(self.shard_count)]

    def shard(self, lines: list[Line]) -> Shard:
        loss, right = partial(line_loss, lines=lines), partial(count_right, lines=lines)
        unused = np.random.default_rng(0)  # the network has no dropout
        return Shard(as_batch(lines), loss, 1 / self.shard_count, unused, right)

    def close(self) -> None:
        if self.coming:
            self.coming.close()

    def validates_after(self, step: int) -> bool:
        return step % self.epoch_steps == 0

    def validation_batches(self) -> list[list[Line]]:
        return [generated_lines(self.held_back, Random(i)) for i in range(VALIDATION_SHARDS)]

    def validate(self, network: Network) -> Figures:
        chance = Random(self.seed)
        sample = [generate_line(self.glyphs, USUAL_WIDTH, chance) for _ in range(300)]
        network.measure_batch_norms(as_batch(sample))
        network, loss, right, count = network.for_inference(), 0.0, 0, 0
        for lines in self.validation_batches():
            output = network.output(as_batch(lines))
            loss += line_loss(output, lines)[0] * len(lines)
            right, count = right + count_right(output, lines), count + len(lines)
        return {"validation_loss": loss / count, "validation_accuracy": right / count}


def shard_lines(glyphs: Glyphs, real_lines: Sampler | None, seed: int, number: int) -> list[Line]:
    """They depend on the shard's number alone, so a resumed run goes on as it would have."""
    chance = Random(f"{seed} {number}")
    if real_lines and number % 4:
        return real_lines(SHARD_WIDTH, chance)
    return generated_lines(glyphs, chance)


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

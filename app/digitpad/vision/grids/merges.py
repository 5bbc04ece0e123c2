"""Which walls between cells are there, and so which cells are merged."""

import numpy as np

from digitpad.vision.arrays import Pixels
from digitpad.vision.grids.grid import Block
from digitpad.vision.grids.rules import Rules, pixel, share_drawn
from digitpad.vision.grids.segments import FAINTEST
from digitpad.vision.grids.view import View, between, sample

WALL = 0.5  # share drawn of a wall that is there without a closer look
TRACE = 0.4  # of its rule's darkness, on that closer look


def walls(view: View, rules: Rules, places: Pixels) -> Pixels:
    """Whether each rule is there between each of its `places` and the next."""
    there = share_drawn(rules, places[:, :-1], places[:, 1:]) > WALL
    # Knowing where it must be, we can see a wall too faint to be found, or the edge of a shading.
    rule, wall = np.nonzero(~there)
    x = pixel(between(places[rule, wall], places[rule, wall + 1], 24, 0.1), rules)
    y = rules.y[rule[:, None], x] + np.arange(-5, 6)[:, None, None]
    light = np.quantile(sample(view.grey, x, y), 0.75, axis=2)  # writing darkens less than this
    needed = np.maximum(TRACE * rules.usual_darkness[rule], FAINTEST)
    there[rule, wall] = np.ptp(light, axis=0) > needed * light.max(axis=0)
    return np.asarray(there)


def merge(floors: Pixels, sides: Pixels) -> tuple[list[Block], bool]:
    """The cells that the walls leave, and whether each is a rectangle as it should be."""
    open_below, open_right = ~floors[1:-1], ~sides[:, 1:-1]
    rows, columns = len(sides), floors.shape[1]
    taken = np.zeros((rows, columns), bool)
    blocks, opened = [], 0
    for row, column in np.ndindex(rows, columns):
        if taken[row, column]:
            continue
        bottom, right = row + 1, column + 1
        while right < columns and open_right[row, right - 1] and not taken[row, right]:
            right += 1
        while (
            bottom < rows
            and open_below[bottom - 1, column:right].all()
            and open_right[bottom, column : right - 1].all()
        ):
            bottom += 1
        taken[row:bottom, column:right] = True
        height, width = bottom - row, right - column
        blocks.append(Block(row, column, height, width))
        opened += height * (width - 1) + width * (height - 1)
    return blocks, opened == open_below.sum() + open_right.sum()

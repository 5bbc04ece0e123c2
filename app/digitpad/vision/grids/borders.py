"""Step four: a table's outer rows and columns, where no line closes them."""

from dataclasses import dataclass

import numpy as np

from digitpad.vision.arrays import Pixels
from digitpad.vision.grids.rules import Rules, crossings, pixel
from digitpad.vision.grids.view import SHORTEST, View, between, sample
from digitpad.vision.grids.writing import written

OPEN_CELL = 0.5  # of the narrowest cell: rules that run on this far past the last one hold cells
DARK_BAND = 0.55  # of the paper's light: on a heading this dark, rules cannot be seen
TALLEST_BAND = 3  # rows


@dataclass
class Frame:
    level: Rules
    upright: Rules
    open_sides: int = 0
    """On how many sides the rules run on past the last one that crosses them."""
    cut: bool = False
    """Whether they run out of the picture."""


def complete(view: View, level: Rules, upright: Rules) -> Frame:
    """Add the outer rules that were left out, lie outside the picture, or edge a dark heading."""
    frame = Frame(level, upright)
    for seen in (view.transposed(), view):
        frame.level, frame.upright = frame.upright, frame.level
        for side in (0, -1):
            close_side(seen, frame, side)
            add_dark_band(seen, frame, side)
    return frame


def close_side(view: View, frame: Frame, side: int) -> None:
    """The top for side 0, and the bottom for -1."""
    x, y = crossings(frame.level, frame.upright)
    length = overhang(frame.upright, y[side], outwards(side))
    if length < SHORTEST / 2 or len(frame.upright) < 2:
        return
    frame.open_sides += 1
    wider = with_rule(frame.level, side, length)
    x, y = crossings(wider, frame.upright)
    frame.cut |= bool(view.at_edge(np.dstack([x, y])[side]).mean() > 0.3)
    narrowest = np.median(np.diff(crossings(frame.level, frame.upright)[1], axis=0), axis=1)
    roomy = length >= max(SHORTEST, OPEN_CELL * min(narrowest, default=0))
    if roomy and written(view, x, y)[side].any():
        frame.level = wider


def add_dark_band(view: View, frame: Frame, side: int) -> None:
    """A row that is dark from side to side, with paper beyond it."""
    if len(frame.level) < 2 or len(frame.upright) < 2:
        return
    x, y = crossings(frame.level, frame.upright)
    row = round(float(np.median(np.diff(y, axis=0))))
    if row < SHORTEST:
        return
    along = pixel(between(x[side, 0], x[side, -1], 40, 0.05), frame.level)
    steps = np.arange(-row, TALLEST_BAND * row)[:, None] * outwards(side)
    light = np.median(sample(view.grey, along, frame.level.y[side, along] + steps), axis=1)
    is_paper = light[row + SHORTEST // 3 :] > DARK_BAND * light[:row].max()
    height = SHORTEST // 3 + int(np.argmax(is_paper))
    if height > OPEN_CELL * row:
        frame.level = with_rule(frame.level, side, height)
        ends = np.sort(pixel(y[side, :, None] + [0, outwards(side) * height], frame.upright))
        for darkness, (start, end) in zip(frame.upright.darkness, ends, strict=True):
            darkness[start:end] = darkness.max()  # the columns are taken to run on through it


def outwards(side: int) -> int:
    return 1 if side else -1


def with_rule(rules: Rules, side: int, distance: float) -> Rules:
    """With a copy of the outermost rule, further out."""
    order = np.arange(len(rules))
    wider = rules[np.append(order, -1) if side else np.append(0, order)]
    wider.y[side] += outwards(side) * distance
    return wider


def overhang(rules: Rules, places: Pixels, direction: int) -> float:
    """How far most of the rules run on past their `places`: 1 for onwards, -1 for backwards."""
    lengths = []
    for drawn, place in zip(rules.drawn, pixel(places, rules), strict=True):
        beyond = np.flatnonzero(drawn[place::direction])
        breaks = np.flatnonzero(np.diff(beyond, prepend=0, append=np.inf) > SHORTEST / 2)
        lengths.append(beyond[breaks[0] - 1] if breaks[0] else 0)
    return float(np.median(lengths))

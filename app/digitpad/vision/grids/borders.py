"""A table's outer rows and columns, where no line closes them."""

from dataclasses import dataclass

import numpy as np

from digitpad.vision.arrays import Pixels
from digitpad.vision.grids.lattice import MOSTLY
from digitpad.vision.grids.rules import (
    MOST_RULES,
    Rules,
    crossings,
    pixel,
    share_drawn,
    trace_rules,
)
from digitpad.vision.grids.segments import Segments
from digitpad.vision.grids.shading import (
    REACH,
    SHADE,
    points_along,
    sharpest,
    steps,
    with_shaded_edges,
)
from digitpad.vision.grids.view import SHORTEST, View
from digitpad.vision.grids.writing import written

OPEN_CELL = 0.5  # of the narrowest cell: rules that run on this far past the last one hold cells
TALLEST_BAND = 3  # rows
HANGING = 0.4  # share drawn of an upright that holds a row: more than a rule overshoots by


@dataclass
class Frame:
    level: Rules
    upright: Rules
    open_sides: int = 0
    """On how many sides the rules run on past the last one that crosses them."""
    cut: bool = False
    """Whether they run out of the picture."""


def complete(view: View, level: Rules, upright: Rules, pieces: tuple[Segments, Segments]) -> Frame:
    """Add the outer rules that were left out, lie outside the picture, or edge a shaded row.

    `pieces` are all of the picture's level segments, and all of its upright ones.
    """
    frame = Frame(level, upright)
    for seen in (view.transposed(), view):
        frame.level, frame.upright = frame.upright, frame.level
        for side in (0, -1):
            close_side(seen, frame, side)
            add_shaded_row(seen, frame, side)
        frame.level = with_shaded_edges(seen, frame.level, frame.upright)
    are_open = len(frame.level) == len(level) + 2, len(frame.upright) == len(upright) + 2
    for segments, has_open_sides in zip(pieces[::-1], are_open, strict=True):
        frame.level, frame.upright = frame.upright, frame.level
        if has_open_sides and len(spare := long_lines(segments)):
            for side in (0, -1):
                add_hanging_row(frame, spare, side)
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


def add_shaded_row(view: View, frame: Frame, side: int) -> None:
    """One that is darker, from side to side, than both its neighbour and the paper beyond."""
    level, out = frame.level, outwards(side)
    if len(level) < 2 or len(frame.upright) < 2:
        return
    row = np.median(np.diff(crossings(level, frame.upright)[1], axis=0))
    x = points_along(level, frame.upright)
    if row < SHORTEST or out * steps(view, x, level.y[side, x], 2 * REACH) > -SHADE:
        return
    heights = np.arange(OPEN_CELL * row, TALLEST_BAND * row)
    edge = sharpest(out * steps(view, x, level.y[side, x] + out * heights[:, None]))
    if edge is None:
        return
    wider = with_rule(level, side, heights[edge])
    edges = crossings(wider, frame.upright)[1][[side, side - out]]
    ends = pixel(np.sort(edges, axis=0).T, frame.upright)
    for end in (0, -1):  # a tint that runs on past the table's sides is the page's
        y = np.arange(ends[end, 0], ends[end, 1] + 1)
        if outwards(end) * steps(view.transposed(), y, frame.upright.y[end, y], 2 * REACH) < SHADE:
            return
    frame.level = wider
    for darkness, (start, end) in zip(frame.upright.darkness, ends, strict=True):
        darkness[start:end] = darkness.max()  # the columns are taken to run on through it


def long_lines(segments: Segments) -> Rules:
    """Whether or not they touch a table: a break may have parted one from it."""
    lengths = segments.end - segments.start
    longest = np.argsort(-lengths)[:MOST_RULES]
    return trace_rules(segments, longest[lengths[longest] > lengths.max() / 8])


def add_hanging_row(frame: Frame, spare: Rules, side: int) -> None:
    """Where the sides are open, a row of merged cells may hang on a single upright rule."""
    y = crossings(frame.level, frame.upright)[1]
    spare_x, spare_y = crossings(spare, frame.upright)
    distance = outwards(side) * np.median(spare_y - y[side], axis=1)
    distance /= np.median(np.diff(y, axis=0))
    ends = np.sort(np.broadcast_arrays(spare_y, y[side]), axis=0)
    hangs = (share_drawn(frame.upright, ends[0].T, ends[1].T) > HANGING).any(axis=0)
    hangs &= share_drawn(spare, spare_x[:, :1], spare_x[:, -1:])[:, 0] > MOSTLY
    hangs &= (distance > OPEN_CELL) & (distance < TALLEST_BAND)
    if hangs.any():
        nearest = np.argmin(np.where(hangs, distance, np.inf))
        frame.level = with_rule(frame.level, side, 0)
        frame.level.y[side], frame.level.darkness[side] = spare.y[nearest], spare.darkness[nearest]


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
        lengths.append(int(beyond[breaks[0] - 1]) if breaks[0] else 0)
    return float(np.median(lengths))

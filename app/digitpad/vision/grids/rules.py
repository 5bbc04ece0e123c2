"""Segments joined into whole rules, which may converge, bend and have gaps.

As with segments, a rule runs along x, and upright rules are those of the transposed picture.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from digitpad.vision.arrays import Pixels
from digitpad.vision.grids.segments import GAP, STEP, Segments
from digitpad.vision.grids.view import SHORTEST

MOST_RULES = 400  # each way: bounds the time that a patterned picture takes
IN_LINE = 3.5  # pixels by which two pieces of one rule may be out of line
DRIFT = 0.015  # and further, for each pixel of the gap between them
FADED = 0.3  # of a rule's usual darkness: what is paler is grain that happens to be in line
BEND_TERMS = [(i, j) for i in range(1, 5) for j in range(3) if i + j <= 4]  # powers of x and of y

Bend = Callable[[Pixels, Pixels], Pixels]


@dataclass
class Rules:
    """From the top down. Each is carried on past its ends, parallel to its neighbours."""

    y: Pixels
    """(rules, width of the picture)"""
    darkness: Pixels
    """The same shape: 0 where the rule is not drawn."""

    def __len__(self) -> int:
        return len(self.y)

    def __getitem__(self, chosen: Pixels | slice) -> Rules:
        return Rules(self.y[chosen], self.darkness[chosen])

    @property
    def drawn(self) -> Pixels:
        return self.darkness > 0

    @property
    def usual_darkness(self) -> Pixels:
        return np.array([np.median(along[along > 0]) for along in self.darkness])


def fit_bend(segments: Segments, numbers: Pixels) -> Bend:
    """A smooth function of x and y that, taken from y, leaves every segment level.

    One polynomial covers tilt, perspective and the curve of a page.
    """
    points = segments.points(numbers)
    x, y = segments.x[points], segments.y[points]
    left, right, top, bottom = x.min(), x.max() + 1, y.min(), y.max() + 1

    def terms(x: Pixels, y: Pixels) -> Pixels:
        u, v = (2 * x - left - right) / (right - left), (2 * y - top - bottom) / (bottom - top)
        inside = np.clip(u, -1, 1)  # outside the table, high powers would run wild
        v = np.clip(v, -1.2, 1.2)
        us, vs = [u, u, inside * inside], [np.ones_like(v), v, v * v]
        us += [us[2] * inside, us[2] * us[2]]
        return np.stack([us[i] * vs[j] for i, j in BEND_TERMS], axis=-1)

    # Taking away each segment's mean leaves its shape, whatever its place.
    counts = segments.first[numbers + 1] - segments.first[numbers]
    table = np.column_stack([terms(x, y), y])
    means = np.add.reduceat(table, np.cumsum(counts) - counts) / counts[:, None]
    table -= np.repeat(means, counts, axis=0)
    shapes, heights, trust = table[:, :-1], table[:, -1], np.ones(len(table))
    stiffness = np.diag([1e-6 if i == 1 and j < 2 else 0.05 for i, j in BEND_TERMS])
    for _ in range(3):  # least squares, trusting less each time the points that do not fit
        weighted = shapes.T * trust
        weights = np.linalg.solve(weighted @ shapes + stiffness, weighted @ heights)
        trust = 1 / (1 + (shapes @ weights - heights) ** 2)
    return lambda x, y: terms(x, y) @ weights


def trace_rules(segments: Segments, mesh: Pixels) -> Rules:
    """Follow each long segment of the mesh both ways, picking up those in line with it."""
    bend = fit_bend(segments, mesh)
    start, end, first = segments.start, segments.end, segments.first
    heights = segments.y[segments.points(mesh)]
    top = segments.y[first[1:-1]]
    near = (top > heights.min() - SHORTEST) & (top < heights.max() + SHORTEST)
    free = np.concatenate([[False], near])
    level = np.zeros_like(segments.y)
    points = segments.points(np.flatnonzero(free))
    level[points] = segments.y[points] - bend(segments.x[points], segments.y[points])
    # A segment's very ends may curl into the writing that it met.
    inset = np.minimum(np.diff(first) // 2, 2)
    head, tail = level[first[:-1] + inset], level[first[1:] - 1 - inset]

    def follow(piece: int, begins: Pixels, ends: Pixels, entry: Pixels, exit: Pixels) -> list[int]:
        chain: list[int] = []
        height = exit[piece]
        while True:
            gap = begins - ends[piece]
            miss = abs(entry - height)
            fits = free & (gap > -2 * GAP) & (ends > ends[piece]) & (miss < IN_LINE + DRIFT * gap)
            if not fits.any():
                return chain
            piece = int(np.argmin(np.where(fits, gap + STEP * miss, np.inf)))
            free[piece] = False
            chain.append(piece)
            if end[piece] - start[piece] > 3 * SHORTEST:  # a short one may be writing
                height = exit[piece]

    width = segments.labels.shape[1]
    coarse = np.arange(0, width + STEP, STEP, dtype=float)
    levels, darknesses = [], []
    for seed in mesh[np.argsort(start[mesh] - end[mesh])]:
        if not free[seed] or end[seed] - start[seed] < 2 * SHORTEST:
            continue
        free[seed] = False
        before, after = follow(seed, -end, -start, tail, head), follow(seed, start, end, head, tail)
        chain = np.array([*before[::-1], seed, *after])
        points = segments.points(chain)
        points = points[np.argsort(segments.x[points])]
        darkness = np.zeros(width, np.float32)
        for piece in chain:
            darkness[start[piece] : end[piece] + 1] = 1
        profile = running_median(segments.darkness[points], 2)
        darkness *= np.interp(np.arange(width), segments.x[points], profile)
        darkness[darkness < FADED * np.median(segments.darkness[points])] = 0
        levels.append(np.interp(coarse, segments.x[points], running_median(level[points])))
        darknesses.append(darkness)
    if not levels:
        return Rules(np.zeros((0, width)), np.zeros((0, width)))
    order = np.argsort(np.median(levels, axis=1))
    y = flat = np.array(levels)[order]
    for _ in range(4):  # put the bend back; it depends on y, so approach it step by step
        y = flat + bend(np.broadcast_to(coarse, y.shape), y)
    y = np.array([np.interp(np.arange(width), coarse, row) for row in y])
    return Rules(y, np.array(darknesses)[order])


def running_median(values: Pixels, reach: int = 4) -> Pixels:
    window = np.arange(len(values))[:, None] + np.arange(-reach, reach + 1)
    last = len(values) - 1
    mirrored = np.clip(last - abs(last - abs(window)), 0, last)
    return np.sort(values[mirrored], axis=1)[:, reach]


def crossings(level: Rules, upright: Rules) -> tuple[Pixels, Pixels]:
    """x and y, each (level, upright), of where each pair of rules crosses."""
    rows, columns = np.arange(len(level))[:, None], np.arange(len(upright))[None, :]
    x = upright.y.mean(axis=1)[None, :]
    for _ in range(4):
        y = level.y[rows, pixel(x, level)]
        x = upright.y[columns, pixel(y, upright)]
    return x, y


def pixel(places: Pixels, rules: Rules) -> Pixels:
    """The nearest indices to these places along the rules."""
    return np.asarray(np.clip(np.rint(places), 0, rules.y.shape[1] - 1).astype(int))


def share_drawn(rules: Rules, starts: Pixels, ends: Pixels) -> Pixels:
    """How much of each rule is drawn from each of its `starts` to the matching one of `ends`."""
    total = np.cumsum(rules.drawn, axis=1)
    starts, ends = pixel(starts, rules), pixel(ends, rules)
    drawn = np.take_along_axis(total, ends, 1) - np.take_along_axis(total, starts, 1)
    return np.asarray(drawn / np.maximum(ends - starts, 1))

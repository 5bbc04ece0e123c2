"""What the writing says about a grid: whether it is there, and whether it keeps to the cells."""

import numpy as np

from digitpad.vision.arrays import Pixels
from digitpad.vision.grids.rules import Rules, pixel
from digitpad.vision.grids.view import View, between, sample

INK = 0.15  # darkness over that of the surroundings
IGNORED = 0.6  # strokes through a line, for each one midway between lines
BESIDE = 4  # pixels from a rule's middle at which a stroke has plainly passed it


def written(view: View, x: Pixels, y: Pixels) -> Pixels:
    """Whether each position of the grid with these nodes holds ink: (rows, columns)."""
    floors = (between(nodes[:, :-1], nodes[:, 1:], 24) for nodes in (x, y))
    inside = sample(view.darkness, *(between(floor[:-1], floor[1:], 6) for floor in floors))
    ink = inside > INK + np.median(inside, axis=(2, 3), keepdims=True)
    return np.asarray(ink.sum(axis=(2, 3)) > 1)


def are_writing(view: View, rules: Rules, places: Pixels) -> Pixels:
    """Whether each is only letters in a line: uneven along it, and with ink all along its sides."""
    verdicts = []
    for y, drawn, ends in zip(rules.y, rules.drawn, pixel(places, rules), strict=True):
        x = ends[0] + np.flatnonzero(drawn[ends[0] : ends[-1]])
        if not len(x):
            verdicts.append(True)
            continue
        above, on, below = (sample(view.darkness, x, y[x] + side) for side in (-BESIDE, 0, BESIDE))
        inked = [side > INK + np.quantile(side, 0.15) for side in (above, below)]
        verdicts.append(bool(on.std() > on.mean() / 2 and np.any(inked, axis=0).mean() > 1 / 4))
    return np.array(verdicts, bool)


def are_ignored(view: View, rules: Rules, chosen: Pixels, places: Pixels) -> bool:
    """Whether writing runs through the chosen rules as freely as it runs between the rules.

    `places` are where other rules cross each one.
    """
    x = np.arange(*pixel(np.median(places[:, [0, -1]], axis=0), rules))
    if not chosen.any() or not len(x):
        return False
    clear = np.ones(rules.y.shape, bool)
    for offset in range(-2 * BESIDE, 2 * BESIDE + 1):
        np.put_along_axis(clear, pixel(places + offset, rules), False, axis=1)

    def strokes_through(y: Pixels, clear: Pixels) -> float:
        """Pixels of ink on the average line."""
        above, below = (sample(view.darkness, x, y[:, x] + side) for side in (-BESIDE, BESIDE))
        both = np.minimum(above, below)
        ink = both > INK + np.median(both, axis=1, keepdims=True)
        return float((ink & clear[:, x]).sum() / len(y))

    midway = strokes_through((rules.y[1:] + rules.y[:-1]) / 2, clear[1:] & clear[:-1])
    through = strokes_through(rules.y[chosen], clear[chosen])
    others = np.pad(~chosen[1:-1], 1)
    # A writer who strays over the chosen lines would stray over the other inner ones too.
    straying = strokes_through(rules.y[others], clear[others]) if others.any() else midway
    return bool(through > 1 + np.clip(3 * straying, IGNORED / 3 * midway, IGNORED * midway))

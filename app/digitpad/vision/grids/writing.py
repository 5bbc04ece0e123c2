"""What the writing says about a grid: whether it keeps to the cells, and whether it is there."""

import numpy as np

from digitpad.vision.decode import Pixels
from digitpad.vision.grids.rules import Rules, pixel

INK = 0.15  # darkness over that of the surroundings
IGNORED = 0.6  # strokes through a line, for each one midway between lines
BESIDE = 4  # pixels from a rule's middle at which a stroke has plainly passed it


def sample(darkness: Pixels, points: Pixels) -> Pixels:
    x, y = np.moveaxis(np.rint(points).astype(int), -1, 0)
    height, width = darkness.shape
    return np.asarray(darkness[np.clip(y, 0, height - 1), np.clip(x, 0, width - 1)] / 255)


def between(starts: Pixels, ends: Pixels, count: int) -> Pixels:
    """Points along the middle of each stretch, clear of the rules at its ends: (..., count, 2)."""
    shares = np.linspace(0.2, 0.8, count)[:, None]
    return np.asarray(starts[..., None, :] * (1 - shares) + ends[..., None, :] * shares)


def written(darkness: Pixels, nodes: Pixels) -> Pixels:
    """Whether each position of the grid holds ink: (rows, columns)."""
    floors = between(nodes[:, :-1], nodes[:, 1:], 24)
    inside = sample(darkness, between(floors[:-1], floors[1:], 6))
    ink = inside > INK + np.median(inside, axis=(2, 3), keepdims=True)
    return np.asarray(ink.sum(axis=(2, 3)) > 1)


def are_ignored(darkness: Pixels, rules: Rules, chosen: Pixels, places: Pixels) -> bool:
    """Whether writing runs through the chosen rules as freely as it runs between the rules.

    `places` are where other rules cross each one.
    """
    x = np.arange(*np.median(places[:, [0, -1]], axis=0).astype(int).clip(0, darkness.shape[1]))
    clear = np.ones(rules.y.shape, bool)
    for offset in range(-2 * BESIDE, 2 * BESIDE + 1):
        np.put_along_axis(clear, pixel(places + offset, rules), False, axis=1)

    def strokes_through(y: Pixels, clear: Pixels) -> float:
        """Pixels of ink on the average line."""
        sides = (np.dstack(np.broadcast_arrays(x, y[:, x] + side)) for side in (-BESIDE, BESIDE))
        both = np.minimum(*(sample(darkness, points) for points in sides))
        ink = both > INK + np.median(both, axis=1, keepdims=True)
        return float((ink & clear[:, x]).sum() / len(y))

    if not chosen.any() or not len(x):
        return False
    midway = strokes_through((rules.y[1:] + rules.y[:-1]) / 2, clear[1:] & clear[:-1])
    return strokes_through(rules.y[chosen], clear[chosen]) > IGNORED * midway + 1

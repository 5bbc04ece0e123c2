"""What speed, a mouse or a coarse tablet does to a digit's strokes."""

import numpy as np

from digitpad.nn.layers import Array, Rng
from digitpad.vision.strokes import Strokes

MOST_CORNERS = 13


def loop(rng: Rng) -> Strokes:
    """A 0 of any width and lean, begun anywhere near the top, that may not close or overshoot."""
    start, sweep = rng.normal(-1.6, 0.8), rng.uniform(5.8, 7.8)
    angles = start - np.linspace(0, sweep, 30)
    radius = 4.5 + np.linspace(0, rng.normal(0, 0.6), 30)
    radius += rng.uniform(0, 0.35) * np.sin(rng.integers(2, 4) * angles + rng.uniform(0, 7))
    x, y = radius * np.cos(angles) * rng.uniform(0.45, 1.45), radius * np.sin(angles)
    return [np.column_stack([x - rng.normal(0.15, 0.22) * y, y])]


def hurried(strokes: Strokes, rng: Rng) -> Strokes:
    """Strokes about 9 units tall, bent, and perhaps with hooks or from too few points."""
    waves, phases = rng.normal(0, 0.3, (2, 2)), rng.uniform(0, 7, 2)
    strokes = [stroke + 0.55 * np.sin(stroke @ waves + phases) for stroke in strokes]
    if rng.random() < 0.3:
        strokes = [with_hook(stroke, rng) for stroke in strokes]
    if rng.random() < 0.35:
        step, grid = int(rng.integers(2, 6)), rng.uniform(0.1, 1)
        # A stroke that is only its corners has no points to spare.
        kept = [np.vstack([s[::step], s[-1]]) if len(s) > MOST_CORNERS else s for s in strokes]
        strokes = [np.round(stroke / grid) * grid for stroke in kept]
    return strokes


def with_hook(stroke: Array, rng: Rng) -> Array:
    """The pen is already moving when it lands, or still moving when it lifts."""
    stroke = stroke[:: rng.choice([-1, 1])]
    return np.vstack([stroke, stroke[-1] + rng.normal(0, 0.7, 2)])

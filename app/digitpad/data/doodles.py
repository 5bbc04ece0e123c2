"""Simple drawings that come near to a 0 or a 1, and the printing on empty paper. About 9 units."""

import numpy as np

from digitpad.nn.layers import Array, Rng
from digitpad.vision.strokes import Strokes

ROUND = np.linspace(0, 2 * np.pi, 80)
RING = 4.5 * np.column_stack([np.cos(ROUND), np.sin(ROUND)])


def bumpy_ring(rng: Rng) -> Strokes:
    """A cloud, a flower or a cog."""
    uneven = ROUND + 0.2 * np.sin(2 * ROUND + rng.uniform(0, 7))
    bumps = abs(np.sin(rng.integers(6, 13) * uneven / 2)) * rng.choice([-1, 1, 1])
    ring = RING * (1 + rng.uniform(0.2, 0.4) * bumps[:, None])
    return [ring * [1, rng.uniform(0.45, 1.1)]]


def filled_ring(rng: Rng) -> Strokes:
    """A ball, a wheel or a button. One line across could be a slashed 0, so there are more."""
    inside = [
        RING[[start, start + rng.integers(25, 45)]]
        if rng.random() < 0.6
        else RING * rng.uniform(0.05, 0.3) + rng.uniform(-2, 2, 2)
        for start in rng.integers(35, size=rng.integers(2, 5))
    ]
    squash = [1, rng.uniform(0.55, 1)]
    return turned([stroke * squash for stroke in [RING, *inside]], rng)


def club(rng: Rng) -> Strokes:
    """A long outline, fatter at one end, which leans further than a 0 does."""
    x, y = RING.T
    y = y * rng.uniform(0.15, 0.3) * (1 + rng.uniform(-0.8, 0.8) * x / 4.5)
    return [np.column_stack([x, y + rng.uniform(-1, 1) * x])]


def twig(rng: Rng) -> Strokes:
    """A line with barbs or stitches."""
    reach, rise = rng.uniform(0.7, 2), rng.uniform(-1.2, 1.2)
    barbs = [
        np.array([[-reach, y + rise], [0, y], [reach, y + rise]]) + rng.normal(0, 0.2, (3, 2))
        for y in np.linspace(1, rng.uniform(5, 8), rng.integers(3, 6))
    ]
    return turned([np.array([[0.0, 0], [0, 9]]), *barbs], rng)


def squares(rng: Rng) -> Strokes:
    """A piece of squared or lined paper."""
    across = [np.array([[0, y], [9, y]]) for y in np.linspace(1, 8, rng.integers(3, 6))]
    down = [np.array([[x, 0], [x, 9]]) for x in np.linspace(1, 8, rng.integers(0, 5))]
    return turned([line + rng.normal(0, 0.3, 2) for line in across + down], rng)


def specks(rng: Rng) -> Strokes:
    """Dust, or the crumbs of a crease."""
    places = rng.uniform(0, 9, (rng.integers(3, 12), 2))
    return [place + rng.normal(0, 0.3, (2, 2)) for place in places]


def turned(strokes: Strokes, rng: Rng) -> Strokes:
    angle = rng.integers(4) * np.pi / 2 + rng.normal(0, 0.3)
    turn: Array = np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
    return [stroke @ turn for stroke in strokes]


SKETCHES = (bumpy_ring, filled_ring, filled_ring, club, twig, squares, specks)

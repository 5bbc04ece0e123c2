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


def canopy(rng: Rng) -> Strokes:
    """A dome or a roof on a stem. Unlike a 9's, the stem is under its middle."""
    across, height, hem = np.linspace(-1, 1, 25), rng.uniform(2, 5), rng.uniform(0, 0.7)
    dome = height * (1 - (1 - abs(across) ** rng.uniform(1, 2.5)) ** rng.uniform(0.5, 1))
    edge = height - hem * abs(np.sin(rng.integers(1, 4) * np.pi * across))
    x, hook = across * rng.uniform(2.5, 5.5), rng.normal(0, 1.2)
    stem = np.array([[0, height], [0, 8], [hook / 2, 9], [hook, 8.2]]) + rng.normal(0, 0.25, 2)
    lean = np.array([[1, rng.normal(0, 0.1)], [rng.normal(0, 0.1), 1]])
    return [path @ lean for path in (np.column_stack([x, dome]), np.column_stack([x, edge]), stem)]


def vessel(rng: Rng) -> Strokes:
    """A glass or a vase: its own mirror image, with a waist and a flat top and foot."""
    count = rng.integers(3, 6)
    x = rng.uniform(0.2, 4, count)
    x[[0, -1]], x[rng.integers(1, count - 1)] = rng.uniform(2.5, 4, 2), rng.uniform(0.2, 1.3)
    side = np.column_stack([x, np.linspace(0, 9, count)])
    outline = np.vstack([side, side[::-1] * [-1, 1], side[:1]])
    return [outline + rng.normal(0, 0.2, outline.shape)]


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


SKETCHES = (bumpy_ring, filled_ring, filled_ring, club, twig, canopy, vessel, squares, specks)

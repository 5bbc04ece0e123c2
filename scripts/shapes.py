"""Made-up shapes, and many hands' drawings of one shape. Every draw is seeded."""

import cv2
import numpy as np

from digitpad.vision.strokes import Strokes

Rng = np.random.Generator
Copies = list[np.ndarray]  # each stroke of a shape, as (copies, points, 2)

FINE = 3  # pictures are drawn this much larger, then shrunk
STEP = np.linspace(0, 1, 6)[1:, None]  # the points between two corners
HERMITE = [3 * STEP**2 - 2 * STEP**3, STEP**3 - 2 * STEP**2 + STEP, STEP**3 - STEP**2]


def made_up(copies: int, rng: Rng) -> Copies:
    """One to three strokes through random corners. Each hand places and rounds them its own way."""
    strokes = []
    count = rng.choice([1, 2, 3], p=[0.5, 0.35, 0.15])
    layout = [on_a_grid, anywhere, onwards][rng.choice(3, p=[0.45, 0.2, 0.35])]
    for _ in range(count):
        size = rng.integers(*{1: (3, 8), 2: (2, 5), 3: (2, 4)}[count])
        corners = layout(size, rng)
        if size > 2 and rng.random() < 0.1:
            corners = np.vstack([corners, corners[:1]])
        corners = corners + rng.normal(0, 0.07, corners.shape)
        roundness = rng.uniform(-0.3, 1.3) + rng.normal(0, 0.4, (len(corners), 1))
        roundness = roundness + rng.normal(0, 0.45, (copies, 1, 1))
        moved = corners + rng.normal(0, 0.06, (copies, *corners.shape))
        strokes.append(curve(moved, roundness.clip(0, 1.5)))
    return [stroke * [np.exp(rng.normal(-0.15, 0.15)), 1] for stroke in strokes]


def on_a_grid(size: int, rng: Rng) -> np.ndarray:
    """Like capitals, whose strokes are level or upright and meet at their ends."""
    return np.stack(np.divmod(rng.permutation(9)[:size], 3), axis=1) / 2


def anywhere(size: int, rng: Rng) -> np.ndarray:
    return rng.random((size, 2))


def onwards(size: int, rng: Rng) -> np.ndarray:
    """Like joined-up writing, which goes up and down as it moves along."""
    heights = (np.arange(size) + rng.integers(2)) % 2 * 0.8 + rng.normal(0.1, 0.22, size)
    return np.stack([np.linspace(0, 1, size), heights], axis=1)


def curve(corners: np.ndarray, roundness: np.ndarray) -> np.ndarray:
    """A Hermite spline. With no roundness it is straight lines."""
    tangents = (np.gradient(corners, axis=1) * roundness)[:, :, None]
    start, run = corners[:, :-1, None], np.diff(corners, axis=1)[:, :, None]
    points = start + HERMITE[0] * run + HERMITE[1] * tangents[:, :-1] + HERMITE[2] * tangents[:, 1:]
    return np.concatenate([corners[:, :1], points.reshape(len(corners), -1, 2)], axis=1)


def copied(strokes: Strokes, copies: int, rng: Rng) -> Copies:
    """A real drawing, with each stroke a little out of place."""
    points = np.concatenate(strokes)
    corner, size = points.min(axis=0), max(np.ptp(points, axis=0).max(), 1)
    return [(stroke - corner) / size + rng.normal(0, 0.02, (copies, 1, 2)) for stroke in strokes]


def in_other_hands(shape: Copies, rng: Rng) -> Copies:
    """Each copy wobbled, turned, slanted and stretched."""
    points = np.concatenate(shape, axis=1)
    copies = len(points)
    waves = np.sin(points @ rng.normal(0, 3, (copies, 2, 4)) + rng.uniform(0, 7, (copies, 1, 4)))
    points = points + waves @ rng.normal(0, 0.028, (copies, 4, 2))
    turn, slant, stretch = rng.normal(0, [[0.1], [0.15], [0.22]], (3, copies))
    matrix = np.array([[np.exp(stretch), turn], [slant - turn, np.ones(copies)]])
    ends = np.cumsum([stroke.shape[1] for stroke in shape])[:-1]
    return np.split(points @ matrix.transpose(2, 0, 1), ends, axis=1)


def pictures_of(shape: Copies, rng: Rng) -> np.ndarray:
    """Each copy in MNIST's form, with a pen of its own."""
    points = np.concatenate(shape, axis=1)
    pens = rng.integers(2, 8, len(points))
    low, high = points.min(axis=1, keepdims=True), points.max(axis=1, keepdims=True)
    scale = (19.5 * FINE - pens[:, None, None]) / ((high - low).max(axis=2, keepdims=True) + 1e-6)
    paths = [(((s - (low + high) / 2) * scale + 22 * FINE) * 8).astype(np.int32) for s in shape]
    pictures = np.zeros((len(points), 28, 28), np.uint8)
    for copy, pen in enumerate(pens.tolist()):
        canvas = np.zeros((44 * FINE, 44 * FINE), np.uint8)
        cv2.polylines(canvas, [path[copy] for path in paths], False, [255], pen, shift=3)
        small = cv2.resize(canvas, (44, 44), interpolation=cv2.INTER_AREA)
        moments = cv2.moments(small)
        x, y = (round(moments[m] / (moments["m00"] or 1)) - 14 for m in ("m10", "m01"))
        x, y = min(max(x, 0), 16), min(max(y, 0), 16)
        pictures[copy] = small[y : y + 28, x : x + 28]
    return pictures

"""Places where a blot of touching digits might come apart."""

from typing import NamedTuple

import cv2
import numpy as np

from digitpad.vision.decode import Pixels
from digitpad.vision.marks import Box, Mark, connected_marks, merge

ROWS = 32  # seams are found on a small copy
SLANTS = (0.0, 0.35)


class Seam(NamedTuple):
    columns: Pixels  # for each row of the mark, the first column on the seam's right
    ink: float  # how much it cuts through, as a share of the mark's height


def find_seams(mark: Mark) -> list[Seam]:
    """Paths from top to bottom that cross little ink, from left to right, with both edges."""
    _, _, width, height = mark.box
    columns = max(4, round(width * ROWS / height))
    ink = cv2.resize(mark.ink, (columns, ROWS), interpolation=cv2.INTER_AREA) / np.float32(255)
    # Each path is drawn towards a straight guide of its own, so that they spread over the mark.
    rise = ROWS / 2 - np.arange(ROWS)
    guides = np.array([x + slant * rise for x in range(2, columns - 1, 3) for slant in SLANTS])
    cost = ink[:, None] + 0.012 * (np.arange(columns) - guides.T[:, :, None]) ** 2
    cost = np.pad(cost, [(0, 0), (0, 0), (2, 2)], constant_values=np.inf)
    for row in range(1, ROWS):  # the cheapest way down to each pixel, two columns a step at most
        above = [cost[row - 1, :, shift : shift + columns] for shift in range(5)]
        cost[row, :, 2:-2] += np.minimum.reduce(above)
    paths = np.empty((ROWS, len(guides)), int)
    paths[-1] = cost[-1].argmin(axis=1)
    for row in range(ROWS - 2, -1, -1):
        near = paths[row + 1, :, None] + np.arange(-2, 3)
        paths[row] = paths[row + 1] - 2 + np.take_along_axis(cost[row], near, 1).argmin(axis=1)
    paths -= 2

    crossed = np.take_along_axis(ink, paths, 1).sum(axis=0) / ROWS
    to_the_left = np.take_along_axis(ink.cumsum(axis=1), paths, 1)
    total = float(ink.sum())
    kept: list[int] = []
    for path in np.argsort(crossed).tolist():  # of seams that part the ink alike, the cleanest
        differs = all(abs(to_the_left[:, path] - to_the_left[:, k]).sum() > 5 for k in kept)
        if differs and 20 < to_the_left[:, path].sum() < total - 20:
            kept.append(path)
    kept.sort(key=lambda path: to_the_left[:, path].sum())
    rows = np.arange(height) * ROWS // height
    inner = [Seam((paths[rows, k] + 0.5) * width / columns, float(crossed[k])) for k in kept]
    return [Seam(np.zeros(height), 0), *inner, Seam(np.full(height, width), 0)]


def between(mark: Mark, left: Seam, right: Seam) -> Mark | None:
    """The ink between two seams, without scraps of the neighbours."""
    start, stop = int(left.columns.min()), min(int(right.columns.max()) + 1, mark.box.width)
    columns = np.arange(start, stop)
    inside = (columns >= left.columns[:, None]) & (columns < right.columns[:, None])
    pieces = connected_marks(mark.ink[:, start:stop] * inside, 0, 1) if inside.any() else []
    if not pieces:
        return None
    largest = max(piece.area for piece in pieces)
    whole = merge([piece for piece in pieces if piece.area >= 0.15 * largest])
    x, y, width, height = whole.box
    return Mark(Box(x + start + mark.box.x, y + mark.box.y, width, height), whole.ink)

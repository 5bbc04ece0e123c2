"""The thin, dark, nearly level pieces of line in a picture.

Everything here looks for lines that run along x. Upright lines are found in the transposed picture.
"""

from dataclasses import dataclass

import cv2
import numpy as np

from digitpad.vision.arrays import Pixels
from digitpad.vision.grids.view import SHORTEST, THICKEST

FAINTEST = 0.02  # anything fainter is unevenness of the paper
GRAINIEST = 0.08  # anything darker is ink, however much of it there is
GAP = 7  # the gaps in a dashed line, and where another line crosses
MOST_MESHES = 40  # bounds the time that a patterned picture takes
SLOPE = 0.2  # with the thickness of a band, this reaches about 20 degrees
STEP = 6  # a segment is kept as one point for every so many pixels


@dataclass
class Segments:
    labels: Pixels
    """The picture, with each segment's pixels set to its number. 0 is no segment."""
    start: Pixels
    end: Pixels
    """The least and greatest x of each segment, by its number."""
    x: Pixels
    y: Pixels
    darkness: Pixels
    first: Pixels
    """Segment n's points are x, y and darkness from first[n] to first[n + 1], left to right."""

    def points(self, numbers: Pixels) -> Pixels:
        """Indices into x and y."""
        counts = self.first[numbers + 1] - self.first[numbers]
        offsets = self.first[numbers] - (np.cumsum(counts) - counts)
        return np.asarray(np.repeat(offsets, counts) + np.arange(counts.sum()))


def box(width: int, height: int) -> Pixels:
    return np.ones((height, width), np.uint8)


def grain_of(darkness: Pixels) -> Pixels:
    """The darkness that noise alone gives each part of the picture."""
    usual = cv2.medianBlur(np.ascontiguousarray(darkness[::8, ::8]), 11)
    return cv2.resize(np.minimum(usual, round(255 * GRAINIEST)), darkness.shape[::-1])


def straight_parts(band: Pixels, length: int) -> Pixels:
    """Where a straight line fits in the band: level, or as perspective may tilt it."""
    kept = np.zeros_like(band)
    x = np.arange(length)
    for slope in (-SLOPE, 0, SLOPE):
        y = np.rint(slope * (x - length // 2)).astype(int)
        line = np.zeros((2 * y.max() + 1, length), np.uint8)
        line[y + y.max(), x] = 1
        kept |= cv2.morphologyEx(band, cv2.MORPH_OPEN, line)
    return kept


def find_segments(darkness: Pixels, faintest: float) -> Segments:
    along = cv2.blur(darkness, (5, 1))
    ridge = cv2.morphologyEx(along, cv2.MORPH_TOPHAT, box(1, THICKEST))
    smooth = cv2.GaussianBlur(ridge, (1, 9), 1.5)
    crest = (smooth >= cv2.dilate(smooth, box(1, 7))) & (
        ridge > np.maximum(grain_of(darkness), min(255, round(255 * faintest)))
    )
    band = cv2.dilate(crest.view(np.uint8), box(1, 3))
    band = straight_parts(band, 9)
    band = straight_parts(cv2.morphologyEx(band, cv2.MORPH_CLOSE, box(GAP, 1)), SHORTEST)
    count, labels = cv2.connectedComponents(band, connectivity=4)

    y, x = np.divmod(np.flatnonzero(band.view(bool)), band.shape[1])
    number = labels[y, x].astype(np.int64)
    start, end = np.full(count, band.shape[1]), np.zeros(count, np.int64)
    np.minimum.at(start, number, x)
    np.maximum.at(end, number, x)
    steps = np.maximum((end - start) // STEP + 1, 0)
    first = np.concatenate([[0], np.cumsum(steps)])
    point = first[number] + (x - start[number]) // STEP
    pixels = np.bincount(point)
    dark = cv2.dilate(ridge, box(1, 3))[y, x] / 255
    x, y, dark = (np.bincount(point, values) / pixels for values in (x, y, dark))
    return Segments(labels, start, end, x, y, dark, first)


def meshes(level: Segments, upright: Segments) -> list[tuple[Pixels, Pixels]]:
    """The numbers of the level and upright segments in each network of lines, largest first.

    A rule runs from one rule to another, and a stroke of the pen seldom does. So segments that meet
    fewer than two others are dropped, again and again.
    """
    reach = [
        cv2.dilate(segments.labels.astype(np.float32), box(GAP, 1)) for segments in (level, upright)
    ]
    y, x = np.divmod(np.flatnonzero((reach[0] > 0) & (reach[1] > 0).T), reach[0].shape[1])
    offset = len(level.start)  # upright segments are numbered after level ones
    total = offset + len(upright.start)
    pairs = reach[0][y, x].astype(np.int64) * total + reach[1][x, y].astype(np.int64) + offset
    links = np.array(np.divmod(np.unique(pairs), total))
    every_link = links
    while (loose := (np.bincount(links.ravel())[links] < 2).any(axis=0)).any():
        links = links[:, ~loose]

    mesh = np.arange(total)
    while (mesh[links[0]] != mesh[links[1]]).any():  # each takes the least number that it can reach
        np.minimum.at(mesh, links.ravel(), np.tile(mesh[links].min(axis=0), 2))
        mesh = mesh[mesh]
    sizes = np.bincount(mesh[links[0]], minlength=total)
    found = []
    for name in np.argsort(-sizes)[: min(MOST_MESHES, np.count_nonzero(sizes >= 6))]:
        # What merely hangs on the mesh comes too: it may be a piece of a broken rule.
        levels, uprights = every_link[:, (mesh[every_link] == name).any(axis=0)]
        found.append((np.unique(levels), np.unique(uprights) - offset))
    return found

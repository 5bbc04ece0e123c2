"""The picture as it is searched: small, squared up, and with the paper's own shade taken away.

Lengths in this package are in its pixels. Darkness is the share of the paper's light that is lost.
"""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from digitpad.vision.arrays import Pixels

WORKING_PIXELS = 2_000_000  # a page of 60 rows still has 25 pixels to a row
THICKEST = 19  # anything wider than this is shading or shadow, not a line
SHORTEST = 15  # about the least height of a row that can be read
SHEAR = 20  # degrees by which perspective may take a table out of square


@dataclass
class View:
    grey: Pixels
    darkness: Pixels
    """From 0 to 255."""
    to_picture: Pixels
    """(2, 3): an affine map."""
    picture_size: tuple[int, int]

    def transposed(self) -> View:
        """Code written for level lines then serves for upright ones."""
        return View(self.grey.T, self.darkness.T, self.to_picture[:, [1, 0, 2]], self.picture_size)

    def in_picture(self, points: Pixels) -> Pixels:
        return np.asarray(points @ self.to_picture[:, :2].T + self.to_picture[:, 2])

    def at_edge(self, points: Pixels) -> Pixels:
        places = self.in_picture(points)
        room = np.minimum(places, self.picture_size - places).min(axis=-1)
        return np.asarray(room < SHORTEST / 2 * math.hypot(*self.to_picture[0, :2]))


def view_of(grey: Pixels) -> View:
    height, width = grey.shape
    scale = math.sqrt(WORKING_PIXELS / grey.size)
    if scale < 1:
        size = max(1, round(width * scale)), max(1, round(height * scale))
        grey = cv2.resize(grey, size, interpolation=cv2.INTER_AREA)
    grey = cv2.GaussianBlur(grey, (3, 3), 0)
    darkness = darkness_of(grey)
    zoom = np.array([width, height]) / grey.shape[::-1]
    to_picture = np.column_stack([np.diag(zoom), (zoom - 1) / 2])
    level, upright = directions_of(darkness)
    if max(abs(level), abs(upright - 90)) > 3:
        angles = np.radians([level, upright])
        turn = np.column_stack([np.linalg.inv([np.cos(angles), np.sin(angles)]), [0, 0]])
        corners = np.array([[0, 0], [1, 0], [0, 1], [1, 1]]) * grey.shape[::-1] @ turn[:, :2].T
        turn[:, 2] = -corners.min(axis=0)
        across, down = np.ptp(corners, axis=0).astype(int)
        if across * down < 3 * grey.size:  # a long, thin strip has no room for a tilted table
            grey, darkness = (cv2.warpAffine(p, turn, (across, down)) for p in (grey, darkness))
            to_picture = to_picture @ np.vstack([cv2.invertAffineTransform(turn), [0, 0, 1]])
    return View(grey, darkness, to_picture, (width, height))


def darkness_of(grey: Pixels) -> Pixels:
    paper = cv2.morphologyEx(grey, cv2.MORPH_CLOSE, np.ones((THICKEST, THICKEST), np.uint8))
    # In near-black places, such as a desk, noise would be a large share of the light.
    return cv2.divide(cv2.subtract(paper, grey), np.maximum(paper, 48), scale=255)


def directions_of(darkness: Pixels) -> tuple[int, int]:
    """The commonest direction of level lines and of upright ones, in degrees clockwise from x."""
    small = cv2.pyrDown(darkness)
    across, down = cv2.Scharr(small, cv2.CV_32F, 1, 0), cv2.Scharr(small, cv2.CV_32F, 0, 1)
    size, angle = cv2.cartToPolar(across, down, angleInDegrees=True)
    edges = size > 2 * size.mean()
    if not edges.any():
        return 0, 90
    counts = np.bincount((np.rint(angle[edges]).astype(int) + 90) % 180, size[edges], 180)
    votes = np.convolve(np.tile(counts, 3), np.hanning(15), "same")[180:360]
    tilt = max(range(-45, 45), key=lambda angle: votes[angle] + votes[angle + 90])
    level, upright = (
        max(range(middle - SHEAR, middle + SHEAR + 1), key=lambda angle: votes[angle])
        for middle in (tilt, tilt + 90)
    )
    return level, upright


def sample(picture: Pixels, x: Pixels, y: Pixels) -> Pixels:
    """The nearest pixels, from 0 to 1."""
    height, width = picture.shape
    rows, columns = np.rint(y).astype(int).clip(0, height - 1), np.rint(x).astype(int)
    return np.asarray(picture[rows, columns.clip(0, width - 1)] / 255)


def between(starts: Pixels, ends: Pixels, count: int, clear: float = 0.2) -> Pixels:
    """Evenly spaced values on a new last axis, keeping a share of the way clear of each end."""
    return np.linspace(
        starts + clear * (ends - starts), ends - clear * (ends - starts), count, axis=-1
    )

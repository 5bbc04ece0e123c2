"""Small random changes that leave a digit the same digit.

They are mild on purpose: a 7 turned far enough is a continental 1.
"""

import cv2
import numpy as np

from digitpad.nn.layers import Array, Rng

BORDER = 2  # as far as cubic interpolation reaches
TILE = 28 + 2 * BORDER

_Y, _X = np.mgrid[:28, :28].reshape(2, -1) - 13.5
_BUMPS = [
    np.exp(-((_X - x) ** 2 + (_Y - y) ** 2) / 40) for x in (-9, -3, 3, 9) for y in (-9, -3, 3, 9)
]
# Any warp is a weighted sum of these: an affine map, then sixteen soft local pushes.
BASIS = np.array([_X, _Y, np.ones(784), *_BUMPS], np.float32)


def augment(pictures: Array, rng: Rng) -> Array:
    """Re-ink, turn, slant, stretch, shift and wobble up to 1,000 pictures."""
    count = len(pictures)
    # All the pictures in one tall strip, each with a blank border, so that one call does them all.
    tiles = np.zeros((count, TILE, TILE), np.float32)
    tiles[:, BORDER:-BORDER, BORDER:-BORDER] = pictures
    strip = with_other_pens(tiles.reshape(-1, TILE), rng)
    x, y = np.clip(random_warps(count, rng) + (TILE - 1) / 2, 1, TILE - 2)
    y += TILE * np.arange(count, dtype=np.float32)[:, None]
    # Cubic interpolation and sharpening undo the warp's blur, which real pictures do not have.
    warped: Array = cv2.remap(strip, x, y, cv2.INTER_CUBIC).clip(0, 255)
    warped *= 255 / np.maximum(warped.max(axis=1, keepdims=True), 1)
    sharpening = rng.uniform(0, 0.4, (count, 1)).astype(np.float32)
    warped += sharpening * (warped - 90)
    return with_grain(warped.clip(0, 255), rng).reshape(count, 28, 28)


def random_warps(count: int, rng: Rng) -> Array:
    """Where each pixel comes from, measured from the middle: (x or y, count, 784)."""
    turn, slant, stretch, zoom = rng.normal(0, [[0.1], [0.1], [0.1], [0.07]], (4, count))
    warp = rng.normal(0, 0.75, (2, count, len(BASIS)))
    warp[0, :, 0], warp[0, :, 1] = 1 + zoom + stretch, turn + slant
    warp[1, :, 0], warp[1, :, 1] = -turn, 1 + zoom
    places: Array = warp.astype(np.float32) @ BASIS
    return places


def with_other_pens(strip: Array, rng: Rng) -> Array:
    """Make the strokes of half the pictures a little fatter or thinner."""
    count = len(strip) // TILE
    change = rng.uniform(-0.5, 0.45, count) * (rng.random(count) < 0.5)
    weight = np.repeat(change.astype(np.float32), TILE)[:, None]
    nib = cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3))
    extreme = np.where(weight > 0, cv2.dilate(strip, nib), cv2.erode(strip, nib))
    inked: Array = strip + abs(weight) * (extreme - strip)
    return inked


def with_grain(rows: Array, rng: Rng) -> Array:
    """Knock pixels out of a few pictures, as chalk or pencil on rough paper does."""
    for index in np.flatnonzero(rng.random(len(rows)) < 0.06):
        rows[index, rng.random(784) < rng.uniform(0, 0.3)] = 0
    return rows

"""Small random changes that leave a digit the same digit.

They are mild on purpose: a 7 turned far enough is a continental 1.
"""

import cv2
import numpy as np

from digitpad.nn.layers import Array, Rng

_Y, _X = np.mgrid[:28, :28].reshape(2, -1) - 13.5
_BUMPS = [
    np.exp(-((_X - x) ** 2 + (_Y - y) ** 2) / 40) for x in (-9, -3, 3, 9) for y in (-9, -3, 3, 9)
]
# Any warp is a weighted sum of these: an affine map, then sixteen soft local pushes.
BASIS = np.array([_X, _Y, np.ones(784), *_BUMPS], np.float32)


def augment(pictures: Array, rng: Rng) -> Array:
    """Turn, slant, stretch, shift, wobble and re-ink up to 1,000 pictures."""
    count = len(pictures)
    turn, slant, stretch, zoom = rng.normal(0, [[0.07], [0.1], [0.1], [0.05]], (4, count))
    warp = rng.normal(0, 0.55, (2, count, len(BASIS)))
    warp[0, :, 0], warp[0, :, 1] = 1 + zoom + stretch, turn + slant
    warp[1, :, 0], warp[1, :, 1] = -turn, 1 + zoom
    x, y = np.clip(warp.astype(np.float32) @ BASIS + 14.5, 0, 29)

    # All the pictures in one tall strip, each with a blank border, so that one call warps them.
    strip = np.zeros((count, 30, 30), np.float32)
    strip[:, 1:-1, 1:-1] = pictures
    flat = strip.reshape(-1, 30)
    nib = cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3))
    weight = np.repeat(rng.uniform(-0.5, 0.45, count).astype(np.float32), 30)[:, None]
    flat += abs(weight) * (np.where(weight > 0, cv2.dilate(flat, nib), cv2.erode(flat, nib)) - flat)
    y += 30 * np.arange(count, dtype=np.float32)[:, None]
    warped = cv2.remap(flat, x, y, cv2.INTER_LINEAR)
    warped *= 255 / np.maximum(warped.max(axis=1, keepdims=True), 1)
    return warped.reshape(count, 28, 28)

"""How alike two pictures are, whatever they show.

A digit network learns to ignore everything that does not tell one digit from another, so to it one
unknown shape is much like the next. This small network was trained on made-up shapes instead: it
turns a picture into a point, and two drawings of one shape land close together.
"""

import hashlib
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import cv2
import numpy as np

from digitpad.digits.forward import logits_of
from digitpad.models.model import SIDE
from digitpad.models.npz import read_npz
from digitpad.nn import initialise
from digitpad.nn.convolution import MaxPool
from digitpad.nn.layers import Array, ReLU, Rng
from digitpad.nn.network import Network
from digitpad.system.assets import ROOT

WEIGHTS = ROOT / "model" / "likeness" / "weights.npz"
DIMENSIONS = 64

# For the second look at a picture.
STEEPEST_SLANT = 0.6  # beyond this, a slope is the shape itself
SPREAD = 5.2  # pixels: the ink's standard deviation, about that of a digit's height in MNIST
WIDENING = 0.8  # how far towards a square; all the way would turn a 1 into a blot


def untrained(rng: Rng) -> Network:
    return Network(
        [
            *[initialise.convolution(1, 16, 5, rng, stride=2), ReLU()],
            *[initialise.convolution(16, 40, 3, rng), MaxPool(), ReLU()],
            *[initialise.convolution(40, 80, 3, rng), ReLU()],
            *[initialise.dense(80 * 3 * 3, 192, rng), ReLU()],
            initialise.dense(192, DIMENSIONS, rng),
        ]
    )


class Likeness(NamedTuple):
    network: Network
    usual: Array  # the points of some thousands of ordinary digits and doodles
    fingerprint: bytes

    def embed(self, pictures: Array) -> Array:
        """A point of length 1 for each 28x28 picture. The dot product of two is their likeness."""
        return points_of(self.network, pictures)


@cache
def shipped() -> Likeness:
    arrays = read_npz(WEIGHTS)
    network = untrained(np.random.default_rng(0))
    for index, parameter in enumerate(network.parameters):
        parameter[...] = arrays[str(index)]
    return Likeness(network, unpacked(arrays["usual"]), fingerprint_of(network))


def save(network: Network, usual_pictures: Array, path: Path) -> None:
    arrays: dict[str, Any] = {
        str(index): each.astype(np.float16) for index, each in enumerate(network.parameters)
    }
    np.savez_compressed(path, usual=packed(points_of(network, usual_pictures)), **arrays)


def points_of(network: Network, pictures: Array) -> Array:
    """The mean of two looks: at each picture as it is, and squared up."""
    looks = np.concatenate([pictures, [squared_up(picture) for picture in pictures]])
    points = unit_length(logits_of(network, looks).T)
    return unit_length(points[: len(pictures)] + points[len(pictures) :])


def squared_up(picture: Array) -> Array:
    """Without its slant, and nearly as wide as it is tall, going by the moments of the ink."""
    moments = cv2.moments(picture)
    x, y, xx, xy, yy = (
        moments[name] / (moments["m00"] or 1) for name in ("m10", "m01", "mu20", "mu11", "mu02")
    )
    xx, yy = xx + 0.5, yy + 0.5  # even a hairline has some width
    slant = min(max(xy / yy, -STEEPEST_SLANT), STEEPEST_SLANT)
    spreads = np.sqrt([xx - 2 * slant * xy + slant**2 * yy, yy])
    across, down = spreads.max() * (spreads / spreads.max()) ** WIDENING / SPREAD
    linear = np.array([[across, slant * down], [0, down]])
    matrix = np.column_stack([linear, [x, y] - linear.sum(axis=1) * (SIDE - 1) / 2])
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return cv2.warpAffine(picture.astype(np.float32), matrix, (SIDE, SIDE), flags=flags)


def fingerprint_of(network: Network) -> bytes:
    digest = hashlib.sha256()
    for parameter in network.parameters:
        digest.update(parameter.tobytes())
    return digest.digest()


def packed(points: Array) -> Array:
    """A byte for each coordinate. Only a point's direction matters."""
    largest = np.maximum(abs(points).max(axis=1, keepdims=True), 1e-9)
    small: Array = np.rint(127 * points / largest).astype(np.int8)
    return small


def unpacked(points: Array) -> Array:
    return unit_length(points.astype(np.float32))


def unit_length(rows: Array) -> Array:
    scaled: Array = rows / np.maximum(np.linalg.norm(rows, axis=-1, keepdims=True), 1e-9)
    return scaled

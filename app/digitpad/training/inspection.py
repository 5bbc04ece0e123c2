"""Looks at a digit network that its learning curves do not give."""

import math

import numpy as np

from digitpad.data.dataset import Dataset
from digitpad.digits.forward import logits_of
from digitpad.models.model import SIDE
from digitpad.nn.convolution import Convolution
from digitpad.nn.layers import Array, Dense
from digitpad.nn.network import Network

SHIFT = 3  # pixels, which loses little ink: MNIST's digits have a margin of about four
SHIFTED_IMAGES = 500  # good to a few points, and the differences of interest are tens


def first_weights(network: Network, most: int) -> Array:
    """What the first neurons or filters look for, as pictures that each reach -1 or 1."""
    layer = next((one for one in network.layers if isinstance(one, Dense | Convolution)), None)
    if layer is None:  # a user's own layers alone
        return np.zeros((0, SIDE, SIDE))
    weights = layer.weights[:most]
    if isinstance(layer, Convolution):
        pictures = weights[:, 0]
    else:
        pictures = weights.reshape(len(weights), SIDE if weights.shape[1] == SIDE**2 else 1, -1)
    peaks = abs(pictures).max(axis=(1, 2), keepdims=True)
    return np.asarray(pictures / peaks.clip(min=1e-12))


def shifted_accuracy(network: Network, data: Dataset) -> float:
    """On digits moved to the right, where MNIST never has them."""
    sample = data[:: math.ceil(len(data) / SHIFTED_IMAGES)]
    moved = np.pad(sample.pictures, [(0, 0), (0, 0), (SHIFT, 0)])[..., :SIDE]
    answers = logits_of(network.for_inference(), moved).argmax(0)
    return float(np.mean(answers == sample.labels))

"""From pictures in MNIST's form to a digit network's logits."""

import numpy as np

from digitpad.nn.layers import Array
from digitpad.nn.network import Network


def as_batch(pictures: Array) -> Array:
    """(batch, 28, 28) pictures of 0 to 255, as layers take them: (1, 28, 28, batch), 0 to 1."""
    batch = pictures.transpose(1, 2, 0)[None].astype(np.float32, order="C")
    batch *= 1 / 255
    return batch


def logits_of(network: Network, pictures: Array) -> Array:
    """The (classes, batch) scores of any number of pictures."""
    size = 64 if network.is_convolutional else 512  # few enough for patches to stay in the cache
    chunks = (as_batch(pictures[i : i + size]) for i in range(0, len(pictures), size))
    return np.concatenate([network.output(chunk) for chunk in chunks], axis=1)

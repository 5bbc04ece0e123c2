"""Losses: how wrong a batch of outputs is, and which way to move each output.

Every network ends in raw scores, the logits, of shape (classes, batch). Each loss applies its own
squashing, and returns the mean over the batch with its gradient. Targets have the logits' shape.
"""

from collections.abc import Callable

import numpy as np

from digitpad.nn.layers import Array, Sigmoid

type Loss = Callable[[Array, Array], tuple[float, Array]]


def log_softmax(logits: Array) -> Array:
    shifted: Array = logits - logits.max(axis=0)  # the same answer, and exp cannot overflow
    shifted -= np.log(np.exp(shifted).sum(axis=0))
    return shifted


def softmax(logits: Array) -> Array:
    """Each column as probabilities that sum to 1."""
    probabilities: Array = np.exp(log_softmax(logits))
    return probabilities


def cross_entropy(logits: Array, targets: Array) -> tuple[float, Array]:
    """Minus the log of the softmax probability given to the right class."""
    batch = logits.shape[1]
    log_probabilities = log_softmax(logits)
    loss = -float(np.vdot(targets, log_probabilities)) / batch
    return loss, (np.exp(log_probabilities) - targets) / batch


def quadratic(logits: Array, targets: Array) -> tuple[float, Array]:
    """Half the squared distance from sigmoid outputs to the targets."""
    batch = logits.shape[1]
    squashed = Sigmoid().forward(logits)
    error = squashed.output - targets
    return float(np.vdot(error, error)) / (2 * batch), squashed.input_gradient(error / batch)


LOSSES: dict[str, Loss] = {"cross-entropy": cross_entropy, "quadratic": quadratic}

from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose

from digitpad.digits.forward import as_batch, logits_of
from digitpad.models import weights
from digitpad.models.cards import describe
from digitpad.models.model import DIGIT
from digitpad.nn.convolution import Convolution, MaxPool
from digitpad.nn.gradient_check import finite_differences
from digitpad.nn.layers import BatchNorm, Dense, Dropout, ReLU, Sigmoid
from digitpad.nn.losses import cross_entropy
from digitpad.nn.network import Network, input_gradient, parameter_gradients

PICTURES = np.random.default_rng(0).integers(0, 256, (37, 28, 28), np.uint8)


@pytest.fixture
def network():
    return weights.load(Path(__file__).with_name("format-1.npz")).network


def test_backpropagation_through_a_whole_network():
    rng = np.random.default_rng(0)
    network = Network(
        [
            Convolution(rng.normal(size=(2, 1, 3, 3)), rng.normal(size=2), padding=1),
            BatchNorm(*rng.uniform(0.5, 2, (4, 2))),
            MaxPool(),
            ReLU(),
            Dense(rng.normal(size=(4, 8)), rng.normal(size=4)),
            Sigmoid(),
            Dropout(0.3),
            Dense(rng.normal(size=(3, 4)), rng.normal(size=3)),
        ]
    )
    x, targets = rng.normal(size=(1, 5, 5, 3)), np.eye(3)

    def forward():
        steps = network.forward_training(x, np.random.default_rng(1))
        return *cross_entropy(steps[-1].output, targets), steps

    _, dy, steps = forward()
    gradients = [input_gradient(steps, dy), *parameter_gradients(steps, dy)]
    for gradient, array in zip(gradients, [x, *network.parameters], strict=True):
        assert_allclose(gradient, finite_differences(lambda: forward()[0], array), atol=1e-7)


def test_for_inference_is_the_same_function_in_fewer_steps(network):
    before, merged = logits_of(network, PICTURES), network.for_inference()
    assert not any(isinstance(layer, BatchNorm | Dropout) for layer in merged.layers)
    assert_allclose(logits_of(merged, PICTURES), before, atol=1e-4)
    assert (logits_of(network, PICTURES) == before).all()


def test_an_answer_does_not_depend_on_the_rest_of_its_batch(network):
    alone = np.hstack([logits_of(network, picture[None]) for picture in PICTURES])
    assert_allclose(logits_of(network, PICTURES), alone, atol=1e-4)


def test_measured_batch_norms_reproduce_training(network):
    network.layers = [layer for layer in network.layers if not isinstance(layer, Dropout)]
    network.measure_batch_norms(as_batch(PICTURES))
    in_training = network.forward_training(as_batch(PICTURES), np.random.default_rng(0))[-1].output
    assert_allclose(logits_of(network, PICTURES), in_training, atol=1e-3)


def test_a_network_describes_itself(network):
    assert describe(network, DIGIT) == "28x28, conv 3@5x5, pool, dense 6, dense 11"
    assert network.shapes((1, 28, 28))[-1] == (11,)
    assert network.count_multiply_adds((1, 28, 28)) == 3 * 25 * 13 * 13 + 3 * 6 * 6 * 6 + 6 * 11

import numpy as np
import pytest
from numpy.testing import assert_allclose

from digitpad.nn.optimisers import OPTIMISERS, SCHEDULES, SGD, Adam, Momentum, orthogonalise


@pytest.mark.parametrize("shape", [(5,), (4, 6), (6, 4), (3, 2, 3, 3)])
@pytest.mark.parametrize("name", OPTIMISERS)
def test_every_optimiser_finds_the_bottom_of_a_bowl(name, shape):
    bottom = np.random.default_rng(0).standard_normal(shape, np.float32)
    parameter = np.zeros(shape, np.float32)
    optimiser = OPTIMISERS[name](parameter, 0)
    for step in range(300):
        optimiser.step(parameter - bottom, 0.1 * SCHEDULES["cosine"](step / 300))
    assert_allclose(parameter, bottom, atol=0.01)


def test_momentum_adds_up_a_steady_slope():
    optimiser = Momentum(np.zeros(1))
    for _ in range(3):
        optimiser.step(np.ones(1), 1)
    assert optimiser.parameter == pytest.approx([-(1 + 1.9 + 2.71)])


def test_adam_follows_the_published_formulas():
    optimiser, expected, mean, square = Adam(np.zeros(4)), 0, 0, 0
    for step, gradient in enumerate(np.random.default_rng(0).normal(size=(9, 4)), 1):
        optimiser.step(gradient, 0.01)
        mean, square = 0.9 * mean + 0.1 * gradient, 0.99 * square + 0.01 * gradient**2
        expected -= 0.01 * mean / (1 - 0.9**step) / np.sqrt(square / (1 - 0.99**step))
    assert_allclose(optimiser.parameter, expected, atol=1e-7)


def test_l2_shrinks_weights_and_spares_biases():
    weights, bias = np.ones((2, 2)), np.ones(2)
    for parameter in (weights, bias):
        SGD(parameter, l2=0.5).step(np.zeros_like(parameter), 0.1)
    assert_allclose(weights, 0.95)
    assert_allclose(bias, 1)


@pytest.mark.parametrize("shape", [(8, 50), (50, 8)])
def test_orthogonalising_evens_out_singular_values_and_keeps_directions(shape):
    left, _, right = np.linalg.svd(np.random.default_rng(0).normal(size=shape), False)
    values = left.T @ orthogonalise(left * np.geomspace(100, 5, 8) @ right) @ right.T
    assert_allclose(values, np.diag(values.diagonal()), atol=1e-9)
    assert_allclose(values.diagonal(), 1, atol=0.35)
    assert not orthogonalise(np.zeros(shape)).any()


@pytest.mark.parametrize(
    ("name", "first", "last"), [("constant", 1, 1), ("cosine", 1, 0), ("one-cycle", 0.1, 0)]
)
def test_schedules_peak_at_the_full_rate_and_then_never_rise(name, first, last):
    shares = np.array([SCHEDULES[name](done) for done in np.linspace(0, 1, 101)])
    assert (shares[0], shares.max(), shares[-1]) == pytest.approx((first, 1, last))
    assert (np.diff(shares[shares.argmax() :]) <= 0).all()

import numpy as np
import pytest
from numpy.testing import assert_allclose

from digitpad.nn.gradient_check import finite_differences
from digitpad.nn.losses import LOSSES, cross_entropy, quadratic, softmax


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("name", LOSSES)
def test_gradients_match_finite_differences(name, seed):
    rng = np.random.default_rng(seed)
    classes, batch = rng.integers([2, 1], [12, 6])
    logits = rng.normal(0, 2, (classes, batch))
    targets, upstream = rng.dirichlet(np.full(classes, 0.3), batch).T, rng.normal()
    expected = finite_differences(lambda: upstream * LOSSES[name](logits, targets)[0], logits)
    assert_allclose(upstream * LOSSES[name](logits, targets)[1], expected, atol=1e-8, strict=True)


def test_losses_of_a_network_that_knows_nothing():
    logits, targets = np.zeros((10, 4)), np.eye(10)[:, :4]
    assert cross_entropy(logits, targets)[0] == pytest.approx(np.log(10))
    assert quadratic(logits, targets)[0] == pytest.approx(10 * 0.5**2 / 2)


def test_huge_logits_do_not_overflow():
    logits = np.float32([[9000], [-9000]])
    assert softmax(logits).tolist() == [[1], [0]]
    assert cross_entropy(logits, np.float32([[0], [1]]))[0] == 18000

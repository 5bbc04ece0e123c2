"""The model card's figures on a sample, with room for the sample's own luck."""

import pytest

import accuracy
from digitpad.training.scores import evaluate


@pytest.fixture(scope="module")
def digits(client, check):
    return accuracy.measure_digits(client, check, most=600)


def test_mnist(best, mnist_test):
    assert evaluate(best.model, mnist_test).accuracy >= 0.9965


@pytest.mark.parametrize(
    ("name", "least"),
    [
        ("tablet-digits", 0.995),
        ("pen-digits", 0.98),
        ("math-digits", 0.975),
        ("scans", 0.985),
        ("photos", 23 / 24),
    ],
)
def test_real_handwriting(digits, name, least):
    assert digits[name].right >= least


def test_ok_can_be_trusted(digits):
    both = digits["tablet-digits"] + digits["scans"]
    assert both.ok >= 0.95
    assert both.wrong_among_ok <= 0.005
    assert digits["doodles"].ok <= 0.03
    assert digits["letters"].ok <= 0.05
    assert digits["several digits"].ok == 0

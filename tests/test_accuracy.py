"""The model card's figures on a sample, with room for the sample's own luck."""

import shutil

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
        ("one-digit cells", 0.92),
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


@pytest.mark.parametrize(
    ("name", "most"), [("doodles", 0.08), ("letters", 0.02), ("several digits", 0.015)]
)
def test_what_is_no_digit_seldom_gets_one(digits, name, most):
    assert digits[name].given_a_digit <= most


@pytest.mark.skipif(not shutil.which("node"), reason="the page's rasteriser needs Node.js")
def test_the_pads_own_pictures(client, check):
    pad = accuracy.measure_the_pad(client, check, most=100)
    assert (pad["tablet-digits"] + pad["pen-digits"] + pad["math-digits"]).right >= 0.98
    assert (pad["doodles"] + pad["letters"] + pad["several digits"]).given_a_digit <= 0.05

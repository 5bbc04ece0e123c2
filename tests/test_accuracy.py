"""The model card's figures on a sample, with room for the sample's own luck."""

import pytest

import accuracy
from digitpad.training.scores import evaluate


@pytest.fixture(scope="module")
def digits(client, check):
    return accuracy.measure_digits(client, check, most=600)


@pytest.fixture(scope="module")
def numbers(client, check):
    return accuracy.measure_numbers(client, check, most=200)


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


@pytest.mark.parametrize(
    ("name", "least"),
    [
        ("numbers", 0.92),
        ("six scans, bare", 0.87),
        ("six scans, ruled", 0.87),
        ("six scans, boxes", 0.87),
    ],
)
def test_numbers(numbers, name, least):
    assert numbers[name].right >= least


def test_pages(numbers):
    every_line, digits_read = accuracy.page_figures(numbers["pages"])
    assert every_line
    assert digits_read >= 0.97


def test_signs_are_never_lost_silently(numbers):
    signed = numbers["with a point or minus"]
    assert signed.share(accuracy.has_sign) >= 0.9
    assert signed.where(accuracy.is_ok).share(accuracy.has_sign) == 1

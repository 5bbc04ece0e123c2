"""The figures of model/numbers.md on a sample: each limit is within two points of them."""

import pytest

import number_accuracy
from accuracy import Answers, is_ok
from form_samples import KINDS


@pytest.fixture(scope="module")
def numbers(client, check):
    results = number_accuracy.measure(client, check, most=200)
    results["six scans, in fields"] = sum(
        (results[f"six scans, {kind}"] for kind in KINDS), Answers([])
    )
    return results


@pytest.mark.parametrize(
    ("name", "least", "most_wrong"),
    [
        ("cells", 0.83, 0.036),
        ("cheques", 0.805, 0.038),
        ("marked-numbers", 0.903, 0.03),
        ("numbers", 0.951, 0.02),
        ("six scans, bare", 0.947, 0.02),
        ("six scans, ruled", 0.9, 0.02),
        ("six scans, boxes", 0.957, 0.02),
        ("six scans, in fields", 0.946, 0.02),
    ],
)
def test_exact_and_ok_can_be_trusted(numbers, name, least, most_wrong):
    assert numbers[name].right >= least
    assert numbers[name].ok >= 0.3
    assert numbers[name].wrong_among_ok <= most_wrong


def test_pages(numbers):
    every_line, digits_read = number_accuracy.page_figures(numbers["pages"])
    assert every_line
    assert digits_read >= 0.97


def test_signs_are_never_lost_silently(numbers):
    signed = numbers["with a point or minus"]
    assert signed.share(number_accuracy.has_sign) >= 0.9
    assert signed.where(is_ok).share(number_accuracy.has_sign) == 1

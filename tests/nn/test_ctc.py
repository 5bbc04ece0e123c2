from collections import defaultdict
from itertools import groupby, product

import numpy as np
import pytest
from numpy.testing import assert_allclose

from digitpad.nn.ctc import ctc, likeliest_texts
from digitpad.nn.gradient_check import finite_differences
from digitpad.nn.losses import softmax

TEXTS = [(), (1,), (1, 2), (2, 2), (1, 2, 1), (1, 1, 2)]


def every_text(probabilities):
    """The chance of each text, by listing every path."""
    classes, columns = probabilities.shape
    chances = defaultdict(float)
    for path in product(range(classes), repeat=columns):
        text = tuple(choice for choice, _ in groupby(path) if choice)
        chances[text] += probabilities[path, range(columns)].prod()
    return chances


@pytest.mark.parametrize("seed", range(5))
def test_the_loss_sums_over_all_alignments(seed):
    logits = np.random.default_rng(seed).normal(0, 2, (3, 5, len(TEXTS)))
    expected = [np.log(every_text(softmax(logits[..., i]))[text]) for i, text in enumerate(TEXTS)]
    loss, _, alignment = ctc(logits, TEXTS)
    assert_allclose(alignment.log_likelihood, expected)
    assert loss == pytest.approx(-np.mean(expected))
    assert_allclose(alignment.occupancy.sum(axis=1), 1)


@pytest.mark.parametrize("seed", range(3))
def test_the_gradient_matches_finite_differences(seed):
    logits = np.random.default_rng(seed).normal(0, 2, (3, 6, len(TEXTS)))
    expected = finite_differences(lambda: ctc(logits, TEXTS)[0], logits)
    assert_allclose(ctc(logits, TEXTS)[1], expected, atol=1e-7)


def test_a_text_too_long_for_its_columns_teaches_nothing():
    loss, gradient, _ = ctc(np.zeros((3, 2, 2)), [(1, 1), (1,)])
    assert loss == pytest.approx(-np.log(3 / 9) / 2)
    assert not gradient[..., 0].any()
    assert gradient[..., 1].any()


def test_long_confident_lines_do_not_underflow():
    logits = np.zeros((3, 400, 1), np.float32)
    logits[0] = 60
    loss, gradient, _ = ctc(logits, [(1, 2) * 10])
    assert 1000 < loss < 1200
    assert np.isfinite(gradient).all()


@pytest.mark.parametrize("seed", range(5))
def test_a_wide_beam_finds_every_text_with_its_chance(seed):
    probabilities = softmax(np.random.default_rng(seed).normal(0, 2, (3, 5)))
    found = likeliest_texts(probabilities, beam=1000, least=0)
    assert {text: chance for text, chance in found if chance} == pytest.approx(
        every_text(probabilities)
    )
    assert [chance for _, chance in found] == sorted((chance for _, chance in found), reverse=True)

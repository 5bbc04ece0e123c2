from itertools import pairwise

import numpy as np
import pytest
from numpy.testing import assert_allclose

import digitpad
from digitpad import DigitpadError, from_arrays

FUNCTIONS = {
    "relu": lambda z: np.maximum(z, 0),
    "sigmoid": lambda z: 1 / (1 + np.exp(-z)),
    "tanh": np.tanh,
}


def random_pairs(*sizes):
    rng = np.random.default_rng(0)
    return [(rng.normal(size=(n, m)) / m**0.5, rng.normal(size=n)) for m, n in pairwise(sizes)]


def textbook_logits(pairs, x, activation="relu"):
    for w, b in pairs:
        z = w @ x + b[:, None]
        x = FUNCTIONS[activation](z)
    return z


PAIRS = random_pairs(784, 16, 16, 10)


@pytest.mark.parametrize("activation", FUNCTIONS)
@pytest.mark.parametrize(
    "form",
    [
        PAIRS,
        [(w, b[:, None]) for w, b in PAIRS],
        [(w.T, b[None]) for w, b in PAIRS],
        [[w.tolist(), b.tolist()] for w, b in PAIRS],
        [array for w, b in PAIRS for array in (w.T, b)],
        {f"{kind}{n}": pair[i] for i, kind in enumerate("Wb") for n, pair in enumerate(PAIRS)},
    ],
    ids=["W @ x", "columns", "x @ W", "lists", "Keras", "dictionary"],
)
def test_every_form_gives_the_textbooks_logits(arrays, form, activation):
    pictures = arrays[0][:5]
    expected = textbook_logits(PAIRS, pictures.reshape(5, -1).T / 255, activation)
    classifier = from_arrays(form, activation, pixel_range=(0, 1))
    assert_allclose(classifier.logits(pictures), expected, atol=1e-5)


def test_another_pixel_range_is_followed_and_saved(arrays, tmp_path):
    pictures = arrays[0][:5]
    from_arrays(PAIRS, "tanh", pixel_range=(-1, 1)).save(tmp_path / "mine.npz")
    expected = textbook_logits(PAIRS, pictures.reshape(5, -1).T / 127.5 - 1, "tanh")
    assert_allclose(digitpad.load(tmp_path / "mine.npz").logits(pictures), expected, atol=1e-5)


def test_a_square_layer_that_nothing_settles_asks_for_the_layout(arrays):
    mixed = [*PAIRS[:2], (PAIRS[2][0].T, PAIRS[2][1])]
    with pytest.raises(DigitpadError, match=r"layer 2 is square.*layout='W @ x'"):
        from_arrays(mixed)
    pictures = arrays[0][:5]
    settled = from_arrays(mixed, layout="W @ x")
    assert_allclose(settled.logits(pictures), from_arrays(PAIRS).logits(pictures))


@pytest.mark.parametrize(
    ("name", "advice"), [("sigmoid", "activation='sigmoid'"), ("shallow", r"\(0, 255\)")]
)
def test_a_default_that_does_not_suit_trained_weights_is_refused(name, advice):
    with pytest.raises(DigitpadError, match=advice):
        from_arrays(digitpad.load(name).model.network.parameters)


def test_defaults_that_suit_trained_weights_are_taken(mnist_test):
    _, first, _, last = digitpad.load("shallow").model.network.layers
    classifier = from_arrays([(255 * first.weights, first.bias), (last.weights, last.bias)])
    assert classifier.classify(mnist_test.images[0]).digit == 7


@pytest.mark.parametrize(
    ("layers", "options", "cause"),
    [
        ([], {}, "there are no weights"),
        ("weights.npz", {}, r"pass \[\(w1, b1\)"),
        (PAIRS[::-1], {}, "layer 1 gets 784 inputs, but its weights are 10x16: check their order"),
        (PAIRS[:2], {}, "the last layer has 16 outputs"),
        ([(b, w) for w, b in PAIRS], {}, r"layer 1's weights have the shape \(16,\)"),
        ([(np.ones((785, 10)), None)], {}, "pass its biases apart"),
        ([(np.ones((784, 10)), np.ones((10, 60)))], {}, "one for each neuron"),
        ([(np.full((784, 10), 1e300), None)], {}, "NaN or infinite"),
        (PAIRS, {"activation": "gelu"}, "not one of relu, sigmoid, tanh"),
        (PAIRS, {"activation": ["relu"]}, "one for each of 2 hidden layers"),
        (PAIRS, {"pixel_range": 255}, r"such as \(0, 255\)"),
    ],
)
def test_a_mistake_says_what_to_pass(layers, options, cause):
    with pytest.raises(DigitpadError, match=cause):
        from_arrays(layers, **options)

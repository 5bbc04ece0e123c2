import numpy as np
import pytest

from digitpad.data.augment import augment


@pytest.fixture(scope="module")
def pair(mnist_test):
    clean = mnist_test[:1000]
    return clean, augment(clean.pictures, np.random.default_rng(0))


def test_every_picture_changes_and_stays_the_same_digit(pair, best):
    clean, warped = pair
    assert (warped.min(), warped.max()) == (0, 255)
    assert abs(warped - clean.pictures).mean(axis=(1, 2)).min() > 1
    assert np.mean(best.logits(warped).argmax(axis=0) == clean.labels) > 0.97


def test_warping_does_not_blur(pair):
    def edge_strength(pictures):
        steps = np.diff(pictures.astype(float), axis=2)
        return np.square(steps).sum() / abs(steps).sum()

    clean, warped = pair
    assert edge_strength(warped) == pytest.approx(edge_strength(clean.pictures), rel=0.1)


def test_the_shipped_model_reads_grainy_strokes(mnist_test, best):
    clean = mnist_test[:500]
    grainy = clean.pictures * (np.random.default_rng(0).random(clean.pictures.shape) > 0.25)
    assert np.mean(best.logits(grainy).argmax(axis=0) == clean.labels) > 0.97


def test_no_ink_leaks_from_one_picture_into_the_next():
    pictures = np.zeros((200, 28, 28), np.uint8)
    pictures[::2] = 255
    assert not augment(pictures, np.random.default_rng(0))[1::2].any()

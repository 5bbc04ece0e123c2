import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from digitpad.nn.convolution import Convolution, MaxPool, both
from digitpad.nn.gradient_check import check_gradients


def naive_convolution(x, weights, bias, stride, padding):
    x = np.pad(x, [(0, 0), (padding, padding), (padding, padding), (0, 0)])
    size = weights.shape[-1]
    tops, lefts = (range(0, side - size + 1, stride) for side in x.shape[1:3])
    y = np.zeros((len(weights), len(tops), len(lefts), x.shape[-1]))
    for which, row, column, example in np.ndindex(y.shape):
        patch = x[:, tops[row] : tops[row] + size, lefts[column] : lefts[column] + size, example]
        y[which, row, column, example] = np.sum(patch * weights[which]) + bias[which]
    return y


@pytest.mark.parametrize("seed", range(40))
def test_convolution_matches_a_naive_loop(seed):
    rng = np.random.default_rng(seed)
    channels, filters, batch, stride = rng.integers(1, 4, 4).tolist()
    size = int(rng.integers(1, 6))
    x = rng.normal(size=(channels, *rng.integers(size, 11, 2), batch))
    weights, bias = rng.normal(size=(filters, channels, size, size)), rng.normal(size=filters)
    settings = weights, bias, stride, int(rng.integers(size))
    output = Convolution(*settings).forward(np.asfortranarray(x) if seed % 2 else x).output
    assert_allclose(output, naive_convolution(x, *settings), atol=1e-12, strict=True)


@pytest.mark.parametrize(("height", "width"), [(2, 2), (4, 6), (5, 5), (7, 4)])
def test_pooling_keeps_the_largest_of_each_whole_block(height, width):
    x = np.random.default_rng(0).normal(size=(2, height, width, 3))
    blocks = x[:, : height // 2 * 2, : width // 2 * 2].reshape(2, height // 2, 2, width // 2, 2, 3)
    assert_array_equal(MaxPool().forward(x).output, blocks.max(axis=(2, 4)))


def test_in_a_tie_one_pixel_gets_the_whole_gradient():
    step = MaxPool().forward(np.zeros((1, 2, 2, 1)))
    assert step.input_gradient(np.full((1, 1, 1, 1), 5.0)).ravel().tolist() == [5, 0, 0, 0]


@pytest.mark.parametrize(
    ("size", "stride", "padding", "dilation"),
    [
        ((1, 3), 1, (0, 2), 2),
        ((4, 3), 1, (0, 1), 1),
        ((3, 3), (2, 1), 1, 1),
        ((2, 2), (1, 2), 2, 3),
    ],
)
def test_oblong_and_dilated_patches(size, stride, padding, dilation):
    rng = np.random.default_rng(0)
    x, weights, bias = (rng.normal(size=shape) for shape in [(2, 5, 9, 2), (3, 2, *size), 3])
    layer = Convolution(weights, bias, stride, padding, dilation)
    (down, across), (top, left) = both(stride), both(padding)
    # The same as a square patch with zeros for the pixels that it skips.
    span = np.subtract(size, 1) * dilation + 1
    square = np.zeros((3, 2, max(span), max(span)))
    square[:, :, : span[0] : dilation, : span[1] : dilation] = weights
    below, beyond = max(span) - span + (top, left)
    padded = np.pad(x, [(0, 0), (top, below), (left, beyond), (0, 0)])
    expected = naive_convolution(padded, square, bias, 1, 0)[:, ::down, ::across]
    assert_allclose(layer.forward(x).output, expected, atol=1e-12)
    check_gradients(layer, x)

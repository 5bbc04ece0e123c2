import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from PIL import Image

from digitpad.errors import DigitpadError, TooLarge, UnsupportedImage
from digitpad.vision import image_files
from digitpad.vision.normalise import normalise, resize_only
from samples import encode
from tests.pictures import image, ink_of, painted, placed


def test_mnist_is_left_as_it_is(mnist_test):
    pictures = mnist_test.pictures[:2000]
    for source in (pictures, 255 - pictures, pictures / 255):
        same = [
            np.array_equal(normalise(a).picture, b) for a, b in zip(source, pictures, strict=True)
        ]
        assert np.mean(same) > 0.95


@given(
    st.sampled_from("0123456789"),
    st.integers(50, 250),
    st.floats(0.03, 0.1),
    st.integers(0, 40),
    st.booleans(),
)
def test_size_place_pen_and_polarity_do_not_matter(digit, height, pen, offset, light):
    usual = normalise(image(painted(placed(ink_of(digit))))).picture
    page = painted(placed(ink_of(digit, height, pen), (330, 330), (offset, 2 * offset)))
    other = normalise(image(255 - page if light else page)).picture
    shifted = [np.roll(other, (y, x), (0, 1)) for y in (-1, 0, 1) for x in (-1, 0, 1)]
    assert max(np.corrcoef(usual.ravel(), each.ravel())[0, 1] for each in shifted) > 0.85


@given(arrays(np.uint8, array_shapes(min_dims=2, max_dims=2, max_side=90)), st.integers(1, 5))
def test_any_array_is_blank_or_fits_mnist(pixels, zoom):
    digit = normalise(np.kron(pixels, np.ones((zoom, zoom), np.uint8)))
    if digit is not None:
        rows, columns = np.nonzero(digit.picture)
        assert digit.picture.shape == (28, 28)
        assert max(np.ptp(rows), np.ptp(columns)) < 20


@given(st.sampled_from(["PNG", "JPEG", "GIF", "BMP", "WEBP"]), st.floats(0, 0.9))
def test_a_file_cut_short_is_refused(kind, share):
    data = encode(image(painted(placed(ink_of("8")))), kind)
    with pytest.raises(DigitpadError):
        normalise(data[: int(share * len(data))])


def test_resize_only_keeps_the_place():
    picture = resize_only(image(painted(placed(ink_of("8"), at=(5, 5))))).picture
    assert picture[:14, :14].max() > 100
    assert picture[14:, 14:].max() < 10


@pytest.mark.parametrize(
    "pixels", [[1] * 783, [[1, 2], [3]], ["1"] * 784, [256] * 784, [-1] * 784, [np.nan] * 784, []]
)
def test_bad_numbers_are_refused(pixels):
    with pytest.raises(DigitpadError, match="pixels"):
        normalise(pixels)


def test_huge_picture_is_refused():
    with pytest.raises(TooLarge, match="megapixels"):
        normalise(encode(Image.new("1", (9000, 9000))))


def test_other_formats_are_refused():
    with pytest.raises(UnsupportedImage):
        normalise(encode(Image.new("L", (9, 9)), "PPM"))


def test_heic_without_its_decoder_says_how_to_install_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "pillow_heif", None)
    monkeypatch.setattr(image_files, "heic_format", image_files.heic_format.__wrapped__)
    with pytest.raises(UnsupportedImage, match="pip install pillow-heif"):
        normalise(b"\0\0\0\x18ftypheic" + bytes(40))

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from PIL import Image

import digitpad
from samples import encode
from tests.pictures import image, ink_of, noisy, painted, placed, ruled, shaded, tilted


def written(text, **options):
    return np.pad(ink_of(text, 60, **options), 40)


def read(best, ink, **options):
    return digitpad.read(image(painted(ink)), best, **options)


@pytest.mark.parametrize(
    "text", ["7", "10", "111", "0123456789", "12.5", "7.1", "-40", "-7", "3,14", "1.000,25"]
)
@pytest.mark.parametrize("pen", [0.03, 0.1])
def test_numbers_and_their_punctuation(best, text, pen):
    reading = read(best, written(text, pen=pen))
    assert (reading.text, reading.status) == (text, "ok")


@given(st.text("0123456789", min_size=1, max_size=8), st.floats(-4, 4), st.floats(0, 0.25))
def test_tilt_and_slant(best, text, tilt, slant):
    ink = written(text)
    ink = cv2.warpAffine(ink, np.array([[1, -slant, 20], [0, 1, 0]]), ink.shape[::-1])
    reading = read(best, tilted(ink, tilt))
    assert reading.text == text
    assert [digit.box[0] for digit in reading.digits] == sorted(
        digit.box[0] for digit in reading.digits
    )


@given(
    arrays(np.uint8, array_shapes(min_dims=2, max_dims=2, max_side=40)),
    st.integers(1, 6),
    st.none() | st.integers(1, 9),
)
def test_any_picture_gives_a_consistent_reading(best, pixels, zoom, length):
    reading = digitpad.read(np.kron(pixels, np.ones((zoom, zoom), np.uint8)), best, length)
    assert len("".join(reading.text.split())) == len(reading.digits) + len(reading.marks)
    assert (reading.status == "blank") == (reading.text == "")
    assert [field.text for field in reading.fields] == reading.text.split()
    for part in [*reading.digits, *reading.marks, *reading.fields]:
        assert 0 <= getattr(part, "confidence", 0) <= 1
        x, y, width, height = part.box
        assert 0 <= x < x + width <= reading.width
        assert 0 <= y < y + height <= reading.height


@pytest.mark.parametrize("text", ["20", "58", "36", "200"])
def test_touching_digits(best, text):
    assert read(best, written(text, gap=0.1)).text == text


def test_broken_pencil(best):
    ink = written("2580")
    ink[68:71] = 0
    assert read(best, ink).text == "2580"


def test_a_pale_digit_is_not_dropped(best):
    ink = written("2580", pitch=9)
    ink[:, 95:150] *= 0.3
    assert read(best, ink).text == "2580"


def test_another_mark_is_a_question_mark(best):
    reading = read(best, written("12X5"))
    assert (reading.text, reading.status) == ("12?5", "unsure")
    assert read(best, written("X")).status == "not_a_digit"


def test_blank(best):
    reading = read(best, np.zeros((90, 400)))
    assert (reading.status, reading.text, reading.digits) == ("blank", "", [])


def test_length(best):
    assert read(best, written("2024"), length=4).status == "ok"
    for length in (3, 5):
        reading = read(best, written("2024"), length=length)
        assert (reading.text, reading.status) == ("2024", "unsure")


def boxes(count, style):
    lines = np.zeros((180, 80 * count + 80))
    for x in range(40, 40 + 80 * count, 80):
        cv2.rectangle(lines, (x, 40), (x + (70 if style == "apart" else 80), 140), 1, 2)
    if style == "comb":
        lines[:110] = 0
    return lines


@pytest.mark.parametrize("style", ["joined", "apart", "comb"])
@pytest.mark.parametrize("tilt", [0, 1.5])
@pytest.mark.parametrize(
    ("text", "expected"), [("41170", "41170"), ("25 81", "25?81"), ("307", "307")]
)
def test_boxes(best, style, tilt, text, expected):
    lines = boxes(5, style)
    ink = placed(ink_of(text, 60, pitch=12), lines.shape, (66, 58))
    reading = read(best, tilted(np.maximum(lines, ink), tilt))
    assert reading.text == expected
    assert (reading.status == "ok") == ("?" not in expected)


@pytest.mark.parametrize("squared", [False, True])
def test_lines_on_a_shaded_ruled_page(best, squared):
    texts = ["90210", "3.75", "8641"]
    ink = sum(
        placed(ink_of(t, 60), (500, 700), (82 + 120 * i, 90 + 30 * i)) for i, t in enumerate(texts)
    )
    paper = painted(ruled(ink.shape, 40, squared, tilt=2), (140, 160, 210))
    photo = noisy(shaded(np.minimum(paper, painted(tilted(ink, 2)))), 3)
    assert digitpad.read(encode(image(photo), "JPEG"), best).text == "\n".join(texts)


def test_boxes_are_in_pixels_of_the_upright_original(best):
    ink = placed(ink_of("42", 600), (3000, 4200), (1000, 2000))
    exif = Image.Exif()
    exif[0x0112] = 6
    turned = Image.fromarray((255 - 255 * ink).astype(np.uint8)).rotate(90, expand=True)
    reading = digitpad.read(encode(turned, "JPEG", exif=exif), best)
    assert (reading.text, reading.width, reading.height) == ("42", 4200, 3000)
    assert reading.digits[0].box[:2] == pytest.approx((2000, 1000), abs=12)

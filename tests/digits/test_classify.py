import numpy as np
import pytest

import digitpad
from samples import encode
from tests.pictures import image, ink_of, painted, placed

SEVEN = image(painted(placed(ink_of("7"))))


def test_arrays_images_bytes_and_paths_agree(best, tmp_path):
    SEVEN.save(path := tmp_path / "seven.png")
    first, *others = best.classify_many([SEVEN, np.asarray(SEVEN), encode(SEVEN), path, str(path)])
    assert (first.status, first.digit, first.model) == ("ok", 7, "best")
    assert sum(first.probabilities) == pytest.approx(1)
    for other in others:
        assert other.probabilities == pytest.approx(first.probabilities, abs=1e-6)


def test_a_letter_is_not_a_digit(best):
    answer = best.classify(image(painted(placed(ink_of("X")))))
    assert (answer.status, answer.digit) == ("not_a_digit", None)
    assert sum(answer.probabilities) == pytest.approx(1)


@pytest.mark.parametrize("model", ["best", "quick", "shallow"])
@pytest.mark.parametrize("text", ["10", "11", "71", "2024", "1.5"])
def test_several_digits_are_never_ok(model, text):
    picture = image(painted(np.pad(ink_of(text), 30)))
    assert digitpad.load(model).classify(picture).status in ("not_a_digit", "unsure")


def test_missing_file(best, tmp_path):
    with pytest.raises(digitpad.DigitpadError, match="No such file"):
        best.classify(tmp_path / "absent.png")


@pytest.mark.parametrize("gap", [0.9, 2.5])
@pytest.mark.parametrize("text", ["10", "91", "01", "61"])
def test_a_one_close_beside_a_digit_is_not_overlooked(best, text, gap):
    picture = image(painted(np.pad(ink_of(text, gap=gap), 30)))
    assert best.classify(picture).status == "not_a_digit"


def test_a_stray_dot_does_not_spoil_a_small_digit(best):
    pages = [placed(ink_of(str(digit), height=30), at=(100, 100)) for digit in range(10)]
    for page in pages:
        page[200:204, 220:224] = 1
    answers = best.classify_many(image(painted(page)) for page in pages)
    assert [answer.digit for answer in answers] == list(range(10))

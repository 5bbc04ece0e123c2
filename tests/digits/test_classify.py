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

from random import Random

import numpy as np
import pytest

from digitpad.data import mnist as mnist_files
from digitpad.data.lines.generate import generate_line
from digitpad.data.lines.glyphs import gather_glyphs, thinned
from digitpad.errors import DigitpadError
from digitpad.models.line_output import ALPHABET
from digitpad.vision.strips import HEIGHT


@pytest.fixture(scope="module")
def glyphs(mnist):
    return gather_glyphs([mnist_files.load(mnist, "train")[:200]], None, np.random.default_rng(0))


def test_lines_fit_their_width_and_use_the_whole_alphabet(glyphs):
    chance, texts = Random(0), []
    for width in (48, 96, 224) * 200:
        line = generate_line(glyphs, width, chance)
        assert line.strip.dtype == np.float32
        assert len(line.strip) == HEIGHT
        assert 0 < line.strip.shape[1] <= width
        assert np.isfinite(line.strip).all()
        assert line.boxes.shape == (len(line.text), 4)
        texts.append(line.text)
    assert set("".join(texts)) == set(ALPHABET)
    assert {"", "?"} <= set(texts)


def test_a_seed_gives_the_same_line(glyphs):
    first, second = (generate_line(glyphs, 128, Random(7)) for _ in range(2))
    assert first.text == second.text
    assert np.array_equal(first.strip, second.strip)


def test_thinning_leaves_a_ring_whole_and_one_pixel_wide():
    radius = np.hypot(*(np.mgrid[:41, :41] - 20))
    skeleton = thinned(((radius > 8) & (radius < 16)).astype(np.uint8)) > 0
    assert radius[skeleton] == pytest.approx(12, abs=1.6)
    assert 60 < skeleton.sum() < 110


def test_bad_fonts_are_named(tmp_path):
    with pytest.raises(DigitpadError, match="no fonts"):
        gather_glyphs([], tmp_path, np.random.default_rng(0))
    (tmp_path / "hand.ttf").write_text("no font")
    with pytest.raises(DigitpadError, match=r"hand\.ttf is not a font"):
        gather_glyphs([], tmp_path, np.random.default_rng(0))

"""What the paper adds to a picture is no digit, and does not spoil one."""

import cv2
import numpy as np
import pytest

from samples import encode
from tests.pictures import image, ink_of, noisy, painted, placed, ruled, tilted

CELL = (36, 64)
BORDERS = {
    "right": [np.s_[:, 58:59]],
    "part of the left": [np.s_[:24, 3:4]],
    "corner": [np.s_[8:33, 59:60], np.s_[32:33, 35:60]],
    "above and below": [np.s_[1:2, :40], np.s_[33:34, 15:50]],
    "all round": [np.s_[:, [2, 60]], np.s_[[2, 33], :]],
}


def photo(ink, blur=0.6, colour=(60, 60, 80)):
    page = painted(cv2.GaussianBlur(ink, (0, 0), blur), colour, (200, 200, 195))
    light = np.linspace(0.9, 1, ink.shape[1])[:, None]
    return encode(image(noisy(page * light, 1.5)), "JPEG", quality=85)


def cell(border, text="", at=(8, 16)):
    ink = placed(ink_of(text, height=18, pen=0.08), CELL, at) if text else np.zeros(CELL)
    for region in BORDERS.get(border, []):
        ink[region] = 0.9
    return photo(ink)


@pytest.mark.parametrize("border", BORDERS)
def test_a_digit_is_read_past_bits_of_its_cell(best, border):
    answers = best.classify_many(cell(border, str(digit)) for digit in range(10))
    assert [answer.digit for answer in answers] == list(range(10))


@pytest.mark.parametrize("border", BORDERS)
def test_an_empty_cell_is_blank(best, border):
    assert best.classify(cell(border)).status == "blank"


@pytest.mark.parametrize("left", [22, 38])
def test_a_one_near_the_edge_is_not_taken_for_a_border(best, left):
    ink = placed(ink_of("5", height=18, pen=0.08), CELL, (8, left))
    ink[8:28, 56:58] = 1
    assert best.classify(photo(ink)).status == "not_a_digit"


def test_a_lone_one_near_the_edge_is_read(best):
    ink = np.zeros(CELL)
    ink[8:28, 56:58] = 1
    assert best.classify(photo(ink)).digit == 1


def test_a_border_is_dropped_from_a_clean_scan(best):
    ink = placed(ink_of("4", height=50), (100, 160), (25, 30))
    ink[:80, 150:153] = 1
    assert best.classify(image(painted(ink))).digit == 4


def fold(shape, degrees):
    ink = np.zeros((shape[0] + 100, shape[1]))
    ink[:, shape[1] // 2 :][:, :3] = 1
    return tilted(ink, degrees)[50:-50]


def grain(shape):
    bumps = cv2.GaussianBlur(np.random.default_rng(0).normal(size=shape), (0, 0), 1.5)
    return (bumps / bumps.std() - 1.5).clip(0, 1.5) / 1.5


EMPTY_PAPER = {
    "folded": lambda: fold((800, 600), 1),
    "folded askew": lambda: fold((400, 600), 12),
    "a strip between two rules": lambda: ruled((454, 122), 170, width=5, tilt=2).T.copy(),
    "a few squares": lambda: ruled((120, 150), 70, squared=True, tilt=3),
    "rough": lambda: 0.6 * grain((300, 500)),
}


@pytest.mark.parametrize("paper", EMPTY_PAPER)
def test_empty_paper_is_blank(best, paper):
    assert best.classify(photo(EMPTY_PAPER[paper](), colour=(160,) * 3)).status == "blank"


@pytest.mark.parametrize("digit", [1, 3, 7])
def test_a_digit_beside_a_fold_is_read(best, digit):
    ink = np.maximum(0.3 * fold((400, 600), 2), placed(ink_of(str(digit)), (400, 600), (150, 150)))
    assert best.classify(photo(ink)).digit == digit

import time

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from digitpad.vision.morphology import closing, closing_beyond_edges, opening
from digitpad.vision.normalise import normalise


@given(st.integers(1, 200), st.integers(1, 200), st.integers(0, 300))
def test_closing_equals_opencvs(height, width, side):
    coarse = np.random.default_rng(side).integers(0, 256, (4, 4), np.uint8)
    grey = cv2.resize(coarse, (width, height))
    kernel = np.ones((side | 1, side | 1), np.uint8)
    assert np.array_equal(closing(grey, side), cv2.morphologyEx(grey, cv2.MORPH_CLOSE, kernel))
    edge = side // 2 + 1
    extended = cv2.morphologyEx(np.pad(grey, edge, "edge"), cv2.MORPH_CLOSE, kernel)
    assert np.array_equal(closing_beyond_edges(grey, side), extended[edge:-edge, edge:-edge])


@given(st.integers(1, 200), st.integers(1, 200), st.integers(1, 300), st.integers(1, 300))
def test_opening_equals_opencvs(height, width, rows, columns):
    ink = cv2.resize(
        np.random.default_rng(rows).integers(0, 256, (6, 6), np.uint8), (width, height)
    )
    for size in [(rows, 1), (1, columns), (rows, columns)]:
        expected = cv2.morphologyEx(ink, cv2.MORPH_OPEN, np.ones(size, np.uint8))
        assert np.array_equal(opening(ink, *size), expected)


@pytest.mark.parametrize("shape", [(30_000, 2), (2, 30_000), (30_000, 2, 3), (2, 30_000, 3)])
def test_a_long_thin_picture_takes_little_work(shape):
    noise = np.random.default_rng(0).integers(0, 256, shape, np.uint8)
    start = time.thread_time()
    normalise(noise)
    assert time.thread_time() - start < 2  # ten times the need; a square kernel takes far more

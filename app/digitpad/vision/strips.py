"""A strip is what the line network sees: one line of writing, 32 pixels high, as ink on zero.

Nothing is thresholded or erased. Rules, boxes and the paper's pattern are all still there.
"""

import math
from typing import NamedTuple

import cv2
import numpy as np

from digitpad.vision.decode import Pixels
from digitpad.vision.paper import quantile

HEIGHT = 32
SMALL_FIELD = 3 * HEIGHT  # pixels: a picture no taller is one field, which a strip can show whole
STRETCH = 1.25  # widening gives narrow digits columns of their own
FINE_PEN = 0.85  # ink that shrinking pales to this share of its darkness is under a pixel wide
MARGIN = 8  # pixels; no strip is narrower
WIDEST_STROKE = np.ones((21, 21), np.uint8)  # a blurred bold 8 is one blob, nearly this wide
FAINTEST_INK = 0.09  # of the paper's brightness. Paler marks stay pale, as show-through should.


def as_strip(grey: Pixels) -> Pixels:
    """Dark ink on paper, `HEIGHT` high, as float32: 0 for paper, about 1 for the darkest ink."""
    paper = cv2.blur(cv2.morphologyEx(grey, cv2.MORPH_CLOSE, WIDEST_STROKE), (3, 3))
    darkness: Pixels = cv2.subtract(paper, grey, dtype=cv2.CV_32F)
    # A shadow dims ink and paper alike, so divide it out; but not the dark of a desk.
    darkness /= np.maximum(paper, paper.max() // 2 + 1)
    ranked = np.sort(darkness[::2].ravel())
    usual, darkest = ranked[len(ranked) // 3], ranked[-min(8, len(ranked))]
    strip: Pixels = (darkness - usual) / max(darkest - usual, np.float32(FAINTEST_INK))
    return strip.clip(-0.5, 1.5)


class Band(NamedTuple):
    """The part of a picture that becomes a strip."""

    left: float
    right: float
    middle: float  # y, halfway along
    height: float
    slope: float = 0  # down, for each pixel across
    stretch: float = STRETCH

    @property
    def to_picture(self) -> Pixels:
        """(2, 3): from the strip's x, y and 1 to the picture's x and y."""
        down = self.height / HEIGHT
        across = down / self.stretch
        top = self.middle - self.height / 2 - self.slope * (self.right - self.left) / 2
        return np.array([[across, 0, self.left], [self.slope * across, down, top]])

    @property
    def strip_width(self) -> int:
        return max(MARGIN, round((self.right - self.left) * self.stretch * HEIGHT / self.height))


def cut_strip(grey: Pixels, band: Band) -> Pixels:
    """Beyond the picture's edges there is plain paper."""
    reach = (band.height + abs(band.slope) * (band.right - band.left)) / 2
    left, top = (
        min(max(math.floor(start) - 1, 0), side - 1)
        for start, side in zip((band.left, band.middle - reach), grey.shape[::-1], strict=True)
    )
    right, bottom = math.ceil(band.right) + 1, math.ceil(band.middle + reach) + 1
    part = grey[top : max(bottom, top + 1), left : max(right, left + 1)]
    to_part = band.to_picture - np.array([[0, 0, left], [0, 0, top]])
    if (shrink := band.height / HEIGHT) > 1.2:  # average first, or thin strokes would be skipped
        size = np.ceil(np.divide(part.shape[::-1], [shrink / band.stretch, shrink])).astype(int)
        to_part *= (size / part.shape[::-1])[:, None]
        part = shrunk_boldly(part, size.tolist(), shrink)
    to_part[:, 2] += to_part[:, :2].sum(axis=1) / 2 - 0.5  # OpenCV counts from a pixel's centre
    flags = cv2.WARP_INVERSE_MAP | cv2.INTER_CUBIC
    paper = [quantile(part, 0.5)]
    return as_strip(
        cv2.warpAffine(part, to_part, (band.strip_width, HEIGHT), None, flags, borderValue=paper)
    )


def shrunk_boldly(grey: Pixels, size: list[int], shrink: float) -> Pixels:
    """A fine pen is made bolder first, or its decimal points would fade to nothing."""
    small = cv2.resize(grey, size, interpolation=cv2.INTER_AREA)
    paper = quantile(small, 0.5)
    if paper - int(small.min()) > FINE_PEN * (paper - int(grey.min())):
        return small
    nib = np.ones((round(shrink) + 1,) * 2, np.uint8)
    return cv2.resize(cv2.erode(grey, nib), size, interpolation=cv2.INTER_AREA)

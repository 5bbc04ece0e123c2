"""Drawing pen strokes as ink."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import ArrayLike

from digitpad.errors import DigitpadError, TooLarge
from digitpad.vision.decode import Pixels

type Strokes = Sequence[Pixels]  # each is (points, 2): x, then y downwards

MAX_STROKES = 5_000
MAX_POINTS = 100_000
MAX_LENGTH = 1_000  # of all the lines, in sides of the drawing. A full page of numbers has 100.
FARTHEST = 1e15  # whole numbers are exact up to here
NOT_STROKES = "`strokes` must be a list of strokes, each a list of [x, y] points"

# In pixels, as the page draws for the line reader.
DIGIT_HEIGHT = 56
PEN = 0.06 * DIGIT_HEIGHT
MARGIN = 16
LONGEST_SIDE = 900


def draw(strokes: Strokes, size: float, pen: float, margin: int = 2) -> Pixels:
    """Light ink on black, scaled so that the longer side is `size`, with a round `pen`."""
    points = np.concatenate(strokes)
    corner, extent = points.min(axis=0), np.ptp(points, axis=0)
    scale = size / max(extent.max(), 1e-6)
    offset = pen / 2 + margin
    width, height = np.ceil(extent * scale + 2 * offset).astype(int)
    fine = 4 if pen < 8 else 2  # OpenCV's pens are whole pixels wide, so draw large and shrink
    canvas = np.zeros((height * fine, width * fine), np.uint8)
    paths = [((stroke - corner) * scale + offset) * fine for stroke in strokes]
    paths = [np.concatenate([path, path[-1:]]).round().astype(np.int32) for path in paths]
    cv2.polylines(canvas, paths, False, [255], max(1, round(pen * fine) - 1))
    return cv2.resize(canvas, (width, height), interpolation=cv2.INTER_AREA)


@dataclass(frozen=True)
class Sketch:
    """A user's strokes, and the size that suits both networks. Drawing waits until it is wanted."""

    strokes: Strokes  # from 0 to 1 along the longer side
    size: float  # of that side, in pixels
    origin: tuple[float, float]  # the picture's corner, in the user's units
    unit: float  # a pixel, in the user's units

    @classmethod
    def of(cls, strokes: Iterable[ArrayLike]) -> Sketch:
        if not (lines := checked(strokes)):
            return cls([], 0, (0, 0), 1)
        points = np.concatenate(lines)
        corner, extent = points.min(axis=0), float(np.ptp(points, axis=0).max())
        lines = [(line - corner) / (extent or 1) for line in lines]
        if sum(np.hypot(*np.diff(line, axis=0).T).sum() for line in lines) > MAX_LENGTH:
            raise TooLarge(f"a drawing's lines may be {MAX_LENGTH:,} times as long as its side")
        size = DIGIT_HEIGHT / max(digit_height(lines), DIGIT_HEIGHT / LONGEST_SIDE)
        unit = extent / size or 1
        left, top = (corner - (PEN / 2 + MARGIN) * unit).tolist()
        return cls(lines, size, (left, top), unit)

    def picture(self) -> Pixels:
        if not self.strokes:
            return np.zeros((2 * MARGIN, 2 * MARGIN), np.uint8)
        return draw(self.strokes, self.size, PEN, MARGIN)


def from_strokes(strokes: Iterable[ArrayLike]) -> Pixels:
    """A picture of `[[[x, y], ...], ...]`: pen strokes in any unit, with y downwards."""
    return Sketch.of(strokes).picture()


def checked(strokes: Iterable[ArrayLike]) -> list[Pixels]:
    """The strokes that have any points, as arrays."""
    try:
        lines = [line for stroke in strokes if (line := np.asarray(stroke, float)).size]
    except TypeError, ValueError, OverflowError:
        raise DigitpadError(NOT_STROKES) from None
    if any(line.ndim != 2 or line.shape[1] != 2 for line in lines):
        raise DigitpadError(NOT_STROKES)
    if len(lines) > MAX_STROKES or sum(map(len, lines)) > MAX_POINTS:
        raise TooLarge(f"a drawing may have {MAX_STROKES:,} strokes and {MAX_POINTS:,} points")
    if lines and not abs(np.concatenate(lines)).max() <= FARTHEST:  # NaN fails too
        raise DigitpadError(f"the points of `strokes` must be within {FARTHEST:g} of zero")
    return lines


def digit_height(strokes: Strokes) -> float:
    """The middle height among the tall strokes, which leaves out points, bars and caps."""
    heights = sorted(float(np.ptp(stroke[:, 1])) for stroke in strokes)
    usual = heights[3 * len(heights) // 4]  # not the tallest, which may be a table's line
    tall = [height for height in heights if height >= usual / 2]
    return tall[len(tall) // 2]

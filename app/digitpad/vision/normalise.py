"""The one normaliser: any picture of a digit becomes what MNIST would have made of it.

That is light ink on black, fitted into 20x20, with its centre of mass in the middle of 28x28.
"""

from typing import NamedTuple

import cv2
import numpy as np

from digitpad.vision.decode import Pixels, Source, decode
from digitpad.vision.documents import select_page
from digitpad.vision.ink import find_ink
from digitpad.vision.marks import Mark, around, merge
from digitpad.vision.paper import quantile, to_grey

SIDE = 28
FIT = 20
PEN = 1.9  # thinner strokes are widened to this many of the 20 pixels
GLANCE = 150_000  # pixels that are enough to find a digit of ordinary size
CLOSE_LOOK = 3_000_000


class Digit(NamedTuple):
    picture: Pixels  # 28x28, 0 to 255
    several: bool = False  # the ink looks like more than one character


def normalise(source: Source) -> Digit | None:
    """The digit in `source`, or None if there is no ink."""
    source = select_page(source)  # a pipe can be read only once
    for enough in (GLANCE, CLOSE_LOOK):
        picture = decode(source, enough)
        marks = belonging_together(find_ink(picture.pixels))
        whole = merge(marks) if marks else None
        if not picture.was_shrunk or (whole and whole.box.size >= 40):
            break
    return Digit(to_mnist_form(whole), looks_like_several(marks)) if whole else None


def resize_only(source: Source) -> Digit | None:
    """The whole picture as 28x28 with light ink, to show what normalising is for."""
    small = cv2.resize(
        to_grey(decode(source, GLANCE).pixels), (SIDE, SIDE), interpolation=cv2.INTER_AREA
    )
    if small.min() == small.max():
        return None
    return Digit(255 - small if quantile(small, 0.5) > small.mean() else small)


def belonging_together(marks: list[Mark]) -> list[Mark]:
    """The largest mark and all that may be writing beside it, without the stray specks."""
    if len(marks) < 2:
        return marks
    rest = sorted(marks, key=lambda mark: mark.area * mark.box.size, reverse=True)
    main = rest.pop(0)
    kept = [main]

    def belongs(mark: Mark) -> bool:
        size = max(main.box.size, whole.height)
        gap = whole.gap(mark.box)
        if mark.box.size > 0.4 * main.box.size and mark.area > 0.12 * main.area:
            return True
        if mark.box.size > 2.5 * main.pen and mark.area > 0.04 * main.area:
            return gap < 0.3 * size
        return min(mark.box.gap(other.box) for other in kept[:20]) < 0.04 * size and is_near(mark)

    def is_near(speck: Mark) -> bool:
        reach = int(0.06 * main.box.size + main.pen)
        x, y, width, height = speck.box
        for other in kept[:20]:
            left, top = x - other.box.x - reach, y - other.box.y - reach
            rows = slice(max(top, 0), max(top + height + 2 * reach, 0))
            if other.ink[rows, max(left, 0) : max(left + width + 2 * reach, 0)].any():
                return True
        return False

    for _ in range(6):  # a broken pencil line is gathered piece by piece
        whole = around([mark.box for mark in kept])
        joining = {mark for mark in rest if belongs(mark)}
        if not joining:
            break
        kept += [mark for mark in rest if mark in joining]
        rest = [mark for mark in rest if mark not in joining]
    return kept


def looks_like_several(marks: list[Mark]) -> bool:
    """Whether two marks of a character's size stand side by side, or well apart."""
    first = marks[0].box
    for mark in marks[1:]:
        box = mark.box
        shorter, taller = sorted([first.height, box.height])
        beside = first.shared_columns(box) < 0.25 * min(first.width, box.width)
        if shorter > 0.7 * taller and beside and first.shared_rows(box) > 0.6 * shorter:
            return True
        if shorter > 0.45 * taller and first.gap(box) > 0.3 * taller:
            return True
    return False


def to_mnist_form(mark: Mark) -> Pixels:
    """Scale and centre one mark. One that is already in MNIST's form comes back as it was."""
    ink = with_even_pen(mark) if mark.box.size > 30 else mark.ink
    height, width = ink.shape
    if not FIT - 1 <= max(height, width) <= FIT:
        scale = FIT / max(height, width)
        height, width = max(1, round(height * scale)), max(1, round(width * scale))
        ink = cv2.resize(
            ink, (width, height), interpolation=cv2.INTER_AREA if scale < 1 else cv2.INTER_LINEAR
        )
        ink = cv2.convertScaleAbs(ink, alpha=255 / max(int(ink.max()), 1))
    moments = cv2.moments(ink)
    mass = moments["m00"] or 1
    x = min(max(round(SIDE / 2 - moments["m10"] / mass), 0), SIDE - width)
    y = min(max(round(SIDE / 2 - moments["m01"] / mass), 0), SIDE - height)
    picture = np.zeros((SIDE, SIDE), np.uint8)
    picture[y : y + height, x : x + width] = ink
    return picture


def with_even_pen(mark: Mark) -> Pixels:
    """Widen thin strokes, so that a large digit and a small one look alike at 20x20."""
    ink, pen = mark.ink, mark.pen
    if (factor := mark.box.size // (3 * FIT)) > 1:  # widening is far cheaper on fewer pixels
        pen /= factor
        ink = cv2.copyMakeBorder(
            ink, 0, -ink.shape[0] % factor, 0, -ink.shape[1] % factor, cv2.BORDER_CONSTANT
        )
        ink = cv2.resize(ink, None, fx=1 / factor, fy=1 / factor, interpolation=cv2.INTER_AREA)
        if pen < 1.5:  # a hairline has turned into a paler line, a pixel or two wide
            ink, pen = cv2.convertScaleAbs(ink, alpha=1.5 / max(pen, 0.05)), 1.5
    extra = round((PEN * max(ink.shape) - FIT * pen) / (FIT - PEN))
    if extra < 1:
        return ink
    offsets = np.arange(extra + 1) - extra / 2
    nib = (offsets**2 + offsets[:, None] ** 2 <= (extra / 2 + 0.4) ** 2).view(np.uint8)
    ink = cv2.copyMakeBorder(ink, 0, extra, 0, extra, cv2.BORDER_CONSTANT)
    return cv2.dilate(ink, nib, anchor=(extra, extra))

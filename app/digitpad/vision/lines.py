"""Finding the lines of writing on a page.

This stage only says where to look, and it errs towards looking. The network then sees the grey
picture itself, and what is no writing comes back blank.
"""

import math
from typing import NamedTuple

import cv2
import numpy as np

from digitpad.errors import TooLarge
from digitpad.vision.blots import (
    LEAST_HEIGHT,
    PALEST,
    RULE,
    Blot,
    find_blots,
    weight_of,
)
from digitpad.vision.decode import Pixels
from digitpad.vision.marks import Box, around, edges_of, overlaps
from digitpad.vision.morphology import closing
from digitpad.vision.paper import FAINTEST, quantile, square, survey, to_grey

WORKING_PIXELS = 1_500_000  # an A4 page at this size has digits some 20 pixels high
CELL_SIDE = 56  # working pixels, at least: writing an eighth of a cell high is still found
DESK = 0.42  # of the paper's brightness: where it falls to this, the sheet ends or a shadow starts
UNLIT = 0.2  # too dark for writing to show
STEEPEST = 20  # degrees of tilt
TALL = 1.8  # times the writing's height
MANY = 8  # blots, which are enough to tell what height is usual
SMALLEST_CLEAR = 16  # working pixels of height: smaller writing runs together
MAX_LINES = 1_000
FIELD_GAP = 5  # times the writing's height: across such a gap, numbers need not share a line


class Page(NamedTuple):
    grey: Pixels  # with dark ink, turned so that the lines run level
    to_picture: Pixels  # (2, 3): from the x, y and 1 of `grey` to the picture's x and y
    lines: list[list[Blot]]  # a wide gap ends a line too


def dark_on_light(pixels: Pixels) -> tuple[Pixels, int]:
    """The picture in grey with dark ink, and a width that no stroke reaches."""
    grey = to_grey(pixels)
    ink_is_dark, reach = survey(grey)
    return grey if ink_is_dark else cv2.bitwise_not(grey), reach


def find_lines(grey: Pixels, reach: int) -> Page:
    if min(grey.shape) < LEAST_HEIGHT:
        return Page(grey, np.eye(2, 3), [])
    shrink = max(1, min(math.ceil(math.sqrt(grey.size / WORKING_PIXELS)), min(grey.shape) // 64))
    page = lines_at_scale(grey, reach, shrink)
    blots = [blot for line in page.lines for blot in line if blot.handmade]
    if shrink > 1 and len(blots) > MANY and usual_height(blots) < SMALLEST_CLEAR * shrink:
        return lines_at_scale(grey, reach, shrink // 2)
    return page


def find_lines_in_cell(grey: Pixels, reach: int) -> Page:
    """A table's cell is level already, and holds a few lines at most."""
    return lines_at_scale(grey, reach, max(1, min(grey.shape) // CELL_SIDE), is_level=True)


def lines_at_scale(grey: Pixels, reach: int, shrink: int, is_level: bool = False) -> Page:
    ink = ink_of(shrunk(grey, shrink), reach // shrink)
    to_picture = np.eye(2, 3)
    if not is_level and (tilt := tilt_of(ink)):
        ink, _ = levelled(ink, tilt, cv2.BORDER_CONSTANT)
        grey, to_picture = levelled(grey, tilt, cv2.BORDER_REPLICATE)

    blots = [b._replace(box=Box(*(shrink * side for side in b.box))) for b in find_blots(ink)]
    return Page(grey, to_picture, in_lines(blots, shrink * LEAST_HEIGHT))


def shrunk(grey: Pixels, factor: int) -> Pixels:
    if factor == 1:
        return grey
    return cv2.resize(grey, None, fx=1 / factor, fy=1 / factor, interpolation=cv2.INTER_AREA)


def ink_of(grey: Pixels, reach: int) -> Pixels:
    """How much darker than the paper each pixel is, beyond the paper's grain. The desk has none."""
    smooth = cv2.GaussianBlur(grey, (3, 3), 0)
    paper = closing(smooth, min(max(reach, 9), 151))
    lit = max(quantile(paper, 0.9), 1)
    ink = cv2.divide(cv2.subtract(paper, smooth), np.maximum(paper, lit // 2 + 1), scale=255)
    darkest, lightest = cv2.erode(paper, square(7)), cv2.dilate(paper, square(7))
    on_desk = (darkest < UNLIT * lit) | ((darkest < DESK * lit) & (lightest > DESK * lit))
    ink[on_desk] = 0
    grain = 2 * quantile(ink[~on_desk][::7, None], 0.5) if not on_desk.all() else 0
    return cv2.subtract(ink, np.full_like(ink, min(grain, ink.max() // 3)))


def tilt_of(ink: Pixels) -> float:
    """The angle, in degrees, along which the ink falls most sharply into rows; else 0."""
    step = 1 + int(math.sqrt(ink.size) // 400)
    inked = shrunk(ink, min(step, *ink.shape)) > max(FAINTEST, PALEST * ink.max())
    count, width = np.count_nonzero(inked), cv2.boundingRect(inked.view(np.uint8))[2]
    if count < 50 or width <= 100:  # a few digits have no direction to speak of
        return 0
    x, y = cv2.findNonZero(inked.view(np.uint8)).reshape(-1, 2)[:: 1 + count // 5000].T.astype("f")

    # A long thin picture cannot hold much tilt, and would grow vast if it were turned.
    steepest = min(STEEPEST, int(math.degrees(min(ink.shape) / max(ink.shape))))

    def sharpness(degrees: float) -> float:
        rows = y * math.cos(math.radians(degrees)) - x * math.sin(math.radians(degrees))
        counts = np.convolve(np.bincount((rows - rows.min()).astype(int)), [1, 2, 1])
        return float(counts @ counts)

    rough = max(range(-steepest, steepest + 1), key=sharpness)
    best = max((rough + np.linspace(-0.75, 0.75, 7)).tolist(), key=sharpness)
    return float(best) if steepest and sharpness(best) > 1.15 * sharpness(0) else 0


def levelled(picture: Pixels, tilt: float, border: int) -> tuple[Pixels, Pixels]:
    """The whole picture turned back by `tilt` degrees, and the way from it to the original."""
    cos, sin = math.cos(math.radians(tilt)), math.sin(math.radians(tilt))
    turn, size = np.array([[cos, -sin], [sin, cos]]), np.array(picture.shape[::-1])
    turned_size = np.ceil(abs(turn) @ size).astype(int)
    back = np.column_stack([turn, (size - turn @ turned_size) / 2])
    flags = cv2.WARP_INVERSE_MAP | cv2.INTER_LINEAR
    return cv2.warpAffine(picture, back, turned_size.tolist(), None, flags, border), back


def in_lines(blots: list[Blot], least_height: int) -> list[list[Blot]]:
    """Chain blots that stand side by side. The weightiest start lines, and small ones join."""
    # A very tall blot may be two lines' digits that touch, and must not tie those lines together.
    handmade = [blot for blot in blots if blot.handmade and blot.box.height >= least_height]
    usual = usual_height(handmade) if len(handmade) > MANY else math.inf
    blots = sorted(blots, key=lambda blot: (blot.box.height > TALL * usual, -weight_of(blot)))
    edges, free = edges_of([blot.box for blot in blots]), np.ones(len(blots), bool)
    lines = []
    for first, blot in enumerate(blots):
        if not free[first] or (height := blot.box.height) < least_height:
            continue
        free[first], line = False, [blot]
        for member in line:  # which grows meanwhile
            if member.box.height >= 0.5 * height:  # a scrap must not lead to the next line
                joining = np.flatnonzero(free & are_beside(member.box, edges, height))
                free[joining] = False
                line += [level_with(member.box, blots[index], height) for index in joining]
        lines.append(line)
    if len(lines) > MAX_LINES:
        raise TooLarge(
            f"the picture is too busy: the limit is {MAX_LINES:,} separate pieces of line"
        )
    return lines


def usual_height(blots: list[Blot]) -> float:
    return float(np.median([blot.box.height for blot in blots]))


def level_with(member: Box, blot: Blot, height: int) -> Blot:
    if blot.box.height <= TALL * height:
        return blot
    return blot._replace(box=blot.box._replace(y=member.y, height=member.height))


def are_beside(member: Box, edges: Pixels, height: int) -> Pixels:
    (columns, rows), heights = overlaps(member, edges), edges[3] - edges[1]
    level = rows > 0.5 * np.minimum(member.height, heights)
    attached = (np.minimum(columns, rows) > -0.15 * height) & (heights < 0.6 * height)  # a 5's bar
    near = (-columns <= FIELD_GAP * height) & (heights <= RULE * height)
    beside: Pixels = near & (level | attached)
    return beside


def extent_of(line: list[Blot]) -> Box:
    return around([blot.box for blot in line])

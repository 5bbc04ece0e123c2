"""Finding the lines of writing on a page.

This stage only says where to look, and it errs towards looking. The network then sees the grey
picture itself, and what is no writing comes back blank.
"""

import math
from typing import NamedTuple

import cv2
import numpy as np

from digitpad.errors import TooLarge
from digitpad.vision.decode import Pixels
from digitpad.vision.marks import MAX_MARKS, Box, around
from digitpad.vision.paper import FAINTEST, quantile, square, survey, to_grey

WORKING_PIXELS = 1_500_000  # an A4 page at this size has digits some 20 pixels high
DESK = 0.42  # of the paper's brightness. What is darker over a wide area is not the sheet.
PALEST = 0.16  # of the darkest writing; anything paler is the paper's own
STEEPEST = 20  # degrees of tilt
LEAST_HEIGHT = 6  # working pixels, in which no digit can be made out
RULE = 2.2  # times the writing's height: a straight run this long is not part of a character
FIELD_GAP = 5  # times the writing's height: across such a gap, numbers need not share a line


class Blot(NamedTuple):
    """A patch of ink that is not a ruled line."""

    box: Box
    strength: float  # beside the darkest writing
    curved: bool  # unlike a box's side, a comb's tooth or a crease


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
    shrink = max(1, min(math.ceil(math.sqrt(grey.size / WORKING_PIXELS)), min(grey.shape) // 64))
    ink = ink_of(shrunk(grey, shrink), reach // shrink)
    to_picture = np.eye(2, 3)
    if tilt := tilt_of(ink):
        ink, _ = levelled(ink, tilt, cv2.BORDER_CONSTANT)
        grey, to_picture = levelled(grey, tilt, cv2.BORDER_REPLICATE)

    # What counts as a rule depends on the size of the writing, which is seen once rules are gone.
    longest = max(min(ink.shape) / 12, 32)
    blots = blots_in(without_rules(ink, longest))
    for _ in range(3):
        if (needed := RULE * writing_height(blots)) < longest and blots:
            break
        longest = 1.2 * needed if blots else 4 * longest  # perhaps there are only straight 1s
        blots = blots_in(without_rules(ink, longest))
    blots = [blot._replace(box=Box(*(shrink * side for side in blot.box))) for blot in blots]
    return Page(grey, to_picture, in_lines(blots, shrink * LEAST_HEIGHT))


def shrunk(grey: Pixels, factor: int) -> Pixels:
    if factor == 1:
        return grey
    return cv2.resize(grey, None, fx=1 / factor, fy=1 / factor, interpolation=cv2.INTER_AREA)


def ink_of(grey: Pixels, reach: int) -> Pixels:
    """How much darker than the paper each pixel is, beyond the paper's grain. The desk has none."""
    smooth = cv2.GaussianBlur(grey, (3, 3), 0)
    paper = cv2.morphologyEx(smooth, cv2.MORPH_CLOSE, square(min(max(reach, 9), 151)))
    lit = max(quantile(paper, 0.9), 1)
    ink = cv2.divide(cv2.subtract(paper, smooth), np.maximum(paper, lit // 2 + 1), scale=255)
    on_desk = cv2.erode(paper, square(7)) < DESK * lit
    ink[on_desk] = 0
    grain = 2 * quantile(ink[~on_desk][::7, None], 0.5) if not on_desk.all() else 0
    return cv2.subtract(ink, np.full_like(ink, min(grain, ink.max() // 3)))


def tilt_of(ink: Pixels) -> float:
    """The angle, in degrees, along which the ink falls most sharply into rows; else 0."""
    step = 1 + int(math.sqrt(ink.size) // 400)
    y, x = np.nonzero(shrunk(ink, min(step, *ink.shape)) > max(FAINTEST, PALEST * ink.max()))
    if len(x) < 50 or np.ptp(x) < 100:  # a few digits have no direction to speak of
        return 0
    x, y = x[:: 1 + len(x) // 5000], y[:: 1 + len(y) // 5000]

    def sharpness(degrees: float) -> float:
        rows = y * math.cos(math.radians(degrees)) - x * math.sin(math.radians(degrees))
        counts = np.convolve(np.bincount((rows - rows.min()).astype(int)), [1, 2, 1])
        return float(counts @ counts)

    rough = max(range(-STEEPEST, STEEPEST + 1), key=sharpness)
    best = max((rough + np.linspace(-0.75, 0.75, 7)).tolist(), key=sharpness)
    return float(best) if sharpness(best) > 1.15 * sharpness(0) else 0


def levelled(picture: Pixels, tilt: float, border: int) -> tuple[Pixels, Pixels]:
    """The whole picture turned back by `tilt` degrees, and the way from it to the original."""
    cos, sin = math.cos(math.radians(tilt)), math.sin(math.radians(tilt))
    turn, size = np.array([[cos, -sin], [sin, cos]]), np.array(picture.shape[::-1])
    turned_size = np.ceil(abs(turn) @ size).astype(int)
    back = np.column_stack([turn, (size - turn @ turned_size) / 2])
    flags = cv2.WARP_INVERSE_MAP | cv2.INTER_LINEAR
    return cv2.warpAffine(picture, back, turned_size.tolist(), None, flags, border), back


def without_rules(ink: Pixels, longest: float) -> Pixels:
    """Less what runs straight, or nearly, for longer than `longest`, across or down."""
    length, slack = round(longest) | 1, 3 + 2 * int(longest > 80)
    rules = np.zeros_like(ink)
    for along, aside in (((1, length), (slack, 1)), ((length, 1), (1, slack))):
        widened = cv2.dilate(ink, np.ones(aside, np.uint8))
        kernel = np.ones(along, np.uint8)
        # Half a kernel may hang over the edge, so that a short picture's rules count too.
        rules = np.maximum(rules, cv2.morphologyEx(widened, cv2.MORPH_OPEN, kernel))
    return cv2.subtract(ink, cv2.convertScaleAbs(rules, alpha=1.3))


def blots_in(ink: Pixels) -> list[Blot]:
    darkest = int(ink.max())
    faint = max(FAINTEST / 2, PALEST * darkest)
    inked = (ink > faint).view(np.uint8)
    count, labels, stats, _ = cv2.connectedComponentsWithStats(cv2.dilate(inked, square(3)))
    peaks = np.zeros(count, np.uint8)
    firm = ink > max(1.5 * faint, 1.5 * FAINTEST)
    np.maximum.at(peaks, labels[firm].astype(int), ink[firm])
    wanted = np.flatnonzero(peaks * (stats[:, 2:4].max(axis=1) > LEAST_HEIGHT))
    if len(wanted) > MAX_MARKS or stats[wanted, 2] @ stats[wanted, 3].astype(float) > 20 * ink.size:
        raise TooLarge(
            f"the picture is too busy to be handwriting: the limit is {MAX_MARKS:,} marks"
        )
    blots = []
    for label in wanted.tolist():
        box = Box(*stats[label, :4].tolist())
        own = (labels[box.region] == label) & (ink[box.region] > peaks[label] // 3)
        blots.append(Blot(box, int(peaks[label]) / darkest, is_curved(own)))
    return blots


def is_curved(shape: Pixels) -> bool:
    """Whether much of the ink lies off any straight line, and off full rows and columns."""
    rows, columns = shape.mean(axis=1) > 0.6, shape.mean(axis=0) > 0.6
    if np.count_nonzero(shape[~rows][:, ~columns]) < 0.45 * np.count_nonzero(shape):
        return False
    sides = cv2.minAreaRect(cv2.findNonZero(shape.view(np.uint8)))[1]
    return bool(min(sides) > 0.25 * max(sides))


def writing_height(blots: list[Blot]) -> float:
    """The height of the larger blots, of which the dark and curved ones count most."""
    if not blots:
        return 0
    ranked = sorted(blots, key=lambda blot: blot.box.height)
    weights = np.cumsum([weight_of(blot) for blot in ranked])
    return ranked[int(np.searchsorted(weights, 0.7 * weights[-1]))].box.height


def weight_of(blot: Blot) -> float:
    return blot.box.height * blot.strength**2 * (1 if blot.curved else 0.15)


def in_lines(blots: list[Blot], least_height: int) -> list[list[Blot]]:
    """Chain blots that stand side by side. The weightiest start lines, and small ones join."""
    lines: list[list[Blot]] = []
    free = sorted(blots, key=weight_of, reverse=True)
    while free:
        line = [free.pop(0)]
        height = line[0].box.height
        if height < least_height:
            continue
        for member in line:  # which grows meanwhile
            if member.box.height < 0.5 * height:  # a scrap must not lead to the next line
                continue
            joining = [blot for blot in free if is_beside(member.box, blot.box, height)]
            line += joining
            free = [blot for blot in free if blot not in joining] if joining else free
        lines.append(line)
    return lines


def is_beside(member: Box, other: Box, height: int) -> bool:
    if -member.shared_columns(other) > FIELD_GAP * height or other.height > RULE * height:
        return False
    if member.gap(other) < 0.15 * height and other.height < 0.6 * height:  # a 5's bar, a comma
        return True
    return member.shared_rows(other) > 0.5 * min(member.height, other.height)


def extent_of(line: list[Blot]) -> Box:
    return around([blot.box for blot in line])

"""Patches of ink that may be writing, as against the lines that are ruled on the page."""

from bisect import bisect_left
from itertools import accumulate
from typing import NamedTuple

import cv2
import numpy as np

from digitpad.vision.decode import Pixels
from digitpad.vision.marks import Box, components, refuse_if_busy
from digitpad.vision.morphology import opening
from digitpad.vision.paper import FAINTEST, square

PALEST = 0.16  # of the darkest writing; anything paler is the paper's own
LEAST_HEIGHT = 6  # pixels, in which no digit can be made out
LEAST_ROOM = 3  # pixels of paper, which show that a stroke ends before the picture does
RULE = 2.2  # times the writing's height: a straight run this long is not part of a character
BOLD = 0.45  # of the darkest writing: a handmade blot this dark is not the paper's own
FAINT = 36  # of 255: creases and show-through are no darker


class Blot(NamedTuple):
    box: Box
    darkness: int  # up to 255
    strength: float  # its darkness beside that of the darkest blot
    handmade: bool  # curved, or an upright stroke on its own: unlike a box, a comb or a crease

    @property
    def is_writing(self) -> bool:
        return self.handmade and self.strength > BOLD

    @property
    def is_faint(self) -> bool:
        return self.darkness < FAINT


def find_blots(ink: Pixels) -> list[Blot]:
    # What counts as a rule depends on the size of the writing, which is seen once rules are gone.
    longest = max(min(ink.shape) / 12, 32)
    rest = without_rules(ink, longest)
    blots, least = blots_in(rest, ink), height_of_cut_characters(ink, rest)
    for _ in range(3):
        needed = RULE * min(max(writing_height(blots), least), 2 * min(ink.shape))
        if needed < longest:
            break
        longest = 1.2 * needed
        blots = blots_in(rest := without_rules(ink, longest), ink)
    if not any(blot.handmade and blot.box.height > 2 * LEAST_HEIGHT for blot in blots):
        # Straight 1s, or large bold digits, may have gone with the rules and left only scraps.
        whole = [b for b in blots_in(ink, ink) if b.handmade and may_be_digit(b.box, ink.shape[1])]
        blots = whole + [b for b in blots if not any(own.box.holds(b.box) for own in whole)]
    return blots + pale_writing(rest, blots)


def may_be_digit(box: Box, picture_width: int) -> bool:
    """Not a wide piece of a form, nor a strip of the desk along the picture's side."""
    is_inside = box.x > 0 and box.right < picture_width
    return box.width < box.height * (2 if is_inside else 1 / 3)


def pale_writing(ink: Pixels, blots: list[Blot]) -> list[Blot]:
    """Pencil beside a marker is too pale for the first search, but is of the same size."""
    size, darkest = writing_height(blots), int(ink.max())
    rest = np.minimum(ink, int(2 * PALEST * darkest))  # or a dark speck would set the bar again
    if size < 3 * LEAST_HEIGHT:
        return []
    for x, y, width, height in (blot.box for blot in blots):
        rest[max(y - 3, 0) : y + height + 3, max(x - 3, 0) : x + width + 3] = 0
    rest[rest < FAINTEST] = 0
    return [
        blot._replace(strength=blot.darkness / darkest)
        for blot in (blots_in(rest, ink) if rest.max() > 2 * FAINTEST else [])
        if blot.handmade and 0.6 * size < blot.box.height < 1.6 * size
    ]


def height_of_cut_characters(ink: Pixels, rest: Pixels) -> int:
    """Large characters lose their straight parts too, but unlike a form they keep much of their
    ink in `rest`, and no column crosses them more than a few times."""
    inked = (ink > max(FAINTEST, ink.max() // 3)).view(np.uint8)
    labels, stats = components(inked)
    areas = stats[:, cv2.CC_STAT_AREA].clip(1)
    kept = np.bincount(labels[rest > ink // 2].astype(int), minlength=len(stats)) / areas
    cut = np.flatnonzero((kept[1:] > 0.15) & (kept[1:] < 0.9)) + 1
    for label in sorted(cut.tolist(), key=lambda label: -stats[label, cv2.CC_STAT_HEIGHT])[:20]:
        box = Box(*stats[label, :4].tolist())
        own = labels[box.region] == label
        crossings = np.count_nonzero(own[1:] > own[:-1]) / box.width
        if crossings < 4 and box.height / 4 < box.width < 4 * box.height and own.mean() > 0.06:
            return box.height
    return 0


def without_rules(ink: Pixels, longest: float) -> Pixels:
    """Less what runs straight, or nearly, for longer than `longest`, across or down."""
    length, slack = round(longest) | 1, 3 + 2 * int(longest > 80)
    rules = np.zeros_like(ink)
    for along, aside in (((1, length), (slack, 1)), ((length, 1), (1, slack))):
        widened = cv2.dilate(ink, np.ones(aside, np.uint8))
        rules = np.maximum(rules, opening(widened, *along))
    return cv2.subtract(ink, cv2.convertScaleAbs(rules, alpha=1.3))


def blots_in(ink: Pixels, with_rules: Pixels) -> list[Blot]:
    darkest = int(ink.max())
    faint = max(FAINTEST / 2, PALEST * darkest)
    inked = (ink > faint).view(np.uint8)
    labels, stats = components(cv2.dilate(inked, square(3)))
    peaks = np.zeros(len(stats), np.uint8)
    firm = ink > max(1.5 * faint, 1.5 * FAINTEST)
    np.maximum.at(peaks, labels[firm].astype(int), ink[firm])
    wanted = np.flatnonzero(peaks * (stats[:, 2:4].max(axis=1) > LEAST_HEIGHT))
    refuse_if_busy(stats[wanted], ink.size)
    blots = []
    for label in wanted.tolist():
        box, peak = Box(*stats[label, :4].tolist()), int(peaks[label])
        own = (labels[box.region] == label) & (ink[box.region] > peak // 3)
        handmade = is_curved(own) or (
            box.height > 1.5 * box.width and is_alone(box, with_rules, peak)
        )
        x, y, width, height = cv2.boundingRect(own.view(np.uint8))
        blots.append(Blot(Box(box.x + x, box.y + y, width, height), peak, peak / darkest, handmade))
    return blots


def is_alone(box: Box, ink: Pixels, darkness: int) -> bool:
    """Whether there is bare paper above and below, as there is not for a side or a tooth."""
    if min(box.y, len(ink) - box.bottom) < LEAST_ROOM:
        return False
    room, columns = max(box.height // 6, LEAST_ROOM), slice(box.x, box.right)
    above = ink[max(box.y - room, 0) : box.y, columns]
    below = ink[box.bottom : box.bottom + room, columns]
    return bool(max(above.max(), below.max()) < darkness / 3)


def is_curved(shape: Pixels) -> bool:
    """Whether much of the ink lies off any straight line, and off full rows and columns."""
    height, width = shape.shape
    rows, columns = shape.sum(axis=1) <= 0.6 * width, shape.sum(axis=0) <= 0.6 * height
    if np.count_nonzero(shape[rows] & columns) < 0.45 * np.count_nonzero(shape):
        return False
    outlines, _ = cv2.findContours(shape.view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    sides = cv2.minAreaRect(np.concatenate(outlines))[1]
    return bool(min(sides) > 0.25 * max(sides))


def writing_height(blots: list[Blot]) -> float:
    """The height of the larger blots, of which the dark and handmade ones count most."""
    if not blots:
        return 0
    ranked = sorted(blots, key=lambda blot: blot.box.height)
    weights = list(accumulate(map(weight_of, ranked)))
    return ranked[bisect_left(weights, 0.7 * weights[-1])].box.height


def weight_of(blot: Blot) -> float:
    return blot.box.height * blot.strength**2 * (1 if blot.handmade else 0.15)

"""A mark is a piece of ink and its place in the picture."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import cv2
import numpy as np

from digitpad.errors import TooLarge
from digitpad.vision.decode import Pixels

MAX_MARKS = 5_000


class Box(NamedTuple):
    x: int
    y: int
    width: int
    height: int

    @property
    def right(self) -> int:
        return self.x + self.width

    @property
    def bottom(self) -> int:
        return self.y + self.height

    @property
    def centre_x(self) -> float:
        return self.x + self.width / 2

    @property
    def centre_y(self) -> float:
        return self.y + self.height / 2

    @property
    def size(self) -> int:
        return max(self.width, self.height)

    @property
    def region(self) -> tuple[slice, slice]:
        return slice(self.y, self.bottom), slice(self.x, self.right)

    def shared_columns(self, other: Box) -> int:
        """Negative when there is a gap between the two; so is `shared_rows`."""
        return min(self.right, other.right) - max(self.x, other.x)

    def shared_rows(self, other: Box) -> int:
        return min(self.bottom, other.bottom) - max(self.y, other.y)

    def gap(self, other: Box) -> int:
        return max(0, -self.shared_columns(other), -self.shared_rows(other))

    def within(self, outer: Box) -> Box:
        """The same box, measured from the corner of `outer`."""
        return Box(self.x - outer.x, self.y - outer.y, self.width, self.height)

    def holds(self, other: Box) -> bool:
        return self.x <= other.centre_x < self.right and self.y <= other.centre_y < self.bottom


@dataclass(eq=False)
class Mark:
    box: Box
    ink: Pixels  # of the box's shape; 0 is paper and 255 is full ink

    @cached_property
    def area(self) -> float:
        return cv2.sumElems(self.ink)[0] / 255

    @cached_property
    def pen(self) -> float:
        """The width of the strokes: a long thin shape's area over half its outline."""
        solid = (self.ink > self.ink.max() // 2).view(np.uint8)
        outlines, _ = cv2.findContours(solid, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)
        outline = sum(cv2.arcLength(points, closed=True) + 3 for points in outlines)
        return 2 * cv2.countNonZero(solid) / max(outline, 1)


def trim(ink: Pixels, x: int = 0, y: int = 0) -> Mark:
    """The mark in an array of ink whose corner is at `x`, `y`."""
    box = Box(*cv2.boundingRect(ink))
    return Mark(Box(box.x + x, box.y + y, box.width, box.height), ink[box.region])


def around(boxes: Sequence[Box]) -> Box:
    x, y = min(box.x for box in boxes), min(box.y for box in boxes)
    return Box(x, y, max(box.right for box in boxes) - x, max(box.bottom for box in boxes) - y)


def edges_of(boxes: Sequence[Box]) -> Pixels:
    """(4, count): left, top, right and bottom, for comparing one box with many at once."""
    return np.array([(box.x, box.y, box.right, box.bottom) for box in boxes], int).reshape(-1, 4).T


def overlaps(box: Box, edges: Pixels) -> tuple[Pixels, Pixels]:
    """`shared_columns` and `shared_rows` with each of many boxes."""
    left, top, right, bottom = edges
    return (
        np.minimum(right, box.right) - np.maximum(left, box.x),
        np.minimum(bottom, box.bottom) - np.maximum(top, box.y),
    )


def merge(marks: Sequence[Mark]) -> Mark:
    if len(marks) == 1:
        return marks[0]
    whole = around([mark.box for mark in marks])
    ink = np.zeros((whole.height, whole.width), np.uint8)
    for mark in marks:
        place = ink[mark.box.within(whole).region]
        np.maximum(place, mark.ink, out=place)
    return Mark(whole, ink)


def components(inked: Pixels) -> tuple[Pixels, Pixels]:
    """Each pixel's label, and OpenCV's row of figures for each label. The paper's is 0."""
    # Gathering the figures is slowest on bare paper: so crop, and choose the algorithm for it.
    box = Box(*cv2.boundingRect(inked))
    region = box.region if box.width else np.s_[:1, :1]
    labels = np.zeros(inked.shape, np.int32)
    _, labels[region], stats, _ = cv2.connectedComponentsWithStatsWithAlgorithm(
        inked[region], 8, cv2.CV_32S, cv2.CCL_BBDT
    )
    stats[:, :2] += box[:2]
    return labels, stats


def connected_marks(strength: Pixels, faint: float, firm: float, least: int = 1) -> list[Mark]:
    """Each patch of `least` or more pixels above `faint` that somewhere reaches `firm`."""
    labels, stats = components((strength > int(faint)).view(np.uint8))
    wanted = stats[:, cv2.CC_STAT_AREA] >= least
    wanted &= np.bincount(labels[strength >= firm].astype(int), minlength=len(stats)) > 0
    wanted[0] = False
    refuse_if_busy(stats[wanted], strength.size)
    marks = []
    for label in np.flatnonzero(wanted).tolist():
        box = Box(*stats[label, :4].tolist())
        marks.append(Mark(box, strength[box.region] * (labels[box.region] == label)))
    return marks


def refuse_if_busy(stats: Pixels, pixels: int) -> None:
    """`stats` has OpenCV's row for each mark of a picture of so many `pixels`."""
    # Nested shapes have boxes far larger than their ink, and each costs its box in memory.
    if len(stats) > MAX_MARKS or stats[:, 2] @ stats[:, 3].astype(float) > 20 * pixels:
        raise TooLarge(
            f"the picture is too busy to be handwriting: the limit is {MAX_MARKS:,} marks"
        )


def typical(marks: Sequence[Mark], values: Sequence[float]) -> float:
    """The median of one value per mark, in which specks count for little."""
    order = np.argsort(values)
    weight = np.cumsum([marks[i].area for i in order.tolist()])
    return values[int(order[np.searchsorted(weight, weight[-1] / 2)])]

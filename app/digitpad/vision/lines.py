"""Sorting a page's marks into lines, and telling punctuation by its place on the line."""

from dataclasses import dataclass
from functools import cached_property
from statistics import median

import numpy as np

from digitpad.vision.marks import Box, Mark, distance, merge, typical


@dataclass
class Line:
    tall: list[Mark]  # marks of a digit's height; they say where the line runs
    small: list[Mark]

    @cached_property
    def height(self) -> float:
        return median(mark.box.height for mark in self.tall)

    @cached_property
    def pen(self) -> float:
        return median(mark.pen for mark in self.tall[:9])

    @cached_property
    def marks(self) -> list[Mark]:
        """From left to right. A flat mark sorts by its left end, which keeps a 5's cap by its 5."""

        def place(mark: Mark) -> float:
            box = mark.box
            is_flat = box.height < 0.4 * self.height
            return min(box.centre_x, box.x + 0.1 * self.height) if is_flat else box.centre_x

        return sorted(self.tall + self.small, key=place)

    @cached_property
    def _places(self) -> np.ndarray:
        return np.array([(mark.box.centre_x, mark.box.y, mark.box.bottom) for mark in self.tall])

    def depth(self, box: Box) -> tuple[float, float]:
        """The top and bottom of `box`: 0 is the top of the nearest digits, and 1 their foot."""
        nearest = np.argsort(abs(self._places[:, 0] - box.centre_x))[:2]
        _, top, foot = self._places[nearest].mean(axis=0).tolist()
        return (box.y - top) / (foot - top), (box.bottom - top) / (foot - top)

    def punctuation(self, mark: Mark) -> str | None:
        """The point, comma or minus sign that `mark` is shaped and placed like."""
        box = mark.box
        if box.height > 0.65 * self.height:
            return None
        top, bottom = self.depth(box)
        middle = (top + bottom) / 2
        is_dash = (
            box.width > 1.3 * box.height
            and box.width > 1.6 * self.pen
            and box.width > 0.17 * self.height
        )
        if is_dash and box.height < 0.25 * self.height + self.pen and 0.22 < middle < 0.8:
            return "-"
        if top < 0.5 or box.width > 0.3 * self.height + self.pen:
            return None
        is_curled = mark.area > 1.5 * mark.pen * box.size and box.size > 3 * self.pen
        if is_curled and box.height > 0.28 * self.height:  # a small 0 or 6
            return None
        if box.height > max(1.35 * box.width, 0.17 * self.height, 1.7 * self.pen):
            return "," if bottom > 0.9 else None
        if box.size < max(0.26 * self.height, 1.8 * self.pen):
            return "."
        return "," if bottom > 1.05 else None


def find_lines(marks: list[Mark]) -> list[Line]:
    """From top to bottom. Every mark is in one, except specks far from all writing."""
    lines: list[Line] = []
    marks = mend(marks)
    while marks:
        height = typical(marks, [mark.box.height for mark in marks])
        found = chain([mark for mark in marks if mark.box.height >= 0.65 * height])
        lines += found
        strays = attach([mark for mark in marks if mark.box.height < 0.65 * height], lines)
        pen = min(line.pen for line in found)
        is_writing = any(mark.box.size > max(3 * pen, 0.15 * height) for mark in strays)
        marks = strays if is_writing else []  # perhaps a line in a smaller hand
    centre = [np.mean([mark.box.centre_y for mark in line.tall]) for line in lines]
    return [lines[index] for index in np.argsort(centre, kind="stable")]


def mend(marks: list[Mark]) -> list[Mark]:
    """Join marks that all but touch, one above the other, lest a broken digit span two lines."""
    if len(marks) < 2:
        return marks
    pen = typical(marks, [mark.pen for mark in marks])
    x, y, width, _ = np.array([mark.box for mark in marks]).T
    mended: dict[int, Mark] = dict(enumerate(marks))
    for index in np.argsort(-y).tolist():
        upper = mended[index]
        box = upper.box
        below = (
            (abs(y - box.bottom) <= pen + 1) & (y > box.y) & (x < box.right) & (x + width > box.x)
        )
        for other in np.flatnonzero(below).tolist():
            lower = mended.get(other)
            if lower and lower.box.size > 2.5 * pen and distance(lower, upper) <= pen + 1:
                mended[index] = merge([mended[index], mended.pop(other)])
    return list(mended.values())


def chain(marks: list[Mark]) -> list[Line]:
    """Each mark continues the line whose last few marks it is level with, so lines may tilt."""
    lines: list[Line] = []
    for mark in sorted(marks, key=lambda mark: mark.box.x):
        box = mark.box
        levels = [
            max(
                box.shared_rows(last.box) / min(box.height, last.box.height)
                for last in line.tall[-2:]
            )
            for line in lines
        ]
        if max(levels, default=0) > 0.25:
            lines[levels.index(max(levels))].tall.append(mark)
        else:
            lines.append(Line([mark], []))
    return lines


def attach(marks: list[Mark], lines: list[Line]) -> list[Mark]:
    """Give each small mark to the line that runs nearest. Returns those that are near none."""
    owners = [line for line in lines for _ in line.tall]
    x, y, width, height = np.array([mark.box for line in lines for mark in line.tall]).T
    strays = []
    for mark in marks:
        box = mark.box
        off_line = np.maximum(0, np.maximum(y - box.bottom, box.y - y - height))
        along = np.maximum(0, np.maximum(x - box.right, box.x - x - width))
        # Punctuation hangs low, so a mark between two lines more likely belongs to the upper.
        nearest = int(
            np.argmin(off_line + 0.1 * along + 0.2 * abs(box.centre_y - y - 0.7 * height))
        )
        line = owners[nearest]
        is_speck = box.size < 2.5 * line.pen
        is_beside = (
            off_line[nearest] < (0.15 if box.height > 0.3 * line.height else 0.35) * line.height
        )
        if not is_beside:
            strays.append(mark)
        elif not is_speck or along[nearest] < 2.5 * line.height:
            line.small.append(mark)
    return strays

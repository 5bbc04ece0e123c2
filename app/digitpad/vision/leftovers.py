"""Marks that belong to the paper: folds, grain, and the bits of border round a cropped cell.

`ruled_lines` erases whole lines. These are too short, too broken or too small a picture for that.
"""

import cv2
import numpy as np

from digitpad.vision.marks import Box, Mark
from digitpad.vision.paper import FAINTEST

MARGIN = 0.2  # of the picture's height or width: where a crop shows the border of its cell
SHORTEST = 0.12  # of the picture's shorter side: anything less is a speck, not a line
PALE = 0.65  # of the writing's strength: the same pen would not have left so little
SAME_PEN = 0.85  # of the writing's strength: as dark as another stroke of it
MANY = 8  # marks; a pencil digit does not break into more
FAINT = 4 * FAINTEST  # grey levels that grain, creases and the other side's print do not reach


def without_leftovers(marks: list[Mark], page: Box, is_photo: bool) -> list[Mark]:
    """In a photo a border may fade out anywhere. In a clean picture it runs off the edge,
    and must be plainly no part of the writing."""
    if is_texture(marks):
        return []
    marks = [mark for mark in marks if not runs_through(mark, page)]
    lines = {
        mark
        for mark in marks
        if (is_photo or touches_edge(mark.box, page)) and lines_the_margin(mark, page)
    }
    inner = [mark for mark in marks if mark not in lines]
    main = max(inner, key=lambda mark: mark.area * mark.box.height, default=None)
    longest = max((min(line.box.size, page.height) for line in lines), default=0)
    if main is None or main.box.size < 0.25 * longest:  # an empty cell, or a 1 near the edge
        return inner if is_photo and any(is_border(line.box, page) for line in lines) else marks
    dropped = {line for line in lines if not may_be_written(line, main, page)}
    if is_photo:
        dropped |= {mark for mark in inner if is_smudge(mark, main)}
    else:
        dropped = {line for line in dropped if stands_aloof(line.box, main.box)}
    return [mark for mark in marks if mark not in dropped]


def is_texture(marks: list[Mark]) -> bool:
    """Whether these are many faint marks, of which none stands out."""
    areas = [mark.area for mark in marks]
    if len(marks) <= MANY or max(areas) > 0.3 * sum(areas):
        return False
    return all(strength_of(mark) < FAINT for mark in marks)


def strength_of(mark: Mark) -> float:
    return float(np.quantile(mark.ink[mark.ink > 0], 0.9))


def is_straight(mark: Mark) -> bool:
    solid = (mark.ink > strength_of(mark) / 2).view(np.uint8)
    width, length = sorted(cv2.minAreaRect(cv2.findNonZero(solid))[1])
    return width <= 1.5 * mark.pen + 1 + length / 40


def runs_through(mark: Mark, page: Box) -> bool:
    """A fold or a rule from top to bottom. A 1 cropped tight has a fatter pen, or less paper."""
    if mark.box.height < page.height or page.width < 0.5 * page.height:
        return False
    widest = page.height / (8 if page.width > 1.3 * page.height else 25)
    return mark.pen < widest and is_straight(mark)


def touches_edge(box: Box, page: Box) -> bool:
    return not (box.x and box.y) or box.right == page.width or box.bottom == page.height


def is_border(box: Box, page: Box) -> bool:
    """Whether a line in the margin is too wide for a 1, or is long and runs out of the picture."""
    if page.width < 0.9 * page.height:  # this may be a digit cropped tight
        return False
    return box.width > 0.4 * page.width or (
        box.height > 0.4 * page.height and touches_edge(box, page)
    )


def lines_the_margin(mark: Mark, page: Box) -> bool:
    """Whether it is nothing but lines that follow the picture's edges, close to them."""
    shorter = min(page.width, page.height)
    if mark.box.size < SHORTEST * shorter or mark.pen >= max(3, 0.1 * shorter):
        return False
    rows, columns = np.nonzero(mark.ink > strength_of(mark) / 2)
    along_an_edge = np.zeros(len(rows), bool)
    for places, start, side in (rows, mark.box.y, page.height), (columns, mark.box.x, page.width):
        for distances in places + start, side - 1 - places - start:
            if len(near := distances[distances < MARGIN * side]):
                line = np.bincount(near).argmax()
                along_an_edge |= abs(distances - line) <= 1 + 0.75 * mark.pen + mark.box.size / 40
    return bool(along_an_edge.mean() > 0.95)


def may_be_written(line: Mark, main: Mark, page: Box) -> bool:
    """Whether a line in the margin may be a 1 beside the main mark, or a bar or stem of it."""
    box, digit = line.box, main.box
    gap, strength = box.gap(digit) / digit.height, strength_of(line) / strength_of(main)
    if strength < PALE:
        return False
    if gap < 0.1 and box.size < 1.2 * digit.size:  # a stroke after a lift of the pen
        return True
    if not is_straight(line):  # a corner
        return False
    signs = [strength > SAME_PEN, not touches_edge(box, page)]
    if box.width > box.height:
        return all(signs) and gap < 0.2 and box.width < 1.5 * digit.size
    is_in_line = max(digit.y - box.y, box.bottom - digit.bottom) < 0.35 * digit.height
    return is_in_line and (any(signs) if gap < 0.8 else all(signs))


def stands_aloof(line: Box, digit: Box) -> bool:
    return line.size > 1.5 * digit.size or line.gap(digit) > 0.6 * digit.size


def is_smudge(mark: Mark, main: Mark) -> bool:
    """What was rubbed out, or shows through: pale, and apart from the writing."""
    is_apart = mark.box.gap(main.box) > 0.15 * main.box.size
    is_level_line = mark.box.width > max(main.box.size, 4 * mark.box.height)
    return (is_apart or is_level_line) and strength_of(mark) < PALE * strength_of(main)

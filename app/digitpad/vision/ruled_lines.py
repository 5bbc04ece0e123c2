"""Erasing printed lines round one digit: ruled and squared paper, underlines, frames and boxes.

The danger is that a 1, or the bar of a 7, is a straight line too. So a line counts as printed
only if it is far longer than the writing, or is part of a rectangle that has writing inside.
"""

import cv2
import numpy as np

from digitpad.vision.decode import Pixels
from digitpad.vision.marks import Box, Mark, connected_marks, trim, typical
from digitpad.vision.paper import quantile, square

SMALLEST = 40  # pixels across the smallest structure worth looking at


def erase_rules(strength: Pixels, faint: float) -> None:
    """Erase the printed lines from `strength`, in place."""
    page = Box(0, 0, strength.shape[1], strength.shape[0])
    inked = (strength > int(faint)).view(np.uint8)
    marks = connected_marks(strength, faint, faint, least=SMALLEST // 2)
    upright = [mark for mark in marks if mark.box.width < 2.5 * mark.box.height]
    writing = typical(upright, [mark.box.height for mark in upright]) if upright else 0
    for mark in marks:
        if mark.box.size < SMALLEST:
            continue
        shape = (mark.ink > 0).view(np.uint8)
        across, down = printed_lines(shape, mark.box, page, writing)
        if not across and not down:
            continue
        cleaned = strength[mark.box.region].copy()
        printed = np.zeros_like(shape)
        for line in across:
            erase(cleaned, line, printed)
        for line in down:
            erase(cleaned.T, line, printed.T)
        sweep_crumbs(
            cleaned,
            printed,
            faint,
            float(np.quantile(strength[mark.box.region][printed > 0], 0.95)),
        )
        if is_writing(cleaned > faint, mark, inked, page, across + down):
            continue
        strength[mark.box.region] = cleaned


def printed_lines(
    shape: Pixels, box: Box, page: Box, writing: float
) -> tuple[list[Mark], list[Mark]]:
    """The lines of `shape` that look printed: those across, and those down (transposed)."""
    if frame := rectangle(shape):
        across, down = lines(shape, 0.8 * frame.width), lines(shape.T, 0.85 * frame.height)
        if min(len(across), len(down)) >= 2:
            return across, down
    across, down = [], []
    if spans(box.width, page.width):
        across = lines(shape, 0.85 * page.width)
    if spans(box.height, page.height):
        down = lines(shape.T, 0.85 * page.height)
    if (
        len(across) + len(down) > 2 and across and down
    ):  # a tilted grid has short lines at the edges
        return lines(shape, 0.3 * page.width, page.width), lines(
            shape.T, 0.3 * page.height, page.height
        )
    if not across and box.width > max(2.5 * box.height, 1.8 * writing):  # not a minus sign
        across = lines(shape, max(2.5 * box.height, 0.8 * box.width))
    if across and not down:
        down = comb_teeth(shape, across)
    return across, down


def morph(ink: Pixels, operation: int, rows: int, columns: int) -> Pixels:
    """With a rectangle of odd sides, and bare paper beyond the edges."""
    kernel = np.ones((rows | 1, columns | 1), np.uint8)
    return cv2.morphologyEx(ink, operation, kernel, borderType=cv2.BORDER_CONSTANT, borderValue=[0])


def spans(length: int, side: int) -> bool:
    return length >= 0.9 * side


def lines(shape: Pixels, length: float, edge: int | None = None) -> list[Mark]:
    """Thin, straight, level runs of `length` or more. Given `edge`, they must reach it, or 0."""
    # Thickening bridges the steps of a tilted line.
    thickened = morph(np.ascontiguousarray(shape), cv2.MORPH_DILATE, 3, 1)

    level = morph(thickened, cv2.MORPH_OPEN, 1, int(min(max(length / 12, 11), 31)))
    found = []
    for run in connected_marks(level, 0, 1, least=int(length)):
        if run.box.width >= length and (edge is None or run.box.x < 3 or run.box.right > edge - 3):
            found += straight_part(run) or parallel_parts(run)
    return found


def parallel_parts(run: Mark) -> list[Mark]:
    """The lines within a run in which strokes tie several together."""
    moments = cv2.moments(run.ink, binaryImage=True)
    rows, columns = np.nonzero(run.ink)
    slopes = moments["mu11"] / moments["mu20"] + np.linspace(-0.03, 0.03, 13)
    sheared = [(rows - slope * columns).round().astype(int) for slope in slopes]
    levels = max(
        (each - each.min() for each in sheared), key=lambda each: np.square(np.bincount(each)).sum()
    )
    is_line = np.bincount(levels) > 0.6 * run.box.width
    ink = np.zeros_like(run.ink)
    ink[rows, columns] = is_line[levels]
    pieces = [
        trim(piece.ink, run.box.x + piece.box.x, run.box.y + piece.box.y)
        for piece in connected_marks(ink, 0, 1)
    ]
    return [
        line
        for piece in pieces
        if piece.box.width > 0.9 * run.box.width
        for line in straight_part(piece)
    ]


def straight_part(run: Mark) -> list[Mark]:
    """The line within a run, without the strokes that lean on it; nothing if it is not straight."""
    depth = run.ink.sum(axis=0)
    usual = float(np.quantile(depth, 0.3))
    plain = np.flatnonzero(depth <= usual + max(1, 0.25 * usual))
    if usual - 2 > max(run.box.width / 16, min(run.box.width / 5, 4)) or len(plain) < 8:
        return []
    rows = np.arange(run.box.height)
    middle = (rows @ run.ink[:, plain]) / depth[plain]
    curve = np.polynomial.Polynomial.fit(plain, middle, 2)  # a page may sag
    if np.quantile(abs(curve(plain) - middle), 0.9) > 1 + 0.15 * usual + run.box.width / 400:
        return []
    path = curve(np.arange(run.box.width))
    if abs(path[len(path) // 2] - (path[0] + path[-1]) / 2) > 1 + run.box.width / 50:
        return []
    band = abs(rows[:, None] - path) <= usual / 2 + 0.5
    if (run.ink[:, plain] * band[:, plain]).sum() <= 0.7 * depth[plain].sum():
        return []  # the middle of two lines
    return [trim(band.view(np.uint8), run.box.x, run.box.y)]


def thickness(line: Mark) -> int:
    return int(line.ink.sum() / line.box.width + 0.5)


def rectangle(shape: Pixels) -> Box | None:
    """The rectangle that `shape` outlines, if it does, ignoring strokes that poke out of it."""
    outlines, _ = cv2.findContours(shape, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    if cv2.contourArea(outlines[0]) < max(0.4 * shape.size, 1.5 * cv2.countNonZero(shape)):
        return None
    filled = cv2.drawContours(np.zeros_like(shape), outlines, -1, [1], cv2.FILLED)
    side = min(min(shape.shape) // 4, 41)
    body = morph(filled, cv2.MORPH_OPEN, side, side)
    outlines, _ = cv2.findContours(body, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    if not outlines:
        return None
    _, (one_side, other_side), _ = cv2.minAreaRect(np.concatenate(outlines))
    if sum(map(cv2.contourArea, outlines)) < 0.92 * one_side * other_side:
        return None
    x, y, width, height = cv2.boundingRect(body)
    short, long = sorted([int(one_side), int(other_side)])  # the sides themselves, without the tilt
    return Box(x, y, long, short) if width > height else Box(x, y, short, long)


def comb_teeth(shape: Pixels, across: list[Mark]) -> list[Mark]:
    """The evenly spaced uprights that divide a line into fields from end to end."""
    width = across[0].box.width
    uprights = [
        line
        for line in lines(shape.T, 4 * thickness(across[0]))
        if thickness(line) <= thickness(across[0]) + 1 and line.box.height < 2 * thickness(line)
    ]
    places = np.array([line.box.centre_y for line in uprights])
    if len(places) < 3 or np.ptp(places) <= 0.95 * width:
        return []
    ordered = np.sort(places)
    midpoints = (ordered[1:] + ordered[:-1]) / 2
    for fields in range(len(uprights) - 1, 1, -1):
        even = np.linspace(ordered[0], ordered[-1], fields + 1)
        nearest = ordered[np.searchsorted(midpoints, even)]
        if abs(nearest - even).max() < 2.5:
            return [uprights[abs(places - place).argmin()] for place in even]
    return []


def erase(strength: Pixels, line: Mark, printed: Pixels) -> None:
    """Wipe a level line, but keep strokes that cross it or are darker than it."""
    depth = thickness(line)
    top = max(line.box.y - depth, 0)
    region = np.s_[top : line.box.bottom + depth, line.box.x : line.box.right]
    strip = np.ascontiguousarray(strength[region])
    band = np.zeros(strip.shape, bool)
    band[line.box.y - top :][: line.box.height] = line.ink
    crossing = morph(strip, cv2.MORPH_OPEN, depth, 1)
    # A slanted stroke has no upright run, but it does show on both sides of the line.
    beside = morph(strip * ~band, cv2.MORPH_DILATE, 1, 3)
    bridge = morph(beside, cv2.MORPH_CLOSE, depth + 2, 1)
    crossing = np.maximum(crossing, np.minimum(bridge, strip))
    darker = strip > 1.35 * quantile((strip * band).max(axis=0)[None], 0.6) + 10
    # A stroke that runs along the line for a while, as the foot of a 5 may, only makes it heavier.
    weight = (strip * band).sum(axis=0)
    kept = ((crossing * band).max(axis=0) > 0.2 * strip.max()).view(np.uint8)
    spanned = morph(kept[None], cv2.MORPH_CLOSE, 1, 5 * depth)
    along = (spanned > kept) & (weight > 1.1 * np.median(weight))
    strength[region] = np.where(band & ~darker & ~along, crossing, strip)
    printed[region] |= band


def sweep_crumbs(strength: Pixels, printed: Pixels, faint: float, printed_level: float) -> None:
    """Remove what erasing left behind: pieces that lie wholly along the lines, such as corners.

    One that is darker than the lines is a decimal point.
    """
    beside = cv2.dilate(printed, square(3)) > 0
    inked = strength > faint
    count, labels = cv2.connectedComponents(inked.view(np.uint8))
    outside = labels[inked & (~beside | (strength > 1.2 * printed_level))]
    reaches_out = np.bincount(outside.astype(int), minlength=count) > 0
    strength[beside & ~reaches_out.take(labels.astype(int))] = 0


def is_writing(rest: Pixels, mark: Mark, inked: Pixels, page: Box, found: list[Mark]) -> bool:
    """Whether the lines were a digit after all: a square 0 or 8, or one cropped tight."""
    others = inked.copy()
    others[mark.box.region] = rest
    left = Box(*cv2.boundingRect(others))
    depth = max(thickness(line) for line in found)
    if left.height < 2 * depth:  # nothing else is written: an empty form, or the digit itself
        upright = mark.box.height > 1.15 * mark.box.width
        edge_to_edge = mark.box.height == page.height and page.width > 0.5 * page.height
        is_dash = len(found) == 1 and mark.box.width < page.width and depth > mark.box.width / 60
        return is_dash or (
            upright and len(found) <= 5 and not (edge_to_edge and depth < page.height / 25)
        )
    margin = min(left.x, left.y, page.width - left.right, page.height - left.bottom)
    fills_page = spans(mark.box.height, page.height) and margin <= 2 * depth + 0.05 * page.height
    is_alone = cv2.countNonZero(inked) < 1.3 * cv2.countNonZero(mark.ink)
    narrow = mark.box.width < 1.6 * mark.box.height
    stands_in_box = left.height > 0.25 * mark.box.height and len(found) >= 4
    return fills_page and is_alone and narrow and len(found) <= 3 and not stands_in_box

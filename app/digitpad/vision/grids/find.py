"""From a picture to its grids."""

from collections.abc import Iterator

import cv2
import numpy as np

from digitpad.vision.arrays import Pixels
from digitpad.vision.grids.borders import Frame, complete
from digitpad.vision.grids.grid import BROKEN, CUT, Grid, in_reading_order
from digitpad.vision.grids.lattice import MOSTLY, separate
from digitpad.vision.grids.merges import merge, walls
from digitpad.vision.grids.rules import MOST_RULES, crossings, share_drawn, trace_rules
from digitpad.vision.grids.segments import FAINTEST, Segments, find_segments, meshes
from digitpad.vision.grids.view import SHORTEST, View, view_of
from digitpad.vision.grids.writing import are_ignored, written

LEAST_AREA = (5 * SHORTEST) ** 2  # a smaller mesh is the texture of a thick stroke or of print
SQUARED_PAPER = 16  # squares each way: no table has as many, all alike
DARK_GROUND = 90  # grey level: on a page darker than this, the lines may be the light part


def find_grids(grey: Pixels) -> list[Grid]:
    """Each ruled table of two or more rows, in reading order.

    One row of boxes is no table, nor is lined or squared paper.
    """
    if min(grey.shape) < 3 * SHORTEST:
        return []
    view = view_of(grey)
    grids, paper = search(view, FAINTEST)
    if paper and not grids:  # a table may be drawn on it, in darker lines
        grids, _ = search(view, 1.6 * paper)
    elif not grids and np.median(middle_of(view.grey)) < DARK_GROUND:
        grids, _ = search(view_of(255 - grey), FAINTEST)
    return in_reading_order(grids)


def middle_of(picture: Pixels) -> Pixels:
    height, width = picture.shape
    return picture[height // 4 : 3 * height // 4 + 1 : 4, width // 4 : 3 * width // 4 + 1 : 4]


def search(view: View, faintest: float) -> tuple[list[Grid], float]:
    """The grids, and the darkness of the paper's own ruling: 0 if it has none."""
    level = find_segments(view.darkness, faintest)
    upright = find_segments(cv2.transpose(view.darkness), faintest)
    frames = list(ruled_frames(view, level, upright)) or list(two_columns(view, level, upright))
    grids, paper = [], 0.0
    for frame in frames:
        x, y = crossings(frame.level, frame.upright)
        if not has_rows(x, y):
            continue
        if is_paper(view, frame, x, y):
            paper = max(paper, float(np.median(frame.level.usual_darkness)))
            continue
        floors, sides = walls(view, frame.level, x), walls(view.transposed(), frame.upright, y.T)
        blocks, regular = merge(floors, sides.T)
        sound = regular and is_sound(floors, y) and is_sound(sides, x.T)
        doubt = CUT if frame.cut else None if sound else BROKEN
        grids.append(Grid(view.in_picture(np.dstack([x, y])), blocks, doubt))
    return grids, paper


def ruled_frames(view: View, level: Segments, upright: Segments) -> Iterator[Frame]:
    """With three closed cells at least, since two may be a large 8."""
    for level_mesh, upright_mesh in meshes(level, upright):
        traced = trace_rules(level, level_mesh), trace_rules(upright, upright_mesh)
        for rows, columns in separate(view, *traced) if max(map(len, traced)) <= MOST_RULES else []:
            if (len(rows) - 1) * (len(columns) - 1) >= 3:
                yield complete(view, rows, columns, (level, upright))


def two_columns(view: View, level: Segments, upright: Segments) -> Iterator[Frame]:
    """A table whose only upright rule is its middle one, and which so has no closed cell."""
    longest = np.argmax(upright.end - upright.start, keepdims=True)
    if (upright.end - upright.start)[longest] < 3 * SHORTEST:
        return
    spine = trace_rules(upright, longest)
    y = np.flatnonzero(spine.drawn[0])
    y = np.arange(y[0], y[-1] + 1)
    x = spine.y[0, y]
    sides = (x + side * SHORTEST for side in (-1, 1))
    met = np.unique(
        [level.labels[y, side.astype(int).clip(0, view.grey.shape[1] - 1)] for side in sides]
    )
    met = met[(level.end - level.start)[met] > 2 * SHORTEST]
    if not 3 <= len(met) <= MOST_RULES:
        return
    ribs = trace_rules(level, met)
    middle = crossings(ribs, spine)[0]
    left, right = (
        share_drawn(ribs, middle + a, middle + a + 2 * SHORTEST) for a in (-2 * SHORTEST, 0)
    )
    if len(ribs := ribs[np.minimum(left, right)[:, 0] > 0.5]) < 3:
        return
    frame = complete(view, ribs, spine, (level, upright))
    is_rule = spine.drawn[0, y].mean() > MOSTLY  # and no column of 1s
    if is_rule and len(frame.upright) == 3 and not frame.cut:
        filled = written(view, *crossings(frame.level, frame.upright))
        if filled.mean(axis=0).min() > 0.25:  # lined paper has little in its margin
            yield frame


def has_rows(x: Pixels, y: Pixels) -> bool:
    """Two or more, with room to write in them."""
    heights, widths = np.diff(y, axis=0), np.diff(x, axis=1)
    roomy = min(np.median(heights), np.median(widths)) >= SHORTEST
    roomy &= heights[:, 0].sum() * widths[0].sum() >= LEAST_AREA
    return bool(len(heights) > 1 and roomy and min(heights.min(), widths.min()) > 0)


def are_alike(sizes: Pixels) -> bool:
    return bool(np.mean(abs(np.log(sizes / np.median(sizes))) < 0.2) > 0.8)


def is_paper(view: View, frame: Frame, x: Pixels, y: Pixels) -> bool:
    """Whether this is the paper's own ruling: endless squares, or lines that writing ignores."""
    heights, widths = np.median(np.diff(y, axis=0), axis=1), np.median(np.diff(x, axis=1), axis=0)
    squares = len(widths) > 2 and are_alike(np.concatenate([heights, widths]))
    side = (max if frame.cut else min)(len(heights), len(widths))  # what is cut may go on
    if squares and (frame.open_sides > 2 or side >= SQUARED_PAPER):
        return True
    inner = np.pad(np.ones(len(heights) - 1, bool), 1)
    return (squares or frame.open_sides > 1) and are_ignored(view, frame.level, inner, x)


def is_sound(floors: Pixels, y: Pixels) -> bool:
    """No sign of a line too many or too few: a scrap of a rule, or one double row among equals."""
    heights = np.median(np.diff(y, axis=0), axis=1)
    double = heights[1:-1] > 1.8 * np.maximum(heights[:-2], heights[2:])
    scrap = floors[2:-1].mean(axis=1) < 1 / 3  # the first may part a heading from those under it
    return not (scrap.any() or (double.any() and are_alike(heights)))

"""From a picture to its grids."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from digitpad.vision.decode import Pixels
from digitpad.vision.grids.grid import Grid, in_reading_order
from digitpad.vision.grids.lattice import merge, overhang, separate, walls
from digitpad.vision.grids.rules import Rules, crossings, trace_rules
from digitpad.vision.grids.segments import (
    FAINTEST,
    SHORTEST,
    Segments,
    darkness_of,
    directions_of,
    find_segments,
    meshes,
)
from digitpad.vision.grids.writing import are_ignored, written

WORKING_PIXELS = 2_000_000  # a page of 60 rows still has 25 pixels to a row
MOST_RULES = 400  # bounds the time that a patterned picture takes
OPEN_CELL = 0.5  # of the narrowest cell: rules that run on this far past the last one hold cells
SQUARED_PAPER = 16  # squares each way: no table has as many, all alike

CUT = "the picture's edge cuts the table"
BROKEN = "some of the table's lines are broken or missing"


@dataclass
class View:
    """The picture as it is searched: small, level, and with the paper's own shade taken away."""

    darkness: Pixels
    to_picture: Pixels
    """(2, 3): an affine map."""
    size: tuple[int, int]
    """Of the picture."""

    def in_picture(self, points: Pixels) -> Pixels:
        return np.asarray(points @ self.to_picture[:, :2].T + self.to_picture[:, 2])

    def at_edge(self, points: Pixels) -> Pixels:
        x, y = np.moveaxis(self.in_picture(points), -1, 0)
        room = np.minimum(np.minimum(x, self.size[0] - x), np.minimum(y, self.size[1] - y))
        return np.asarray(room < SHORTEST / 2 * math.hypot(*self.to_picture[0, :2]))


def find_grids(grey: Pixels) -> list[Grid]:
    """Each ruled table of two or more rows, in reading order. Ink is taken to be dark.

    One row of boxes is no table, nor is lined or squared paper.
    """
    if min(grey.shape) < 3 * SHORTEST:
        return []
    view = view_of(grey)
    grids, paper = search(view, FAINTEST)
    if paper and not grids:  # a table may be drawn on it, in darker lines
        grids, _ = search(view, 1.6 * paper)
    return in_reading_order(grids)


def view_of(grey: Pixels) -> View:
    height, width = grey.shape
    scale = math.sqrt(WORKING_PIXELS / grey.size)
    if scale < 1:
        size = max(1, round(width * scale)), max(1, round(height * scale))
        grey = cv2.resize(grey, size, interpolation=cv2.INTER_AREA)
    darkness = darkness_of(grey)
    zoom = np.array([width, height]) / grey.shape[::-1]
    to_picture = np.column_stack([np.diag(zoom), (zoom - 1) / 2])
    level, upright = directions_of(darkness)
    if max(abs(level), abs(upright - 90)) > 3:
        angles = np.radians([level, upright])
        turn = np.column_stack([np.linalg.inv([np.cos(angles), np.sin(angles)]), [0, 0]])
        corners = np.array([[0, 0], [1, 0], [0, 1], [1, 1]]) * grey.shape[::-1] @ turn[:, :2].T
        turn[:, 2] = -corners.min(axis=0)
        across, down = np.ptp(corners, axis=0).astype(int)
        if across * down < 3 * grey.size:  # a long, thin strip has no room for a tilted table
            darkness = cv2.warpAffine(darkness, turn, (across, down))
            to_picture = to_picture @ np.vstack([cv2.invertAffineTransform(turn), [0, 0, 1]])
    return View(darkness, to_picture, (width, height))


def search(view: View, faintest: float) -> tuple[list[Grid], float]:
    """The grids, and the darkness of the paper's own ruling: 0 if it has none."""
    level = find_segments(view.darkness, faintest)
    upright = find_segments(cv2.transpose(view.darkness), faintest)
    grids, paper = [], 0.0
    for level_mesh, upright_mesh in meshes(level, upright):
        traced = rules_of(level, level_mesh), rules_of(upright, upright_mesh)
        for rules in (
            separate(view.darkness, *traced) if max(map(len, traced)) <= MOST_RULES else []
        ):
            closed, open_sides, cut = with_open_borders(view, *rules)
            nodes = np.dstack(crossings(*closed))
            if not is_table(nodes, (len(rules[0]) - 1) * (len(rules[1]) - 1)):
                continue
            if is_paper(view, closed[0], nodes, open_sides):
                drawn = np.concatenate([side.darkness[side.drawn] for side in rules])
                paper = max(paper, float(np.median(drawn)))
                continue
            blocks, regular = merge(*walls(*closed))
            doubt = CUT if cut else None if regular else BROKEN
            grids.append(Grid(view.in_picture(nodes), blocks, doubt))
    return grids, paper


def rules_of(segments: Segments, mesh: Pixels) -> Rules:
    return trace_rules(segments, mesh, (segments.start[mesh].min(), segments.end[mesh].max()))


def with_open_borders(
    view: View, level: Rules, upright: Rules
) -> tuple[tuple[Rules, Rules], int, bool]:
    """Add the outer rules that were left out, or that lie outside the picture.

    Also says on how many sides the rules run on, and whether the picture's edge cuts them short.
    """
    rules, open_sides, cut = [level, upright], 0, False
    for axis, side in [(0, 0), (0, -1), (1, 0), (1, -1)]:
        own, others = rules[axis], rules[1 - axis]
        places, direction = crossings(others, own)[0], 1 if side else -1
        length = overhang(others, places[:, side], direction)
        open_sides += length > SHORTEST / 2
        if length < max(SHORTEST, OPEN_CELL * np.median(np.diff(places), axis=0).min()):
            continue
        pair = [side, side]
        strip = own[np.array(pair)]
        strip.y[side] += direction * length
        nodes = np.dstack(crossings(*((others, strip) if axis else (strip, others))))
        at_edge = view.at_edge(nodes[:, side] if axis else nodes[side]).mean() > 0.3
        cut |= at_edge
        if written(view.darkness, nodes).any():
            order = np.arange(len(own))
            rules[axis] = own[np.append(order, -1) if side else np.append(0, order)]
            rules[axis].y[side] = strip.y[side]
    return (rules[0], rules[1]), open_sides, cut


def is_table(nodes: Pixels, closed_cells: int) -> bool:
    """Two rows and three closed cells at least, and no slivers. Two cells may be a large 8."""
    heights, widths = np.diff(nodes[..., 1], axis=0), np.diff(nodes[..., 0], axis=1)
    roomy = min(np.median(heights), np.median(widths)) >= SHORTEST
    return bool(
        len(heights) > 1 and closed_cells > 2 and roomy and min(heights.min(), widths.min()) > 0
    )


def is_paper(view: View, level: Rules, nodes: Pixels, open_sides: int) -> bool:
    """Whether this is the paper's own ruling: endless squares, or lines that writing ignores."""
    heights = np.median(np.diff(nodes[..., 1], axis=0), axis=1)
    widths = np.median(np.diff(nodes[..., 0], axis=1), axis=0)
    sides = np.concatenate([heights, widths])
    squares = np.mean(abs(np.log(sides / np.median(sides))) < 0.2) > 0.85
    if squares and (open_sides > 2 or min(len(heights), len(widths)) >= SQUARED_PAPER):
        return True
    inner = np.isin(np.arange(len(level)), [0, len(level) - 1], invert=True)
    return are_ignored(view.darkness, level, inner, nodes[..., 0])

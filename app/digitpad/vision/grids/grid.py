"""A table's grid as it lies in the picture, and the straightened picture of each cell."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import cv2
import numpy as np

from digitpad.vision.arrays import Pixels
from digitpad.vision.paper import quantile

MARGIN = 0.12  # of a cell's shorter side: takes in its borders and the writing that crosses them

CUT = "the picture's edge cuts the table"
BROKEN = "some of the table's lines are broken or missing"


class Block(NamedTuple):
    """The positions that one cell covers: more than one if it is merged."""

    row: int
    column: int
    rows: int
    columns: int


@dataclass(frozen=True, eq=False)
class GridCell:
    row: int
    column: int
    span: tuple[int, int]
    """Rows and columns covered."""
    corners: Pixels
    """(4, 2): x and y, clockwise from the top left."""

    def __str__(self) -> str:
        return f"the cell in row {self.row + 1}, column {self.column + 1}"

    def crop(self, picture: Pixels, margin: float = MARGIN) -> Pixels:
        return rectified(picture, self.corners, margin)


@dataclass(frozen=True, eq=False)
class Grid:
    nodes: Pixels
    """(rows + 1, columns + 1, 2): x and y of each place where two rules cross, or would."""
    blocks: list[Block]
    doubt: str | None = None
    """Why the shape may be wrong, in words for the user."""

    @property
    def shape(self) -> tuple[int, int]:
        return self.nodes.shape[0] - 1, self.nodes.shape[1] - 1

    @property
    def corners(self) -> Pixels:
        return self.corners_of(Block(0, 0, *self.shape))

    @cached_property
    def cells(self) -> list[GridCell]:
        """In reading order. A merged cell comes once, at its first position."""
        return [
            GridCell(block.row, block.column, (block.rows, block.columns), self.corners_of(block))
            for block in sorted(self.blocks)
        ]

    def corners_of(self, block: Block) -> Pixels:
        top, left = block.row, block.column
        bottom, right = top + block.rows, left + block.columns
        return self.nodes[[top, top, bottom, bottom], [left, right, right, left]]

    def turned(self, degrees: int, picture_shape: tuple[int, ...]) -> Grid:
        """This grid once its picture has been turned clockwise by a multiple of 90 degrees."""
        if degrees % 360 == 0:
            return self
        height, width = picture_shape[:2]
        x, y = np.moveaxis(np.rot90(self.nodes, -1), 2, 0)
        blocks = [
            Block(column, self.shape[0] - row - rows, columns, rows)
            for row, column, rows, columns in self.blocks
        ]
        once = replace(self, nodes=np.dstack([height - 1 - y, x]), blocks=blocks)
        return once.turned(degrees - 90, (width, height))


def in_reading_order(grids: list[Grid]) -> list[Grid]:
    """From the top down, and from the left among tables that stand side by side.

    Those that the picture's edge cuts come last: it was not taken for their sake.
    """
    bands: list[list[Grid]] = []
    for grid in sorted(grids, key=lambda grid: grid.corners[:, 1].min()):
        if bands and grid.corners[:, 1].min() < bands[-1][0].corners[:, 1].mean():
            bands[-1].append(grid)
        else:
            bands.append([grid])
    ordered = (grid for band in bands for grid in sorted(band, key=lambda g: g.corners[0, 0]))
    return sorted(ordered, key=lambda grid: grid.doubt == CUT)


def turned_grids(grids: list[Grid], degrees: int, picture_shape: tuple[int, ...]) -> list[Grid]:
    return in_reading_order([grid.turned(degrees, picture_shape) for grid in grids])


def rectified(picture: Pixels, corners: Pixels, margin: float = MARGIN) -> Pixels:
    """What lies within four corners, seen from straight above, at the picture's own scale."""
    top, right, bottom, left = np.hypot(*(np.roll(corners, -1, 0) - corners).T)
    width, height = max(2, round((top + bottom) / 2)), max(2, round((left + right) / 2))
    rim = round(margin * min(width, height))
    flat = rim - 0.5 + np.array([[0, 0], [width, 0], [width, height], [0, height]])
    # Warping works on the cell's surroundings alone: OpenCV limits the size of its source.
    x, y = np.maximum(corners.min(axis=0) - 2 * rim - 2, 0).astype(int)
    x, y = min(x, picture.shape[1] - 1), min(y, picture.shape[0] - 1)
    end_x, end_y = np.maximum(corners.max(axis=0) + 2 * rim + 3, 1).astype(int)
    inside = (corners - (x, y)).astype(np.float32)
    return cv2.warpPerspective(
        picture[y:end_y, x:end_x],
        cv2.getPerspectiveTransform(inside, flat.astype(np.float32)),
        (width + 2 * rim, height + 2 * rim),
        borderMode=cv2.BORDER_REPLICATE,
    )


def turned(picture: Pixels, degrees: int) -> Pixels:
    """Clockwise, by a multiple of 90 degrees."""
    return np.ascontiguousarray(np.rot90(picture, -degrees // 90))


def with_dark_ink(crop: Pixels) -> Pixels:
    """Light writing on a dark cell, as in many headings, becomes dark on light."""
    rim = min(crop.shape) // 5
    inside = crop[rim : crop.shape[0] - rim, rim : crop.shape[1] - rim]
    darkest, ground, lightest = (quantile(inside, share) for share in (0.02, 0.5, 0.98))
    is_light = lightest > 1.5 * ground + 20 and lightest - ground > 3 * (ground - darkest)
    return 255 - crop if is_light else crop

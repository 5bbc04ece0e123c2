"""A picture's numbers in reading order, whether they stand in a table or not."""

from collections.abc import Iterator
from itertools import groupby

import cv2
import numpy as np

from digitpad.reading.cells import RIM, read_crop
from digitpad.reading.page import read_page
from digitpad.reading.passage import Passage
from digitpad.reading.reader import Reader
from digitpad.vision.decode import Pixels
from digitpad.vision.grids import Grid, GridCell, with_dark_ink
from digitpad.vision.paper import quantile, square


def passages_in(grey: Pixels, grids: list[Grid], reach: int, reader: Reader) -> list[list[Passage]]:
    """A row for each line of writing, and for each row of a table that holds any."""
    rows = []
    rest = grey
    for grid in grids:
        for _, cells in groupby(grid.cells, lambda cell: cell.row):
            rows.append([p for cell in cells for p in passages_of(cell, grey, reader)])
        for passage in (passage for row in rows for passage in row):
            passage.complete &= not grid.doubt
        rest = painted_over(rest, grid.nodes)
    rows += read_page(rest, reach, reader).passages
    return rows if rest is grey else sorted(filter(None, rows), key=level_of)


def level_of(row: list[Passage]) -> float:
    return float(row[0].in_picture(row[0].characters)[1::2].mean())


def passages_of(cell: GridCell, grey: Pixels, reader: Reader) -> Iterator[Passage]:
    crop = with_dark_ink(cell.crop(grey))
    rim = RIM * min(crop.shape)
    right, bottom = crop.shape[1] - rim, crop.shape[0] - rim
    corners = np.array([[rim, rim], [right, rim], [right, bottom], [rim, bottom]], np.float32)
    to_picture = cv2.getPerspectiveTransform(corners, cell.corners.astype(np.float32))
    for row in read_crop(crop, reader).passages:
        for passage in row:
            passage.to_picture = to_picture @ passage.to_picture
            yield passage


def painted_over(grey: Pixels, nodes: Pixels) -> Pixels:
    """With plain paper in place of a table, borders and all."""
    outline = cv2.convexHull(nodes.reshape(-1, 2).astype(np.int32))
    table = cv2.fillConvexPoly(np.zeros_like(grey), outline, [1])
    x, y, width, height = cv2.boundingRect(table)
    paper = quantile(grey[y : y + height, x : x + width], 0.8)
    return np.where(cv2.dilate(table, square(max(grey.shape) // 80)), np.uint8(paper), grey)

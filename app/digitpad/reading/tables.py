"""The ruled tables on every page of a picture or a document, cell by cell."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial

import cv2
import numpy as np

from digitpad.digits.verdict import Status
from digitpad.display import as_html
from digitpad.errors import TooLarge
from digitpad.reading.cells import read_cells
from digitpad.reading.reader import Reader, load_reader
from digitpad.reading.results import Alternative, Field, Rectangle
from digitpad.reading.upright import check_rotation, upright_turn
from digitpad.vision.arrays import Pixels
from digitpad.vision.decode import decode
from digitpad.vision.documents import Page, Source, pages_of
from digitpad.vision.grids import Grid, GridCell, find_grids, turned, turned_grids
from digitpad.vision.normalise import CLOSE_LOOK
from digitpad.vision.paper import to_grey

MAX_CELLS = 5_000  # on one page
TURN_SAMPLE = 30  # written cells: enough to tell which way up a page is
NO_TABLE = "no ruled table was found"


@dataclass
class Cell:
    text: str
    """A number; empty for an empty cell; `?` for words or other marks."""
    status: Status
    """`ok` is safe to use unchecked. An empty cell is `blank`, and words are `not_a_digit`."""
    confidence: float | None
    """The chance that the text is right. Null where another cell covers this position."""
    box: Rectangle
    """x, y, width and height, in pixels of the turned page."""
    corners: list[tuple[int, int]]
    """x and y of each corner, clockwise from the top left."""
    alternatives: list[Alternative]
    """The next best readings, likeliest first."""
    span: tuple[int, int]
    """The rows and columns that it covers; 0 and 0 where another cell covers this position."""


@dataclass
class Table:
    status: Status
    """`ok` when the grid is sure and every cell is `ok`, `blank` or a heading."""
    box: Rectangle
    """x, y, width and height, in pixels of the turned page."""
    doubt: str | None
    """Why the rows or columns themselves may be wrong."""
    rows: list[list[Cell]]
    """All of one length. A merged cell's content stands in its first position."""


@dataclass
class TablePage:
    page: int
    """Its number in the document, from 1."""
    width: int
    """Of the turned page."""
    height: int
    """Of the turned page."""
    rotation: int
    """Degrees clockwise by which the page was turned to make it upright: 0, 90, 180 or 270."""
    tables: list[Table]
    """In reading order, but those that the picture's edge cuts come last."""


@dataclass
class Tables:
    status: Status
    """`ok` when every page has a table and all are `ok` or empty; `blank` for no table at all."""
    message: str | None
    """Says so if a page has no table."""
    page_count: int
    """Of the whole document, even if one page was asked for."""
    pages: list[TablePage]
    """In order."""
    model: str
    """The model that answered."""

    def _repr_html_(self) -> str:
        return as_html("tables", self)


def read_tables(
    source: Source,
    reader: Reader | None = None,
    *,
    rotation: int | None = None,
    before_page: Callable[[], object] = lambda: None,
    parallel: bool = False,
) -> Tables:
    """Read every page, with only one in memory at a time.

    Each is turned `rotation` degrees clockwise, or else whichever way reads best. `before_page`
    may show progress, or raise to stop the work. `parallel` lets it fork a worker for each CPU.
    """
    check_rotation(rotation)
    reader = reader if isinstance(reader, Reader) else load_reader()
    pages = []
    for page in pages_of(source):
        before_page()
        pages.append(read_table_page(page, reader, rotation, parallel))
    return gathered(pages, page.page_count if isinstance(page, Page) else 1, reader.name)


def gathered(pages: list[TablePage], page_count: int, model: str) -> Tables:
    statuses = [table.status for page in pages for table in page.tables]
    bare = [str(page.page) for page in pages if not page.tables]
    if not statuses:
        return Tables("blank", NO_TABLE, page_count, pages, model)
    if bare:  # it may hold one that was missed
        message = f"{NO_TABLE} on page{'s' * (len(bare) > 1)} {', '.join(bare)}"
        return Tables("unsure", message, page_count, pages, model)
    return Tables(overall(statuses), None, page_count, pages, model)


def read_table_page(
    source: Source, reader: Reader, rotation: int | None, parallel: bool
) -> TablePage:
    picture = decode(source, CLOSE_LOOK)
    grey = turned(to_grey(picture.pixels), rotation or 0)
    grids = find_grids(grey)
    if sum(len(grid.blocks) for grid in grids) > MAX_CELLS:
        raise TooLarge(f"the page is over the limit of {MAX_CELLS:,} cells")
    fields = read_cells(grey, cells_of(grids), reader, parallel)
    turn = table_turn(grey, cells_of(grids), fields, reader, parallel) if rotation is None else 0
    rotation = rotation or turn
    if turn:
        grids = turned_grids(grids, rotation, grey.shape)
        grey = turned(grey, rotation)
        fields = read_cells(grey, cells_of(grids), reader, parallel)

    size = (picture.height, picture.width) if rotation % 180 else (picture.width, picture.height)
    remaining = iter(fields)
    tables = [as_table(grid, remaining, np.divide(size, grey.shape[::-1]), size) for grid in grids]
    return TablePage(source.number if isinstance(source, Page) else 1, *size, rotation, tables)


def cells_of(grids: list[Grid]) -> list[GridCell]:
    return [cell for grid in grids for cell in grid.cells]


def table_turn(
    grey: Pixels, cells: list[GridCell], fields: list[Field], reader: Reader, parallel: bool
) -> int:
    """Judged on a sample of the cells. `fields` are all of them, read as the page came."""
    written = [index for index, field in enumerate(fields) if field.text]
    sample = np.random.default_rng(0).permutation(written)[:TURN_SAMPLE]
    read_turned = partial(read_cells, grey, [cells[index] for index in sample], reader, parallel)
    return upright_turn([fields[index] for index in sample], read_turned)


def as_table(grid: Grid, fields: Iterator[Field], scale: Pixels, size: tuple[int, int]) -> Table:
    """Takes as many `fields` as the grid has cells."""

    def on_page(corners: Pixels) -> tuple[Rectangle, list[tuple[int, int]]]:
        points = np.rint(corners * scale).astype(np.int32)
        x, y, width, height = cv2.boundingRect(
            np.clip(points, 0, np.subtract(size, 1), dtype=np.int32)
        )
        return (x, y, width, height), [(x, y) for x, y in points.tolist()]

    cells = {}
    for cell, field in zip(grid.cells, fields, strict=False):
        box, corners = on_page(cell.corners)
        for down, across in np.ndindex(cell.span):
            cells[cell.row + down, cell.column + across] = (
                Cell("", "blank", None, box, corners, [], (0, 0))
                if down or across
                else Cell(
                    field.text,
                    field.status,
                    field.confidence,
                    box,
                    corners,
                    field.alternatives,
                    cell.span,
                )
            )
    rows = [[cells[row, column] for column in range(grid.shape[1])] for row in range(grid.shape[0])]
    status = "unsure" if grid.doubt else table_status(rows)
    return Table(status, on_page(grid.corners)[0], grid.doubt, rows)


def table_status(rows: list[list[Cell]]) -> Status:
    """Words among numbers, both along their row and down their column, may be a number unread."""
    statuses = np.array([[cell.status for cell in row] for row in rows])
    numbers = statuses == "ok"
    among_numbers = numbers.any(axis=0) & numbers.any(axis=1, keepdims=True)
    if (among_numbers & (statuses == "not_a_digit")).any():
        return "unsure"
    return overall(cell.status for row in rows for cell in row)


def overall(statuses: Iterable[Status]) -> Status:
    present = set(statuses)
    order: list[Status] = ["unsure", "ok", "not_a_digit", "blank"]
    return next(status for status in order if status in present)

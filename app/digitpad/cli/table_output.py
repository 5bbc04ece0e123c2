"""Tables as sheets of a workbook, as rows of a CSV file, and as text for a terminal."""

from collections.abc import Iterator

import numpy as np
from PIL import Image

from digitpad.cli.inputs import Input
from digitpad.cli.progress import shown
from digitpad.cli.results import Record, as_cell, starred
from digitpad.reading.tables import Cell, Table, TablePage
from digitpad.system.workbook import Sheet, SheetCell, as_thumbnail
from digitpad.vision.decode import decode
from digitpad.vision.grids import rectified, turned
from digitpad.vision.normalise import CLOSE_LOOK

HEADER = "file,table,row,column,text,status"


def tables_in(record: Record) -> Iterator[tuple[int, Table]]:
    return enumerate((table for page in record.get("pages", []) for table in page.tables), 1)


def warnings_in(record: Record) -> Iterator[str]:
    if record.get("message"):
        yield record["message"]
    for number, table in tables_in(record):
        if table.doubt:
            yield f"check the rows and columns of table {number}: {table.doubt}"


def sheets_of(picture: Input, page: TablePage) -> list[Sheet]:
    """A cell of words carries its picture, since its text is only `?`."""
    if not page.tables:
        return []
    pixels = turned(decode(picture.source, CLOSE_LOOK).pixels, page.rotation)
    scale = pixels.shape[1] / page.width

    def as_sheet_cell(cell: Cell) -> SheetCell:
        result = SheetCell(cell.text, cell.status == "unsure", cell.span)
        if cell.text == "?":
            crop = rectified(pixels, scale * np.array(cell.corners), margin=0)
            result.picture = as_thumbnail(Image.fromarray(crop))
        return result

    name = picture.path.stem + picture.fragment.replace("#page=", " page ")
    return [
        Sheet(
            f"{name} table {number}" if len(page.tables) > 1 else name,
            [list(map(as_sheet_cell, row)) for row in table.rows],
            table.doubt,
        )
        for number, table in enumerate(page.tables, 1)
    ]


def sheet_of_failures(records: list[Record]) -> list[Sheet]:
    """So that a workbook that is passed on still says what is missing from it."""
    rows = [
        [SheetCell(record["file"]), SheetCell(cause, doubtful=True)]
        for record in records
        if (cause := record.get("error") or record.get("message"))
    ]
    return [Sheet("Not read", rows)] if rows else []


def csv_rows(records: list[Record]) -> Iterator[tuple[object, ...]]:
    """A picture with no table, or an error, has one row all the same."""
    for record in records:
        file = as_cell(record["file"])
        if record.get("error") or record.get("message"):
            yield file, "", "", "", "", record["status"]
        for number, table in tables_in(record):
            for row, cells in enumerate(table.rows, 1):
                for column, cell in enumerate(cells, 1):
                    yield file, number, row, column, cell.text, cell.status


def print_tables(record: Record) -> None:
    """In columns, with a star after each doubtful cell."""
    for number, table in tables_in(record):
        print(f"{shown(record['file'])}: table {number} ({table.status.replace('_', ' ')})")
        rows = [[starred(cell.text or "_", cell.status) for cell in row] for row in table.rows]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        for row in rows:
            print(" ", "  ".join(map(str.ljust, row, widths, strict=True)).rstrip())

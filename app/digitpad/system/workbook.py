"""Excel workbooks in which every text stays exactly as it was read or typed."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import count, product
from typing import Any, BinaryIO

from PIL import Image

from digitpad.system.output_kinds import HEAD_BYTES, OutputKind

MEDIA_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
AUTHOR = "digitpad"
DOUBTFUL = "#FFD8A8"
PLAIN_NUMBER = re.compile(r"(?!-[0.]*$)-?(0|[1-9][0-9]*)(?:\.([0-9]+))?")
EXACT_DIGITS = 15  # a spreadsheet rounds the rest
LONGEST_NAME = 31  # Excel's limit for a sheet
# In pixels, as Excel shows them.
PICTURE_HEIGHT, NARROWEST, WIDEST, CHARACTER_WIDTH = 48, 64, 400, 8


@dataclass
class SheetCell:
    text: str
    doubtful: bool = False
    span: tuple[int, int] = (1, 1)
    picture: bytes | None = None
    """From `as_thumbnail`."""


@dataclass
class Sheet:
    name: str
    rows: Sequence[Sequence[SheetCell]]
    doubt: str | None = None


def as_thumbnail(image: Image.Image) -> bytes:
    """Twice the size at which it is shown, so that it stays sharp when the sheet is enlarged."""
    image.thumbnail((2 * WIDEST, 2 * PICTURE_HEIGHT))
    file = io.BytesIO()
    image.save(file, "JPEG", quality=80)
    return file.getvalue()


def write_workbook(sheets: Iterable[Sheet]) -> bytes:
    from xlsxwriter import Workbook  # slow to import, and most runs write no workbook

    file = io.BytesIO()
    with Workbook(file, {"in_memory": True}) as book:
        book.set_properties({"author": AUTHOR})
        writer = Writer(book)
        for sheet in sheets:
            writer.add(sheet)
    return file.getvalue()


class Writer:
    def __init__(self, book: Any) -> None:
        self.book = book
        self.names = {"history"}  # Excel keeps this one for itself
        self.style = cache(self.new_style)

    def new_style(self, number_format: str, doubtful: bool) -> Any:
        colour = {"bg_color": DOUBTFUL} if doubtful else {}
        return self.book.add_format({"num_format": number_format, "align": "right"} | colour)

    def add(self, sheet: Sheet) -> None:
        page = self.book.add_worksheet(self.free_name(sheet.name))
        page.ignore_errors({"number_stored_as_text": "A1:XFD1048576"})
        if sheet.doubt:
            page.set_tab_color(DOUBTFUL)
            page.write_comment(0, 0, f"Check the rows and columns: {sheet.doubt}.")
        widths: dict[int, float] = {}
        covered: set[tuple[int, int]] = set()
        for row, cells in enumerate(sheet.rows):
            for column, cell in enumerate(cells):
                if (row, column) in covered:
                    continue
                others = covered_by(sheet, row, column, covered)
                if others:
                    page.merge_range(row, column, *others[-1], "", self.style("@", cell.doubtful))
                    covered.update(others)
                self.write(page, row, column, cell)
                width: float = CHARACTER_WIDTH * (len(cell.text) + 1)
                if cell.picture:
                    width = show_picture(page, row, column, cell.picture)
                last = others[-1][1] if others else column
                for shared in range(column, last + 1):
                    widths[shared] = max(widths.get(shared, NARROWEST), width / (last - column + 1))
        for column, width in widths.items():
            page.set_column_pixels(column, column, round(min(width, WIDEST)))

    def write(self, page: Any, row: int, column: int, cell: SheetCell) -> None:
        text = cell.text
        number_format = format_of(text)
        style = self.style(number_format, cell.doubtful)
        if not text:
            page.write_blank(row, column, None, style)
        elif number_format != "@":
            page.write_number(row, column, float(text), style)
        elif text.startswith("<r>"):  # XlsxWriter would take it for markup of its own
            page.write_rich_string(row, column, text[0], text[1], text[2:], style)
        else:
            page.write_string(row, column, text, style)

    def free_name(self, wanted: str) -> str:
        """A long name keeps its end, which tells one page or table from the next."""
        printable = "".join(filter(str.isprintable, wanted))
        plain = re.sub(r"[\[\]:*?/\\\U00010000-\U0010ffff]", " ", printable)
        for number in count(1):
            suffix = f" ({number})" if number > 1 else ""
            name = (plain[len(suffix) - LONGEST_NAME :].strip("' ") or "Table") + suffix
            if name.lower() not in self.names:
                break
        self.names.add(name.lower())
        return name


def format_of(text: str) -> str:
    """The number format that shows this very text, closing zeros and all; else "@", for text."""
    number = PLAIN_NUMBER.fullmatch(text)
    if not number or sum(map(str.isdigit, text)) > EXACT_DIGITS:
        return "@"
    decimals = number[2] or ""
    # "General" drops closing zeros, and shows long and very small numbers in scientific form.
    if decimals.endswith("0") or decimals.startswith("000") or len(text) > 10:
        return ("0." + "0" * len(decimals)).rstrip(".")
    return "General"


def covered_by(
    sheet: Sheet, row: int, column: int, covered: set[tuple[int, int]]
) -> list[tuple[int, int]]:
    """The other positions of a merged cell. None if merging would hide something, or overlap."""
    rows, columns = sheet.rows[row][column].span
    others = []
    if row + rows > len(sheet.rows) or column + columns > len(sheet.rows[row]):
        return []
    for down, across in product(range(row, row + rows), range(column, column + columns)):
        if (down, across) == (row, column):
            continue
        if across >= len(sheet.rows[down]) or (down, across) in covered:
            return []
        other = sheet.rows[down][across]
        if other.text or other.picture or max(other.span) > 1:
            return []
        others.append((down, across))
    return others


def show_picture(page: Any, row: int, column: int, picture: bytes) -> float:
    """Lay the picture over its cell, to move with it. Returns the width that it takes."""
    width, height = Image.open(io.BytesIO(picture)).size
    scale = min(PICTURE_HEIGHT / height, WIDEST / width)
    page.set_row_pixels(row, PICTURE_HEIGHT + 2)
    place = {"x_scale": scale, "y_scale": scale, "x_offset": 1, "y_offset": 1}
    content = {"image_data": io.BytesIO(picture), "description": "As written"}
    page.insert_image(row, column, "cell.jpg", place | content)
    return width * scale + 2


def is_untouched_workbook(file: BinaryIO) -> bool:
    """One that a spreadsheet has saved since may hold a person's corrections."""
    try:
        with zipfile.ZipFile(file) as archive, archive.open("docProps/core.xml") as properties:
            head = properties.read(HEAD_BYTES)
    except zipfile.BadZipFile, KeyError, RuntimeError, zlib.error:
        return False
    made_and_saved = set(re.findall(rb"<dcterms:(?:created|modified)[^>]*>([^<]*)", head))
    return f"<cp:lastModifiedBy>{AUTHOR}<".encode() in head and len(made_and_saved) == 1


WORKBOOK = OutputKind("an unedited digitpad workbook", (".xlsx",), is_untouched_workbook)

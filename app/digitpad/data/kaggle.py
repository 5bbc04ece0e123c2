"""Kaggle's Digit Recognizer files: `label,pixel0,...,pixel783`, with or without the label."""

import csv
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path

import numpy as np

from digitpad.errors import DigitpadError
from digitpad.nn.layers import Array

PIXELS = 784
SEPARATORS = ",;\t| "
NUMBER = re.compile(r"[-+]?\d+([.,]\d*)?([eE][-+]?\d+)?")
Line = tuple[int, str]


@dataclass(frozen=True)
class Layout:
    separator: str
    width: int
    pixels: list[int]  # columns, in pixel order
    label: int | None

    def cells(self, text: str) -> list[str]:
        return split_cells(text, self.separator)


def read_csv(path: Path) -> tuple[Array, Array | None]:
    """The pictures, and their labels if the file has them."""
    try:
        with path.open(encoding="utf-8-sig", errors="replace") as file:
            lines = ((n, text) for n, text in enumerate(file, 1) if text.strip(SEPARATORS + '"\n'))
            layout, rows = find_table(lines)
            blocks = [parse(block, layout) for block in iter(lambda: list(islice(rows, 1000)), [])]
        if not blocks:
            raise DigitpadError("there are no rows below the header")
        table = np.concatenate(blocks)
        pictures = table[:, :PIXELS].reshape(-1, 28, 28)
        if layout.label == 0 and not table[:, PIXELS].any() and table[:, PIXELS - 1].any():
            raise DigitpadError("the labels seem to be last: add a header that names them `label`")
    except OSError as error:
        raise DigitpadError(f"cannot read {path}: {error.strerror}") from error
    except (DigitpadError, csv.Error) as error:
        raise DigitpadError(f"{path}: {error}") from error
    if pictures.max() <= 1:
        pictures = pictures * np.float32(255)
    labels = None if layout.label is None else table[:, PIXELS].astype(np.uint8)
    return pictures.round().astype(np.uint8), labels


def split_cells(text: str, separator: str) -> list[str]:
    cells = next(csv.reader([text.strip(" \n")], delimiter=separator, skipinitialspace=True))
    while cells and not cells[-1].strip():
        cells.pop()
    return [cell.strip().lower() for cell in cells]


def find_table(lines: Iterator[Line]) -> tuple[Layout, Iterator[Line]]:
    """Skip any title, and learn the columns from the header or else from the first row."""
    for number, text in islice(lines, 100):
        if "\0" in text:
            raise DigitpadError("it is not UTF-8 text: save it as CSV UTF-8")
        separator = next((s for s in ";\t|," if text.count(s) >= 100), " ")
        cells = split_cells(text, separator)
        numbers = sum(bool(NUMBER.fullmatch(cell)) for cell in cells)
        if len(cells) >= PIXELS and (numbers < PIXELS / 2 or cells[-1] in ("783", "784")):
            return from_header(cells, separator, number), lines
        if len(cells) in (PIXELS, PIXELS + 1):
            first = len(cells) - PIXELS
            layout = Layout(
                separator, len(cells), [*range(first, len(cells))], 0 if first else None
            )
            return layout, chain([(number, text)], lines)
        # A broken first row must not pass for a title, or every later ImageId would be one out.
        if len(NUMBER.findall(text)) >= 100 or re.fullmatch(r"(\d+[,;\t|]){2,}\d*", text.strip()):
            count = len(cells if '"' in text else re.split(r"[,;\t| ]+", text.strip()))
            raise DigitpadError(f"line {number} has {count} values, not 784 or 785")
    raise DigitpadError("there is no table of 784 pixel columns in it")


def from_header(names: list[str], separator: str, number: int) -> Layout:
    label = names.index("label") if "label" in names else None
    others = [column for column in range(len(names)) if column != label]
    numbered = {
        int(found[1]): column
        for column in others
        if (found := re.fullmatch(r"pixel[ _-]?(\d{1,4})", names[column]))
    }
    pixels = [numbered[index] for index in sorted(numbered)] or others
    if len(pixels) != PIXELS:
        raise DigitpadError(f"line {number}: the header names {len(pixels)} pixel columns, not 784")
    return Layout(separator, len(names), pixels, label)


def parse(rows: list[Line], layout: Layout) -> Array:
    """Rows as (count, 784 pixels then any label), or an error that names the first bad line."""
    wanted = layout.pixels + ([] if layout.label is None else [layout.label])
    texts = [text.rstrip(SEPARATORS + "\n") for _, text in rows]
    # Whole numbers, as nearly all files hold, are read ten times faster as integers. They must be
    # known to be whole: NumPy 2.2 would cut 0.5 to 0 with only a warning.
    whole = not "".join(texts).encode().translate(None, b'0123456789"' + SEPARATORS.encode())
    with suppress(ValueError):  # decimal commas and mistakes are left to `parse_row`
        table = np.loadtxt(
            texts,
            np.int64 if whole else np.float64,
            comments=None,
            delimiter=layout.separator,
            quotechar='"',
            ndmin=2,
        )
        if table.shape == (len(rows), layout.width):
            table = table.take(wanted, axis=1)
            in_range = table.min() >= 0 and table.max() <= 255
            if in_range and np.isin(table[:, PIXELS:], range(10)).all():
                return table.astype(np.uint8 if whole else np.float32)
    return np.array([parse_row(row, layout, wanted) for row in rows])


def parse_row(row: Line, layout: Layout, wanted: list[int]) -> Array:
    number, text = row
    cells = layout.cells(text)
    if len(cells) != layout.width:
        raise DigitpadError(f"line {number} has {len(cells)} values, not {layout.width}")
    try:
        values = np.array([cells[column].replace(",", ".") for column in wanted], float)
    except ValueError as error:
        column = next(c for c in wanted if not NUMBER.fullmatch(cells[c]))
        raise DigitpadError(f"line {number}, column {column + 1} is not a number") from error
    if not ((values[:PIXELS] >= 0) & (values[:PIXELS] <= 255)).all():
        raise DigitpadError(f"line {number} has a pixel outside 0 to 255")
    if not np.isin(values[PIXELS:], range(10)).all():
        raise DigitpadError(f"line {number} has a label that is not a digit from 0 to 9")
    return values.astype(np.float32)

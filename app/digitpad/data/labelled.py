"""What `--data` takes for a line model: a folder of pictures with a `labels.csv` of `file,text`."""

import csv
import io
import re
from pathlib import Path
from typing import NamedTuple

from digitpad.errors import DigitpadError

COLUMNS = ("file", "text")
DASH = re.compile("[\N{HYPHEN}-\N{EM DASH}\N{MINUS SIGN}]")  # what an editor makes of a typed one


class Labelled(NamedTuple):
    file: Path
    text: str


def labels_file(folder: Path) -> Path | None:
    files = sorted(folder.iterdir()) if folder.is_dir() else []
    return next((file for file in files if file.name.lower() == "labels.csv"), None)


def load_labelled(folder: Path) -> list[Labelled]:
    if not (path := labels_file(folder)):
        raise DigitpadError(f"{folder} is not a folder with a labels.csv of file,text")
    try:
        content = path.read_text("utf-8-sig")
    except UnicodeDecodeError as error:
        raise DigitpadError(f"{path} is not UTF-8 text: save it as CSV UTF-8") from error
    try:
        pictures = [labelled(folder, *row) for row in rows_of(content)]
    except (DigitpadError, csv.Error) as error:
        raise DigitpadError(f"{path}: {error}") from error
    if not pictures:
        raise DigitpadError(f"{path} has no rows below its header")
    return pictures


def rows_of(content: str) -> list[tuple[int, str, str]]:
    """The line number, file and text of each row below the header."""
    for separator in ",;\t|":
        reader = csv.reader(io.StringIO(content), delimiter=separator, skipinitialspace=True)
        names = ([cell.strip().lower() for cell in row] for row in reader)
        if header := next((row for row in names if set(COLUMNS) <= set(row)), None):
            break
    else:
        raise DigitpadError("it needs a header that names the columns `file` and `text`")
    file, text = map(header.index, COLUMNS)
    named = max(index for index, name in enumerate(header) if name) + 1
    rows = []
    for row in reader:
        cells = [cell.strip() for cell in row]
        if any(cells[named:]):
            raise DigitpadError(
                f"line {reader.line_num} has too many cells: quote any text with {separator!r}"
            )
        if any(cells) and len(cells) <= max(file, text):
            raise DigitpadError(f"line {reader.line_num} lacks a file or a text")
        if any(cells):
            rows.append((reader.line_num, cells[file], cells[text]))
    return rows


def labelled(folder: Path, line: int, name: str, text: str) -> Labelled:
    file = folder / name.replace("\\", "/")
    if not file.is_file():
        raise DigitpadError(f"line {line} names {name!r}, which is not a file in {folder}")
    if re.fullmatch(r"\d([.,]\d+)?[Ee]\+\d+", text):
        raise DigitpadError(
            f"line {line} has {text}, a spreadsheet's rounding: save the column as text"
        )
    lines = (" ".join(own.split()) for own in DASH.sub("-", text).splitlines())
    return Labelled(file, re.sub(r"[^0-9.,/:+\n -]+", "?", "\n".join(filter(None, lines))))

"""Writing out a result for each picture: as JSON, as a spreadsheet or in words."""

import csv
import io
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import msgspec

from digitpad.cli.inputs import Inputs
from digitpad.cli.progress import say, shown
from digitpad.errors import DigitpadError
from digitpad.system.outputs import is_stream, replacing
from digitpad.system.workbook import WORKBOOK, Sheet, write_workbook

type Record = dict[str, Any]


def as_records(inputs: Inputs, results: Iterable[object]) -> list[Record]:
    """Each picture's name, with the fields of its result or with its error."""
    records = []
    for picture, result in zip(inputs.pictures, results, strict=True):
        failed = isinstance(result, DigitpadError)
        name = picture.name.encode(errors="replace").decode()  # a name need not be valid Unicode
        fields = {"status": "error", "error": str(result)} if failed else vars(result)
        records.append({"file": name} | fields)
    return records


def as_cell(name: str) -> str:
    """The same path, in a form that no spreadsheet takes for a formula."""
    return (
        f"./{name}" if name.lstrip().startswith(("=", "+", "-", "@")) or name[0].isspace() else name
    )


def print_json(records: list[Record]) -> None:
    sys.stdout.buffer.write(msgspec.json.encode(records) + b"\n")


def as_csv(header: str, rows: Iterable[Sequence[object]]) -> str:
    text = io.StringIO()
    text.write(header + "\n")
    csv.writer(text, quoting=csv.QUOTE_NONNUMERIC, lineterminator="\n").writerows(rows)
    return text.getvalue()


def save_csv(path: Path, header: str, rows: Iterable[Sequence[object]]) -> None:
    """Excel needs a byte-order mark to read UTF-8. Scripts trip on it, so ASCII goes without."""
    text = as_csv(header, rows)
    with replacing(path) as file:
        file.write(text.encode("utf-8" if text.isascii() or is_stream(path) else "utf-8-sig"))
    say(f"Saved {shown(str(path))}")


def is_workbook(path: Path | None) -> bool:
    return path is not None and path.suffix.lower() in WORKBOOK.suffixes


def save_workbook(path: Path, sheets: Iterable[Sheet]) -> None:
    with replacing(path) as file:
        file.write(write_workbook(sheets))
    say(f"Saved {shown(str(path))}")


def starred(text: str, status: str) -> str:
    """The mark of doubt, for where colour is missing or unseen. `?` already stands for words."""
    return f"{text}*" if status == "unsure" else text


def exit_status(records: list[Record]) -> int:
    return int(any(record["status"] == "error" for record in records))

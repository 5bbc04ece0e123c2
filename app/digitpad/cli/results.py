"""What `predict` and `read` share: going through many files, and writing out the results."""

import csv
import io
import sys
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import orjson

from digitpad.cli.progress import progress, say
from digitpad.errors import DigitpadError
from digitpad.system.file_pool import over_files
from digitpad.system.outputs import replacing
from digitpad.vision.decode import images_in

Result = TypeVar("Result")


def image_files(paths: Sequence[Path]) -> list[Path]:
    """Folders are opened up. One with no images stays in the list, to fail in its turn."""
    return [file for path in paths for file in (images_in(path) if path.is_dir() else []) or [path]]


def each_file(work: Callable[[Path], Result], files: list[Path]) -> list[Result | DigitpadError]:
    """Each file's result, or its error: one bad file does not stop the rest."""
    results: list[Result | DigitpadError] = []
    for result in progress(over_files(partial(attempt, work), files), len(files), "Reading"):
        if isinstance(result, DigitpadError):
            say(f"digitpad: {shown(files[len(results)])}: {result}")
        results.append(result)
    return results


def attempt(work: Callable[[Path], Result], file: Path) -> Result | DigitpadError:
    try:
        if file.is_dir():
            raise DigitpadError("there are no images in this folder")
        return work(file)
    except DigitpadError as error:
        return DigitpadError(str(error))  # without its traceback, which holds the picture


def as_record(file: Path, result: object) -> dict[str, Any]:
    failed = isinstance(result, DigitpadError)
    name = str(file).encode(errors="replace").decode()
    return {"file": name} | ({"status": "error", "error": str(result)} if failed else vars(result))


def shown(file: Path | str) -> str:
    """A name that cannot move a terminal's cursor."""
    return "".join(character if character.isprintable() else "?" for character in str(file))


def as_cell(name: str) -> str:
    """The same path, in a form that no spreadsheet takes for a formula."""
    return (
        f"./{name}" if name.lstrip().startswith(("=", "+", "-", "@")) or name[0].isspace() else name
    )


def print_json(records: list[dict[str, Any]]) -> None:
    sys.stdout.buffer.write(orjson.dumps(records, option=orjson.OPT_APPEND_NEWLINE))


def as_csv(header: str, rows: Iterable[Sequence[object]]) -> str:
    text = io.StringIO()
    text.write(header + "\n")
    csv.writer(text, quoting=csv.QUOTE_NONNUMERIC, lineterminator="\n").writerows(rows)
    return text.getvalue()


def save_text(path: Path, text: str) -> None:
    with replacing(path) as file:
        file.write(text.encode())
    say(f"Saved {path}")


def exit_status(records: list[dict[str, Any]]) -> int:
    return int(any(record["status"] == "error" for record in records))

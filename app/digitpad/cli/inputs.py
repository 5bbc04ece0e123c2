"""From the paths on a command line to one picture after another, losing none on the way."""

import os
import re
import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from digitpad.cli.progress import progress, say, shown
from digitpad.errors import DigitpadError, is_out_of_memory
from digitpad.system.file_pool import over_files
from digitpad.system.folders import walk
from digitpad.vision.documents import (
    PICTURE_SUFFIXES,
    SUFFIXES,
    Page,
    Source,
    pages_of,
    select_page,
)

STANDARD_INPUT = Path("-")
NO_MEMORY = "there is not enough memory for this picture"
KILLED = "its worker was killed, perhaps for lack of memory"


@dataclass(frozen=True)
class Input:
    """An image file, a page of a document, or a path that could not be read."""

    path: Path
    source: Source
    error: str | None = None

    @property
    def fragment(self) -> str:
        return self.source.fragment if isinstance(self.source, Page) else ""

    @property
    def name(self) -> str:
        return f"{self.path}{self.fragment}"


@dataclass
class Inputs:
    pictures: list[Input] = field(default_factory=list)
    passed_over: list[Path] = field(default_factory=list)  # a folder's files of other kinds

    @property
    def paths(self) -> list[Path]:
        return [picture.path for picture in self.pictures]


def find_inputs(paths: Sequence[Path]) -> Inputs:
    """Folders are opened into files, and documents into pages. What fails keeps its place."""
    inputs = Inputs()
    for path in paths:
        if not is_folder(path):
            inputs.pictures += pages_in(path)
            continue
        listing = walk(path, SUFFIXES)
        found = [Input(place, place, cause) for place, cause in listing.unreadable.items()]
        for file in listing.files:  # opening each picture here would delay a large folder
            is_picture = file.suffix.lower() in PICTURE_SUFFIXES
            found += [Input(file, file)] if is_picture else pages_in(file)
        found.sort(key=lambda each: each.path.parts)
        inputs.pictures += found or [Input(path, path, "there are no images in this folder")]
        inputs.passed_over += listing.passed_over
    return inputs


def is_folder(path: Path) -> bool:
    try:
        return path != STANDARD_INPUT and path.is_dir()
    except OSError:  # reading it will name the cause
        return False


def pages_in(path: Path) -> list[Input]:
    """Every page, or the one that a name such as `scan.pdf#page=2` picks."""
    try:
        picked = re.fullmatch(r"(.+)#page=(\d{1,9})", str(path))
        if picked and not os.path.lexists(path):
            return [Input(Path(picked[1]), select_page(Path(picked[1]), int(picked[2])))]
        source = sys.stdin.buffer if path == STANDARD_INPUT else path
        return [Input(path, page) for page in pages_of(source)]
    except (DigitpadError, MemoryError) as error:
        return [Input(path, path, NO_MEMORY if is_out_of_memory(error) else str(error))]


def each_input[Result](
    work: Callable[[Input], Result], inputs: Inputs
) -> list[Result | DigitpadError]:
    """Each picture's result, or its error: one bad picture does not stop the rest."""
    pictures = inputs.pictures
    attempts: Iterator[Result | DigitpadError]
    attempts = over_files(partial(attempt, work), pictures, if_killed=DigitpadError(KILLED))
    results: list[Result | DigitpadError] = []
    for result in progress(attempts, len(pictures), "Reading"):
        if isinstance(result, DigitpadError):
            say(f"digitpad: {shown(pictures[len(results)].name)}: {result}")
        results.append(result)
    if others := inputs.passed_over:
        which = "1 file that is no image or PDF:"
        if len(others) > 1:
            which = f"{len(others):,} files that are no images or PDFs, such as"
        say(f"digitpad: passed over {which} {shown(str(others[0]))}")
    return results


def attempt[Result](work: Callable[[Input], Result], picture: Input) -> Result | DigitpadError:
    if picture.error:
        return DigitpadError(picture.error)
    try:
        return work(picture)
    except DigitpadError as error:
        return DigitpadError(str(error))  # without its traceback, which holds the picture
    except Exception as error:
        if is_out_of_memory(error):
            return DigitpadError(NO_MEMORY)
        raise

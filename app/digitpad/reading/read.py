"""Whole numbers: one or several lines of digits, with nothing dropped."""

import math
import re
from dataclasses import dataclass
from itertools import groupby, pairwise
from typing import Literal

from digitpad.digits.classify import Classifier, Status, load
from digitpad.errors import DigitpadError
from digitpad.reading.splitter import Part, split
from digitpad.vision.decode import Picture, Source, decode
from digitpad.vision.ink import find_ink
from digitpad.vision.lines import find_lines
from digitpad.vision.marks import Box
from digitpad.vision.normalise import CLOSE_LOOK

MAX_LENGTH = 200


@dataclass
class ReadDigit:
    digit: int
    confidence: float
    status: Literal["ok", "unsure"]
    box: tuple[int, int, int, int]
    """x, y, width and height, in pixels of the upright input."""
    probabilities: list[float]
    line: int


@dataclass
class ReadMark:
    """A point, comma or minus sign; or `?` for anything else, and for an empty box."""

    text: str
    box: tuple[int, int, int, int]
    line: int


@dataclass
class Reading:
    status: Status
    text: str
    digits: list[ReadDigit]
    marks: list[ReadMark]
    width: int
    height: int
    model: str


def read(
    source: Source, classifier: Classifier | None = None, length: int | None = None
) -> Reading:
    """Read every line. `length` is the number of digits to expect in the whole picture."""
    if length is not None and not 1 <= length <= MAX_LENGTH:
        raise DigitpadError(f"length must be from 1 to {MAX_LENGTH}")
    classifier = classifier or load()
    picture = decode(source, CLOSE_LOOK)
    ink = find_ink(picture.pixels)
    parts = split(find_lines(ink.marks), ink.cells, classifier, length)
    lines = [
        with_empty_cells(list(line), ink.cells) for _, line in groupby(parts, lambda p: p.line)
    ]
    digits, marks = [], []
    for part in (part for line in lines for part in line):
        box, answer = in_original(part.box, picture), part.prediction
        if answer and answer.confidence is not None and answer.probabilities:
            status: Literal["ok", "unsure"] = (
                "ok" if answer.status == "ok" and not part.doubtful else "unsure"
            )
            digits.append(
                ReadDigit(
                    int(part.text), answer.confidence, status, box, answer.probabilities, part.line
                )
            )
        else:
            marks.append(ReadMark(part.text, box, part.line))
    texts = ["".join(part.text for part in line) for line in lines]
    trusted = (
        all(digit.status == "ok" for digit in digits)
        and not any(part.doubtful for part in parts)
        and all(map(is_well_formed, texts))
        and length in (None, len(digits))
    )
    return Reading(
        "blank" if not parts else "not_a_digit" if not digits else "ok" if trusted else "unsure",
        "\n".join(texts),
        digits,
        marks,
        picture.width,
        picture.height,
        classifier.name,
    )


def is_well_formed(text: str) -> bool:
    """Whether all punctuation is where numbers have it. Elsewhere it is more likely dirt."""
    return re.fullmatch(r"-?\d+([.,-]\d+)*", text) is not None


def with_empty_cells(line: list[Part], cells: list[Box]) -> list[Part]:
    """Put a `?` for each empty box between two filled ones."""
    filled = line[:1]
    for before, after in pairwise(line):
        filled += [
            Part("?", cell, before.line)
            for cell in sorted(cells)
            if before.box.centre_x < cell.x
            and cell.right < after.box.centre_x
            and is_level(cell, before.box)
            and any(
                is_level(own, before.box)
                and own.x <= before.box.centre_x < own.right < own.x + 1.7 * cell.width
                for own in cells
            )
        ]
        filled.append(after)
    return filled


def is_level(cell: Box, character: Box) -> bool:
    return cell.shared_rows(character) > 0.3 * min(cell.height, character.height)


def in_original(box: Box, picture: Picture) -> tuple[int, int, int, int]:
    across, down = picture.width / picture.pixels.shape[1], picture.height / picture.pixels.shape[0]
    x, y = int(box.x * across), int(box.y * down)
    right = min(math.ceil(box.right * across), picture.width)
    return x, y, right - x, min(math.ceil(box.bottom * down), picture.height) - y

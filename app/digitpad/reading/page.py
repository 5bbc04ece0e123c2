"""Reading every line of a picture."""

from statistics import fmean
from typing import NamedTuple

import numpy as np

from digitpad.reading.bands import WIDE_GAP, read_band
from digitpad.reading.measures import (
    drop_empty_ends,
    keep_doubtful_digit,
    weigh_count,
    weigh_points,
    weigh_slashes,
)
from digitpad.reading.passage import Passage
from digitpad.reading.reader import Reader
from digitpad.reading.second_opinion import consult_digit_model
from digitpad.reading.swallowed import recover_last_digit
from digitpad.reading.unread import doubt_strays, is_unread, note_unread
from digitpad.reading.verdict import count_digits, is_clear
from digitpad.vision.blots import Blot, weight_of, writing_height
from digitpad.vision.decode import Pixels
from digitpad.vision.lines import Page, extent_of, find_lines, find_lines_in_cell
from digitpad.vision.marks import Box, edges_of
from digitpad.vision.strips import HEIGHT, SMALL_FIELD, Band

FIELD_HEIGHT = 3.5  # times its writing: a picture no taller is one field, to be seen whole
ONE_LINE = 1.5 * HEIGHT  # pixels: a lower picture has no room for two
FLATTEST = 100  # width over height, of a picture that is seen whole
MINOR = 0.4  # of the writing's height: specks, or what shows of a neighbouring line


class Rows(NamedTuple):
    passages: list[list[Passage]]  # in reading order
    blank_chance: float  # that there is no writing
    blots: list[Blot]


def read_page(grey: Pixels, reach: int, reader: Reader, rim: int = 0) -> Rows:
    """`reach` is wider than any stroke. Ink in the `rim` of a table's cell is its neighbours'."""
    if not rim and len(grey) < ONE_LINE and fits_a_strip(grey):
        # The network sees it all at about its own size, so there is nothing to find.
        page = Page(grey, np.eye(2, 3), [])
    else:
        page = (find_lines_in_cell if rim else find_lines)(grey, reach)
    height, width = page.grey.shape
    inside = Box(rim, rim, width - 2 * rim, height - 2 * rim)
    lines = [own for line in page.lines if (own := [b for b in line if inside.holds(b.box)])]
    size = writing_height([blot for line in lines for blot in line])
    lines = [line for line in lines if not is_minor(line, size, height)]
    blots = [blot for line in lines for blot in line]

    whole = (rim > 0 or is_one_field(lines, size, height)) and fits_a_strip(page.grey)
    passages, blank_chance = read_lines(page.grey, lines, reader, whole)
    inked = edges_of([blot.box for blot in blots])
    for passage in passages:
        passage.snap_to(inked)
        weigh_points(passage, page.grey)
        weigh_slashes(passage)
        consult_digit_model(passage, page.grey)
    if not all(blot.is_faint for blot in blots) or 2 * sum(map(is_clear, passages)) > len(passages):
        read = edges_of([box for passage in passages for box in passage.character_boxes])
        note_unread([blot for blot in blots if is_unread(blot, read, size, inside)], passages)
    elif height > SMALL_FIELD:  # creases, or what shows through from the other side
        passages = []
    handmade = edges_of([blot.box for blot in blots if blot.handmade])
    for passage in passages:
        if passage.complete and height > SMALL_FIELD:
            weigh_count(passage, handmade)
            drop_empty_ends(passage)
            keep_doubtful_digit(passage)
        recover_last_digit(passage, inked, page.grey)
        passage.to_picture[:2] = page.to_picture
    rows = in_rows(passages)
    doubt_strays(rows)
    return Rows(rows, blank_chance, blots)


def read_lines(
    grey: Pixels, lines: list[list[Blot]], reader: Reader, whole: bool
) -> tuple[list[Passage], float]:
    """The passages, and the chance that there are none. `whole` starts with a look at it all."""
    height, width = grey.shape
    passages: list[Passage] = []
    seen: list[Band] = []
    blank_chance = 1.0
    if whole:
        seen.append(Band(0, width, height / 2, height))
        found = read_band(grey, seen[0], reader)
        passages = [passage for passage in found if passage.text]
        blank_chance = 0 if passages else found[0].guesses[0].chance
    for line in lines:
        if all(was_read(blot, passages, seen) for blot in main_blots(line)):
            continue
        seen.append(band_round(line, width))
        for new in read_band(grey, seen[-1], reader):
            others = [old for old in passages if not outgrows(new, old)]
            if is_new(new, others, line):
                passages = [*others, new]
    return passages, blank_chance


def fits_a_strip(grey: Pixels) -> bool:
    height, width = grey.shape
    return bool(height / 4 < width < FLATTEST * height)


def has_writing(line: list[Blot]) -> bool:
    return any(blot.is_writing for blot in line)


def is_minor(line: list[Blot], size: float, picture_height: int) -> bool:
    extent = extent_of(line)
    if extent.y <= 0 or extent.bottom >= picture_height:  # cut off by the picture's edge
        return extent.height < 1.5 * MINOR * size
    legible = sum(blot.is_writing and blot.box.height > HEIGHT / 3 for blot in line)
    return extent.height < MINOR * size / (1 + legible)


def is_one_field(lines: list[list[Blot]], size: float, picture_height: int) -> bool:
    if picture_height < ONE_LINE:
        return True
    written = [extent_of(main_blots(line)) for line in lines if has_writing(line)]
    if any(box.shared_rows(written[0]) < 0.3 * box.height for box in written):
        return False
    return picture_height <= max(SMALL_FIELD, FIELD_HEIGHT * size)


def main_blots(line: list[Blot]) -> list[Blot]:
    heaviest = max(map(weight_of, line))
    return [blot for blot in line if weight_of(blot) > 0.25 * heaviest]


def band_round(line: list[Blot], picture_width: int) -> Band:
    """With room at both ends for what the finder took for a rule, or found too pale."""
    size, extent = writing_height(line), extent_of(line)
    body = extent_of([blot for blot in main_blots(line) if blot.box.height > size / 2] or line)
    left, right = (
        max(extent.x - WIDE_GAP * size, -size / 4),
        min(extent.right + WIDE_GAP * size, picture_width + size / 4),
    )
    return Band(left, right, body.centre_y, max(1.5 * size, 1.2 * body.height))


def was_read(blot: Blot, passages: list[Passage], seen: list[Band]) -> bool:
    """Whether it is part of a number, or the network has seen it whole and large enough."""
    box = blot.box
    return any(passage.box.holds(box) for passage in passages) or any(
        band.left <= box.centre_x <= band.right
        and abs(box.centre_y - band.middle) < (band.height - 0.8 * box.height) / 2
        and (FIELD_HEIGHT * box.height > band.height or band.height < 2 * HEIGHT)
        for band in seen
    )


def outgrows(new: Passage, old: Passage) -> bool:
    """Whether an earlier look saw only a part of this number."""
    is_longer = count_digits(new.text) > count_digits(old.text)
    return is_longer and is_clear(new) and new.box.holds(old.box)


def is_new(passage: Passage, passages: list[Passage], line: list[Blot]) -> bool:
    """Whether it is neither a second sight of a number, nor a vague one of the paper's pattern."""
    pale_number = count_digits(passage.text) and any(b.handmade and not b.is_faint for b in line)
    if not passage.text or not (pale_number or is_clear(passage) or has_writing(line)):
        return False
    return not any(
        other.box.holds(passage.box) or passage.box.holds(other.box) for other in passages
    )


def in_rows(passages: list[Passage]) -> list[list[Passage]]:
    rows: list[list[Passage]] = []
    for passage in sorted(passages, key=lambda passage: passage.box.x):
        box = passage.box
        shares = [
            box.shared_rows(row[-1].box)
            / min(box.height, row[-1].box.height)
            * (box.centre_x > row[-1].box.right)
            for row in rows
        ]
        if shares and max(shares) > 0.4:
            rows[shares.index(max(shares))].append(passage)
        else:
            rows.append([passage])
    return sorted(rows, key=lambda row: fmean(passage.box.centre_y for passage in row))

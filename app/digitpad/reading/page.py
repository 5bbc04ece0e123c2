"""Reading every line of a picture, and noticing writing that nothing read."""

from itertools import pairwise, product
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
from digitpad.reading.verdict import alternatives_of, confidence_of, count_digits
from digitpad.vision.blots import Blot, weight_of, writing_height
from digitpad.vision.decode import Pixels
from digitpad.vision.lines import extent_of, find_lines, find_lines_in_cell
from digitpad.vision.marks import Box, edges_of, overlaps
from digitpad.vision.strips import HEIGHT, Band

FIELD_HEIGHT = 3.5  # times its writing: a picture no taller is one field, to be seen whole
SMALL_FIELD = 3 * HEIGHT  # pixels: a picture no taller is seen whole even if no ink stands out
FLATTEST = 100  # width over height, of a picture that is seen whole
BOLD = 0.45  # of the darkest writing: a handmade blot this dark is not the paper's own
FAINT = 36  # of 255: if nothing is darker, the page is empty unless it reads clearly
CLEAR = 0.6  # confidence
MINOR = 0.4  # of the writing's height: specks, or what shows of a neighbouring line


class Rows(NamedTuple):
    passages: list[list[Passage]]  # in reading order
    blank_chance: float  # that there is no writing
    boldness: int  # of the boldest mark: its darkness times its size


def read_page(grey: Pixels, reach: int, reader: Reader, rim: int = 0) -> Rows:
    """`reach` is wider than any stroke. Ink in the `rim` of a table's cell is its neighbours'."""
    page = (find_lines_in_cell if rim else find_lines)(grey, reach)
    height, width = page.grey.shape
    inside = Box(rim, rim, width - 2 * rim, height - 2 * rim)
    lines = [own for line in page.lines if (own := [b for b in line if inside.holds(b.box)])]
    size = writing_height([blot for line in lines for blot in line])
    lines = [line for line in lines if not is_minor(line, size, height)]

    passages: list[Passage] = []
    seen: list[Band] = []
    blank_chance = 1.0
    if (rim or is_one_field(lines, size, height)) and height / 4 < width < FLATTEST * height:
        seen.append(Band(0, width, height / 2, height))
        found = read_band(page.grey, seen[0], reader)
        passages = [passage for passage in found if passage.text]
        blank_chance = 0 if passages else found[0].guesses[0].chance
    for line in lines:
        if not all(was_read(blot, passages, seen) for blot in main_blots(line)):
            seen.append(band_round(line, width))
            found = read_band(page.grey, seen[-1], reader)
            passages = [old for old in passages if not any(outgrows(new, old) for new in found)]
            passages += [passage for passage in found if is_new(passage, passages, line)]
    blots = [blot for line in lines for blot in line]
    inked = edges_of([blot.box for blot in blots])
    for passage in passages:
        passage.fit_boxes(inked)
        weigh_points(passage, page.grey)
        weigh_slashes(passage)
        consult_digit_model(passage, page.grey)
    boldness = boldness_of(blots, passages, page.grey)
    mostly_clear = 2 * sum(map(is_clear, passages)) > len(passages)
    if any(blot.darkness >= FAINT for blot in blots) or mostly_clear:
        read = edges_of([box for passage in passages for box in passage.character_boxes])
        note_unread([blot for blot in blots if is_unread(blot, read, size, inside)], passages)
    elif height > SMALL_FIELD:  # creases, or what shows through from the other side
        passages = []
    handmade = edges_of([blot.box for blot in blots if blot.handmade])
    for passage in passages:
        passage.fit_boxes(inked)
        if passage.complete and height > SMALL_FIELD:
            weigh_count(passage, handmade)
            drop_empty_ends(passage)
            keep_doubtful_digit(passage)
        recover_last_digit(passage, inked, page.grey)
        passage.to_picture[:2] = page.to_picture
    rows = in_rows(passages)
    doubt_strays(rows)
    return Rows(rows, blank_chance, boldness)


def boldness_of(blots: list[Blot], passages: list[Passage], grey: Pixels) -> int:
    """What reads clearly counts too, since the finder may have taken it for a rule."""
    clear = (box for passage in filter(is_clear, passages) for box in passage.character_boxes)
    marks = [(contrast_in(grey, box), box) for box in clear] + [(b.darkness, b.box) for b in blots]
    return max((darkness * box.size for darkness, box in marks), default=0)


def contrast_in(grey: Pixels, box: Box) -> int:
    part = grey[
        max(box.y - 1, 0) : max(box.bottom + 1, 0), max(box.x - 1, 0) : max(box.right + 1, 0)
    ]
    return int(np.ptp(part)) if part.size else 0


def is_writing(blot: Blot) -> bool:
    return blot.handmade and blot.strength > BOLD


def is_clear(passage: Passage) -> bool:
    return count_digits(passage.text) > 0 and confidence_of(passage) > CLEAR


def is_minor(line: list[Blot], size: float, picture_height: int) -> bool:
    extent = extent_of(line)
    if extent.y <= 0 or extent.bottom >= picture_height:  # cut off by the picture's edge
        return extent.height < 1.5 * MINOR * size
    legible = sum(is_writing(blot) and blot.box.height > HEIGHT / 3 for blot in line)
    return extent.height < MINOR * size / (1 + legible)


def is_one_field(lines: list[list[Blot]], size: float, picture_height: int) -> bool:
    if picture_height < 1.5 * HEIGHT:  # no room for two lines
        return True
    written = [extent_of(main_blots(line)) for line in lines if any(map(is_writing, line))]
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
    pale_number = count_digits(passage.text) and any(
        b.handmade and b.darkness >= FAINT for b in line
    )
    if not passage.text or not (pale_number or is_clear(passage) or any(map(is_writing, line))):
        return False
    return not any(
        other.box.holds(passage.box) or passage.box.holds(other.box) for other in passages
    )


def is_unread(blot: Blot, characters: Pixels, size: float, inside: Box) -> bool:
    box = blot.box
    pale_digit = blot.handmade and blot.darkness >= FAINT and inside.height > SMALL_FIELD
    if not (is_writing(blot) or pale_digit) or box.height < 1.5 * MINOR * size:
        return False
    if box.y <= inside.y or box.bottom >= inside.bottom:
        return False
    return not is_covered(box, characters)


def is_covered(box: Box, characters: Pixels) -> bool:
    columns, rows = overlaps(box, characters)
    return bool(
        np.any((columns > 0.4 * np.minimum(box.width, characters[2] - characters[0])) & (rows > 0))
    )


def note_unread(blots: list[Blot], passages: list[Passage]) -> None:
    """Unread writing puts the number beside it in doubt. Far from any, it becomes a `?`."""
    for blot in blots:
        box = blot.box
        near = [
            passage
            for passage in passages
            if box.shared_rows(passage.box) > 0 and box.gap(passage.box) < WIDE_GAP * box.height
        ]
        for passage in near:
            passage.complete = False
            account_for(box, passage)
        if not near and is_writing(blot):
            passages.append(Passage.unread(box))


def account_for(box: Box, passage: Passage) -> None:
    """Prefer a longer guess that has a character there: often, a 1 that was taken for a border."""
    chosen = passage.guesses[0]
    if is_covered(box, edges_of(passage.character_boxes)):
        return
    for guess in alternatives_of(passage):
        if len(guess.text) > len(chosen.text):
            passage.choose(guess)
            if is_covered(box, edges_of(passage.character_boxes)):
                return
    passage.choose(chosen)


def doubt_strays(rows: list[list[Passage]]) -> None:
    """A lone digit that overlaps the next line may belong to it, as the top of an 8 does."""
    for above, below in pairwise(rows):
        for pair in product(above, below):
            if min(len(passage.text) for passage in pair) == 1 and not pair[0].box.gap(pair[1].box):
                pair[0].complete = pair[1].complete = False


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
            rows[int(np.argmax(shares))].append(passage)
        else:
            rows.append([passage])
    return sorted(rows, key=lambda row: np.mean([passage.box.centre_y for passage in row]))

"""Writing that nothing read, which must never leave an answer `ok`."""

from itertools import pairwise, product

import numpy as np

from digitpad.reading.bands import WIDE_GAP
from digitpad.reading.passage import Passage
from digitpad.reading.verdict import alternatives_of
from digitpad.vision.blots import Blot
from digitpad.vision.decode import Pixels
from digitpad.vision.marks import Box, edges_of, overlaps
from digitpad.vision.strips import SMALL_FIELD

LEAST_UNREAD = 0.6  # of the writing's height: anything smaller is no digit


def is_unread(blot: Blot, characters: Pixels, size: float, inside: Box) -> bool:
    box = blot.box
    pale_digit = blot.handmade and not blot.is_faint and inside.height > SMALL_FIELD
    if not (blot.is_writing or pale_digit) or box.height < LEAST_UNREAD * size:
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
        if not near and blot.is_writing:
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

"""Reading the cells of a table, one field to a cell."""

import math
from collections.abc import Sequence
from dataclasses import replace
from statistics import median

import numpy as np

from digitpad.digits.verdict import Status
from digitpad.reading.page import Rows, read_page
from digitpad.reading.reader import Reader
from digitpad.reading.results import Alternative, Field
from digitpad.reading.verdict import (
    alternatives_of,
    confidence_of,
    count_digits,
    is_clear,
    status_of,
)
from digitpad.system.file_pool import over_parts
from digitpad.vision.decode import Pixels
from digitpad.vision.grids import GridCell, turned, with_dark_ink
from digitpad.vision.marks import Box

INSIDE = 0.16  # of a crop's shorter side: ink nearer to its edge is a border, or beyond one
SHOW_THROUGH = 0.25  # of the other cells' boldness: a doubtful mark this slight is seldom writing
SPECK = 0.4  # of that again: this one never is, however well it reads
FEWEST_TO_COMPARE = 5
RIM = 0.1  # of a crop's shorter side lies outside the cell's borders


def read_cells(
    grey: Pixels, cells: Sequence[GridCell], reader: Reader, parallel: bool, turn: int = 0
) -> list[Field]:
    """Each as it reads when turned by `turn` degrees. A field's box is its cell's whole crop."""

    def read(cell: GridCell) -> tuple[Field, int]:
        crop = turned(with_dark_ink(cell.crop(grey)), turn)
        rows = read_crop(crop, reader)
        return as_one_field(rows, crop, reader), boldness_of(rows, crop)

    marks = list((over_parts if parallel else map)(read, cells))
    written = [boldness for field, boldness in marks if field.status == "ok"]
    least = SHOW_THROUGH * median(written) if len(written) >= FEWEST_TO_COMPARE else 0
    return [
        as_slight(field, boldness / least) if field.text and boldness < least else field
        for field, boldness in marks
    ]


def boldness_of(rows: Rows, crop: Pixels) -> int:
    """The boldest mark's darkness times its size.

    What reads clearly counts too, since the finder may have taken it for a rule.
    """
    clear = (passage for row in rows.passages for passage in row if is_clear(passage))
    marks = [(contrast_in(crop, box), box) for passage in clear for box in passage.character_boxes]
    marks += [(blot.darkness, blot.box) for blot in rows.blots]
    return max((darkness * box.size for darkness, box in marks), default=0)


def contrast_in(grey: Pixels, box: Box) -> int:
    part = grey[
        max(box.y - 1, 0) : max(box.bottom + 1, 0), max(box.x - 1, 0) : max(box.right + 1, 0)
    ]
    return int(np.ptp(part)) if part.size else 0


def as_slight(field: Field, share: float) -> Field:
    """A mark far slighter than the table's writing. Enlarged, even a fibre reads clearly as a 1."""
    if field.status == "ok" and share > SPECK:
        return replace(field, status="unsure", confidence=min(field.confidence, share))
    empty = replace(field, text="", status="blank", confidence=1 - share / 2, alternatives=[])
    if count_digits(field.text) and share > SPECK:  # likelier a stain, but it may be pencil
        return replace(empty, status="unsure", alternatives=[Alternative(field.text, share / 2)])
    return empty


def read_crop(crop: Pixels, reader: Reader) -> Rows:
    """The crop is grey with dark ink, and shows the cell's borders."""
    side = min(crop.shape)
    return read_page(crop, side // 3, reader, round(INSIDE * side))


def as_one_field(rows: Rows, crop: Pixels, reader: Reader) -> Field:
    box = (0, 0, crop.shape[1], crop.shape[0])
    passages = [passage for row in rows.passages for passage in row]
    if not passages:
        return Field("", "blank", rows.blank_chance, box, 0, [])
    statuses = {status_of(passage, reader.model.calibration.ok) for passage in passages}
    text = " ".join(passage.text for passage in passages)
    confidence = math.prod(map(confidence_of, passages))
    status: Status = "unsure"
    if statuses == {"not_a_digit"} or (statuses == {"ok"} and len(passages) == 1):
        status = statuses.pop()
    doubtful = min(passages, key=confidence_of)
    alternatives = [
        Alternative(
            " ".join(guess.text if p is doubtful else p.text for p in passages).strip(),
            guess.chance,
        )
        for guess in alternatives_of(doubtful)
    ]
    return Field(text if count_digits(text) else "?", status, confidence, box, 0, alternatives)

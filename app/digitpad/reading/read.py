"""Whole numbers: one or several lines of them, with nothing dropped."""

from collections.abc import Sequence
from functools import cache

from digitpad.digits.classify import Classifier
from digitpad.digits.verdict import Status
from digitpad.errors import DigitpadError
from digitpad.reading.decoding import Guess
from digitpad.reading.layout import passages_in
from digitpad.reading.parts import Parts
from digitpad.reading.passage import Passage
from digitpad.reading.reader import Reader, load_reader
from digitpad.reading.results import Reading
from digitpad.reading.upright import check_rotation, upright_turn
from digitpad.reading.verdict import LEAST_ALTERNATIVE, count_digits
from digitpad.vision.decode import Source, decode
from digitpad.vision.grids import find_grids, turned, turned_grids
from digitpad.vision.lines import dark_on_light
from digitpad.vision.normalise import CLOSE_LOOK
from digitpad.vision.strips import SMALL_FIELD

MAX_LENGTH = 200


def read(
    source: Source,
    classifier: Reader | Classifier | None = None,
    length: int | None = None,
    *,
    rotation: int | None = None,
) -> Reading:
    """Read every line. `length` is the number of digits to expect in the whole picture.

    Given no model, or one for single digits, the shipped `numbers` reads. The picture is turned
    `rotation` degrees clockwise, or else whichever way reads best.
    """
    if length is not None and not 1 <= length <= MAX_LENGTH:
        raise DigitpadError(f"length must be from 1 to {MAX_LENGTH}")
    check_rotation(rotation)
    reader = classifier if isinstance(classifier, Reader) else load_reader()
    picture = decode(source, CLOSE_LOOK)
    grey, reach = dark_on_light(picture.pixels)
    grids_at = cache(lambda degrees: find_grids(turned(grey, degrees)))

    @cache
    def read_turned(degrees: int) -> Reading:
        page = turned(grey, degrees)
        size = (picture.height, picture.width) if degrees % 180 else (picture.width, picture.height)
        sideways = degrees % 180  # upside down, a page has the same grids
        grids = turned_grids(grids_at(sideways), degrees - sideways, page.shape)
        rows = passages_in(page, grids, reach, reader)
        if length:
            fit_to_length([passage for row in rows for passage in row], length)
        parts = Parts(size, page.shape[::-1], reader.model.calibration.ok)
        for line, row in enumerate(rows):
            for passage in row:
                parts.add(passage, line)
        text = "\n".join(" ".join(passage.text for passage in row) for row in rows)
        status = overall_status(parts, length)
        return Reading(
            status, text, parts.digits, parts.marks, *size, reader.name, parts.fields, degrees
        ).shown_on(page)

    reading = read_turned(rotation or 0)
    # A small field is cut from its form the right way up, and holds too little to turn it on.
    if rotation is not None or (min(grey.shape) < SMALL_FIELD and grey.shape[0] < grey.shape[1]):
        return reading
    return read_turned(upright_turn(reading.fields, lambda degrees: read_turned(degrees).fields))


def fit_to_length(passages: Sequence[Passage], length: int) -> None:
    """Choose the likeliest guesses that have `length` digits in all, if any have.

    Their chances stay as they were, so a doubt never becomes `ok`.
    """
    best: dict[int, tuple[float, list[Guess]]] = {0: (1, [])}  # by the count of digits so far
    for passage in passages:
        grown: dict[int, tuple[float, list[Guess]]] = {}
        for count, (chance, chosen) in best.items():
            for guess in (g for g in passage.guesses if g.text and g.chance >= LEAST_ALTERNATIVE):
                total = count + count_digits(guess.text)
                if total <= length and chance * guess.chance > grown.get(total, (0,))[0]:
                    grown[total] = chance * guess.chance, [*chosen, guess]
        best = grown
    for passage, guess in zip(passages, best.get(length, (0, []))[1], strict=False):
        passage.choose(guess)


def overall_status(parts: Parts, length: int | None) -> Status:
    if not parts.digits:
        return "not_a_digit" if parts.fields else "blank"
    trusted = all(field.status == "ok" for field in parts.fields)
    return "ok" if trusted and length in (None, len(parts.digits)) else "unsure"

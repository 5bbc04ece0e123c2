"""Which way up a page is: the way that reads best."""

import math
from collections.abc import Callable, Sequence

from digitpad.errors import DigitpadError
from digitpad.reading.results import Field

TELLING = "23457"  # a turned 0, 1, 6, 8 or 9 is still some digit
SURELY_UPRIGHT = 0.3  # legibility for each character: about 0.4 upright, under 0.2 upside down
LEVEL = 0.8  # of the characters: if so many stand side by side in numbers, the lines run across
ENOUGH = 2.5  # confident telling digits, to turn a page on: a turned 2 or 5 can pass for itself
MARGIN = 2.5  # times as many as the page has the way it came


def check_rotation(degrees: int | None) -> None:
    if degrees not in (None, 0, 90, 180, 270):
        raise DigitpadError("rotation must be 0, 90, 180 or 270")


def upright_turn(fields: Sequence[Field], read_turned: Callable[[int], Sequence[Field]]) -> int:
    """The degrees clockwise that make a page upright. `fields` are its reading as it came."""
    as_it_came = legibility(fields)
    characters = sum(len(field.text) for field in fields)
    # Confidence alone would not tell: short numbers often read confidently upside down.
    if as_it_came >= SURELY_UPRIGHT * characters:
        return 0
    needed = max(ENOUGH, MARGIN * as_it_came)
    in_numbers = sum(len(f.text) for f in fields if len(f.text) > 1 and "?" not in f.text)
    if in_numbers < LEVEL * characters:
        turns = [90, 180, 270]
    else:  # upside down it has about as many characters, which may be too few to tell
        turns = [180] if characters >= needed else []
    scores = {degrees: legibility(read_turned(degrees)) for degrees in turns}
    best = max(scores, key=scores.__getitem__, default=0)
    return best if scores.get(best, 0) >= needed else 0


def legibility(fields: Sequence[Field]) -> float:
    """The telling digits, each weighed by its share of its field's confidence, steeply."""
    return sum(
        math.pow(field.confidence, 4 / max(len(field.text), 2))
        * sum(character in TELLING for character in field.text)
        for field in fields
        if "?" not in field.text
    )

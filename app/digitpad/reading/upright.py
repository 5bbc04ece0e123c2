"""Which way up a page is: the way that reads best."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from digitpad.errors import DigitpadError
from digitpad.reading.results import Field

Result = TypeVar("Result")

TELLING = "23457"  # a turned 0, 1, 6, 8 or 9 is still some digit
PLAUSIBLE = 0.5  # a page on which most numbers are this likely is upright already
ENOUGH = 1.8  # confident telling digits, to turn a page on
MARGIN = 2.5  # times as many as the page has the way it came


def check_rotation(degrees: int | None) -> None:
    if degrees not in (None, 0, 90, 180, 270):
        raise DigitpadError("rotation must be 0, 90, 180 or 270")


def read_upright(
    read_turned: Callable[[int], Result], fields_of: Callable[[Result], Sequence[Field]]
) -> tuple[int, Result]:
    """The degrees clockwise that make the page upright, and `read_turned`'s result for them."""
    as_it_came = read_turned(0)
    fields = fields_of(as_it_came)
    written = [field for field in fields if field.text]
    if 2 * sum(
        field.status != "not_a_digit" and field.confidence > PLAUSIBLE for field in written
    ) >= len(written):
        return 0, as_it_came
    turned = [(degrees, read_turned(degrees)) for degrees in (90, 180, 270)]
    best = max(turned, key=lambda pair: legibility(fields_of(pair[1])))
    if legibility(fields_of(best[1])) >= max(ENOUGH, MARGIN * legibility(fields)):
        return best
    return 0, as_it_came


def legibility(fields: Sequence[Field]) -> float:
    return sum(
        field.confidence**2 * sum(character in TELLING for character in field.text)
        for field in fields
        if "?" not in field.text
    )

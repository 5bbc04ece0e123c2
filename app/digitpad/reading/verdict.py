"""How far to trust a passage and each of its digits."""

import math
import re

from digitpad.digits.verdict import Status
from digitpad.reading.decoding import WELL_FORMED, Guess
from digitpad.reading.passage import Passage

MOST_ALTERNATIVES = 4
LEAST_ALTERNATIVE = 0.001
USUAL_NUMBER = 4  # characters, for which a model's threshold stands as it is
SHORT_NUMBER, LONG_NUMBER = 3, 6  # characters, beyond which length makes no difference
SURELY_NO_NUMBER = 0.7
CLEAR = 0.6  # confidence, at which what was read is surely writing
INCOMPLETE = 0.5  # the most confidence in a number that has unread writing beside it


def meaning(text: str) -> str:
    """A point and a comma mean the same, except before three digits, where one marks thousands."""
    return re.sub(r",(?!\d{3}(?!\d))", ".", text)


def chance_of(text: str, guesses: list[Guess]) -> float:
    """That of all the guesses that mean the same as `text`."""
    wanted = meaning(text)
    return sum(guess.chance for guess in guesses if meaning(guess.text) == wanted)


def confidence_of(passage: Passage) -> float:
    chance = chance_of(passage.text, passage.guesses)
    return min(
        passage.ceiling if passage.complete else min(passage.ceiling, INCOMPLETE),
        math.pow(chance, passage.power) * passage.apart,
    )


def is_clear(passage: Passage) -> bool:
    return count_digits(passage.text) > 0 and confidence_of(passage) > CLEAR


def least_confidence(text: str, least_ok: float) -> float:
    """For `ok`. Each character brings some doubt, so a short number must be the surer."""
    return math.pow(least_ok, min(max(len(text), SHORT_NUMBER), LONG_NUMBER) / USUAL_NUMBER)


def status_of(passage: Passage, least_ok: float) -> Status:
    if not passage.text:
        return "blank"
    if not count_digits(passage.text):
        no_number = sum(guess.chance for guess in passage.guesses if not count_digits(guess.text))
        return "not_a_digit" if no_number >= SURELY_NO_NUMBER else "unsure"
    well_formed = WELL_FORMED.fullmatch(passage.text)
    return (
        "ok"
        if well_formed and confidence_of(passage) >= least_confidence(passage.text, least_ok)
        else "unsure"
    )


def alternatives_of(passage: Passage) -> list[Guess]:
    others = [guess for guess in passage.guesses[1:] if guess.chance >= LEAST_ALTERNATIVE]
    return others[:MOST_ALTERNATIVES]


def character_confidences(passage: Passage) -> list[float]:
    """For each character, the chance of the guesses that leave it and its surroundings alone."""
    text = meaning(passage.text)
    confidences = [0.0] * len(text)
    for guess in passage.guesses:
        other = meaning(guess.text)
        start = shared_start(text, other)
        end = len(text) - shared_start(text[start:][::-1], other[start:][::-1])
        if other != text and not count_digits(text[start:end]):  # it differs between two digits
            start, end = start - 1, end + 1
        for index in range(len(text)):
            confidences[index] += guess.chance * (not start <= index < end)
    return [min(1.0, confidence) for confidence in confidences]


def shared_start(text: str, other: str) -> int:
    same = [a == b for a, b in zip(text, other, strict=False)]
    return [*same, False].index(False)


def count_digits(text: str) -> int:
    return sum(map(str.isdigit, text))

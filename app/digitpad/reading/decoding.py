"""From the network's columns to texts, their chances, and the places of their characters."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from digitpad.models.line_output import ALPHABET, as_classes
from digitpad.nn.ctc import BLANK, align, likeliest_texts
from digitpad.nn.layers import Array
from digitpad.reading.reader import Look

BEAM = 10
# Punctuation anywhere else is more likely dirt.
NUMBER = r"[-+]?\d+([.,/:+-]\d+)*([.,]-)?"
WELL_FORMED = re.compile(f"{NUMBER}( {NUMBER})*")
ODD = 0.25  # the worth of any other text, beside that of one whole number
VAGUE = 0.15  # the chance below which a mixture of digits and `?` says nothing
SPACE, OTHER = as_classes(" ?")


class Guess(NamedTuple):
    text: str
    chance: float


class Character(NamedTuple):
    text: str
    box: Array  # left, top, right and bottom
    probabilities: Array  # of every class, where this character is

    @property
    def height(self) -> float:
        return float(self.box[3] - self.box[1])


def guesses_of(look: Look) -> list[Guess]:
    """A word is half read as digits in countless ways, so all that is vague counts as one `?`."""
    guesses = [
        Guess(tidied("".join(ALPHABET[c - 1] for c in classes)), chance)
        for classes, chance in likeliest_texts(look.probabilities, BEAM)
    ]
    guesses = [guess for guess in guesses if "?" not in guess.text or guess.chance > VAGUE]
    any_mark = 1 - float(np.prod(1 - look.probabilities[OTHER]))
    vague = any_mark - sum(guess.chance for guess in guesses if "?" in guess.text)
    return [*guesses, Guess("?", max(vague, 0))]


def pooled(opinions: Sequence[list[Guess]]) -> list[Guess]:
    """Whole texts, best first. Each chance is a mean over the opinions, so all must agree."""
    chances: dict[str, float] = defaultdict(float)
    for text, chance in chain.from_iterable(opinions):
        chances[text] += chance / len(opinions)
    return sorted(map(Guess._make, chances.items()), key=usefulness, reverse=True)


def usefulness(guess: Guess) -> float:
    """Of two readings that a person must check, one whole number is the more use."""
    return guess.chance * (1 if re.fullmatch(NUMBER, guess.text) or not guess.text else ODD)


def tidied(text: str) -> str:
    """One spelling for texts that say the same. A point with no digit after it is dropped."""
    text = re.sub(r"[.,]+(?= |$)", "", text)
    return re.sub(r"\?[? .,:/+-]*\?|\?[.,:]$", "?", " ".join(text.split()))


def best_path(look: Look) -> list[Character]:
    """The characters that each column's likeliest class spells, spaces included."""
    path = look.probabilities.argmax(axis=0)
    starts = np.flatnonzero(np.diff(path, prepend=-1)).tolist()
    return [
        character_at(
            look,
            ALPHABET[path[start] - 1],
            (np.arange(len(path)) - start) % len(path) < end - start,
        )
        for start, end in zip(starts, [*starts[1:], len(path)], strict=True)
        if path[start] != BLANK
    ]


def located(look: Look, text: str) -> list[Character]:
    """Where the look would put each character of `text`."""
    log_probabilities = np.log(look.probabilities + 1e-12)[..., None]
    occupancy = align(log_probabilities, [as_classes(text)]).of_characters[..., 0]
    return [character_at(look, *pair) for pair in zip(text, occupancy.T + 1e-12, strict=True)]


def character_at(look: Look, text: str, weights: Array) -> Character:
    shares = weights / weights.sum()
    box = look.boxes @ shares
    if text == "?":  # a word is wider than any one column can see
        own = look.boxes[:, shares > 0.3 * shares.max()]
        box[0], box[2] = own[0].min(), own[2].max()
    return Character(text, box, look.probabilities @ shares)

"""From the network's columns to texts, their chances, and the places of their characters."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain, groupby
from typing import NamedTuple

import numpy as np

from digitpad.models.line_output import ALPHABET, as_classes
from digitpad.nn.ctc import align, likeliest_texts
from digitpad.nn.layers import Array
from digitpad.reading.reader import Look

BEAM = 10
# Punctuation anywhere else is more likely dirt.
NUMBER = r"[-+]?\d+([.,/:+-]\d+)*([.,]-)?"
ONE_NUMBER = re.compile(NUMBER)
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
    found = likeliest_texts(look.probabilities, BEAM)
    guesses = [Guess(spelt(classes), chance) for classes, chance in found]
    guesses = [guess for guess in guesses if "?" not in guess.text or guess.chance > VAGUE]
    any_mark = 1 - float((1 - look.probabilities[OTHER]).prod())
    vague = any_mark - sum(guess.chance for guess in guesses if "?" in guess.text)
    return [*guesses, Guess("?", max(vague, 0))]


@lru_cache(4096)  # each look at a number brings up much the same texts
def spelt(classes: tuple[int, ...]) -> str:
    return tidied("".join(ALPHABET[own - 1] for own in classes))


def pooled(opinions: Sequence[list[Guess]]) -> list[Guess]:
    """Whole texts, best first. Each chance is a mean over the opinions, so all must agree."""
    chances: dict[str, float] = defaultdict(float)
    for text, chance in chain.from_iterable(opinions):
        chances[text] += chance / len(opinions)
    return sorted(map(Guess._make, chances.items()), key=usefulness, reverse=True)


def usefulness(guess: Guess) -> float:
    """Of two readings that a person must check, one whole number is the more use."""
    return guess.chance * (1 if ONE_NUMBER.fullmatch(guess.text) or not guess.text else ODD)


def tidied(text: str) -> str:
    """One spelling for texts that say the same. A point with no digit after it is dropped."""
    text = re.sub(r"[.,]+(?= |$)", "", text)
    return re.sub(r"\?[? .,:/+-]*\?|\?[.,:]$", "?", " ".join(text.split()))


def runs_of(look: Look) -> list[tuple[int, list[int]]]:
    """Each stretch of columns that have the same likeliest class, but for blanks."""
    path = look.probabilities.argmax(axis=0).tolist()
    return [(own, list(run)) for own, run in groupby(range(len(path)), path.__getitem__) if own]


def best_path(look: Look) -> list[Character]:
    """The characters that each column's likeliest class spells, spaces included."""
    runs = runs_of(look)
    weights = np.zeros((len(runs), len(look.places)))
    for row, (_, columns) in zip(weights, runs, strict=True):
        row[columns[0] : columns[-1] + 1] = 1
    return characters_at(look, "".join(ALPHABET[own - 1] for own, _ in runs), weights)


def located(look: Look, text: str) -> list[Character]:
    """Where the look would put each character of `text`."""
    if "".join(ALPHABET[own - 1] for own, _ in runs_of(look)) == text:
        return best_path(look)
    log_probabilities = np.log(look.probabilities + 1e-12)[..., None]
    occupancy = align(log_probabilities, [as_classes(text)]).of_characters[..., 0]
    return characters_at(look, text, occupancy.T + 1e-12)


def characters_at(look: Look, text: str, weights: Array) -> list[Character]:
    """`weights` are (characters, columns): how much each column says of each character."""
    shares = weights / weights.sum(axis=1, keepdims=True)
    boxes = shares @ look.boxes.T
    for word in re.finditer(r"\?", text):  # a word is wider than any one column can see
        own = look.boxes[:, shares[word.start()] > 0.3 * shares[word.start()].max()]
        boxes[word.start(), ::2] = own[0].min(), own[2].max()
    return list(map(Character, text, boxes, shares @ look.probabilities.T, strict=True))


def text_of(characters: Sequence[Character]) -> str:
    return "".join(character.text for character in characters)

"""The model of single digits has a say on each digit that stands clear of its neighbours."""

from functools import cache
from itertools import compress

import numpy as np

from digitpad.digits.classify import Classifier, load
from digitpad.digits.verdict import calibrated_chances
from digitpad.models.model import NOT_A_DIGIT
from digitpad.nn.layers import Array
from digitpad.reading.decoding import Character, Guess
from digitpad.reading.passage import Passage
from digitpad.reading.verdict import chance_of
from digitpad.vision.decode import Pixels
from digitpad.vision.digit_in_line import digit_in_box

LEAST_HEIGHT = 30  # pixels; the model knows no blurred digits
UNTHOUGHT = 0.002  # the chance, beside the chosen text's, of a digit that only this model suggests
HUMILITY = 0.03  # added to its chance for every digit, so that it cannot overrule a sure reading
NO_OPINION = 0.9  # its chance of "no digit" at which the crop is more likely at fault
LASTING_DOUBT = 0.25  # the share of one network's doubt that the other cannot remove
ASKED = "0123456789+"  # in the order of its classes. A crossed 7 is easily taken for a plus.


def consult_digit_model(passage: Passage, grey: Pixels) -> None:
    """Share out again the chance of the guesses that differ only in their digits."""
    chosen, chance = passage.guesses[0]
    before = passage.guesses.copy()
    if not (opinions := opinions_of(passage.characters, grey)):
        return
    for place, own in opinions.items():
        suggested = f"{chosen[:place]}{own[:NOT_A_DIGIT].argmax()}{chosen[place + 1 :]}"
        if all(guess.text != suggested for guess in passage.guesses):
            passage.guesses.append(Guess(suggested, UNTHOUGHT * chance))

    is_rival = np.array([shape_of(guess.text) == shape_of(chosen) for guess in passage.guesses])
    rivals = list(compress(passage.guesses, is_rival))
    odds = np.ones(len(rivals))
    for place, own in opinions.items():
        odds *= own[[ASKED.index(guess.text[place]) for guess in rivals]] + own[-1] + HUMILITY
    factors = np.ones(len(is_rival))
    factors[is_rival] = odds / np.average(odds, weights=[guess.chance + 1e-12 for guess in rivals])
    passage.reweigh(factors.tolist())
    if shape_of(passage.text) == shape_of(chosen):
        passage.ceiling = ceiling_of(passage.text, before, opinions)


def ceiling_of(text: str, guesses: list[Guess], opinions: dict[int, Array]) -> float:
    """Both networks saw the same ink, so their agreement does not cancel the doubts of either."""
    doubt = 1 - chance_of(text, guesses)
    # "No digit" counts for less than another digit: a scrap of the form in the crop causes it.
    digits = [
        own[int(text[place])] + (1 - LASTING_DOUBT) * own[NOT_A_DIGIT]
        for place, own in opinions.items()
        if text[place].isdigit()
    ]
    return float(min([1 - LASTING_DOUBT * doubt, *digits]))


def shape_of(text: str) -> str:
    return "".join("0" if character in ASKED else character for character in text)


def opinions_of(characters: list[Character], grey: Pixels) -> dict[int, Array]:
    """By place in the text: the chance of each digit, and of none."""
    pictures = {
        place: picture
        for place, character in enumerate(characters)
        if character.text in ASKED
        and character.height >= LEAST_HEIGHT
        and (picture := digit_in_box(grey, character.box)) is not None
    }
    if not pictures:
        return {}
    classifier = digit_model()
    logits = classifier.logits(np.array(list(pictures.values())))
    chances = np.array(calibrated_chances(logits, classifier.model.calibration))
    return {
        place: own
        for place, own in zip(pictures, chances, strict=True)
        if own[NOT_A_DIGIT] < NO_OPINION
    }


@cache
def digit_model() -> Classifier:
    return load()

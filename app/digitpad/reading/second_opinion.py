"""Where the line network wavers between two digits, the model of single digits has a say."""

from functools import cache
from itertools import compress

import cv2
import numpy as np

from digitpad.digits.classify import Classifier, load
from digitpad.digits.verdict import calibrated_chances
from digitpad.nn.layers import Array
from digitpad.reading.decoding import Character
from digitpad.reading.passage import Passage
from digitpad.vision.decode import Pixels
from digitpad.vision.normalise import normalise
from digitpad.vision.paper import quantile

WORTH_ASKING = 0.005  # the chance of a rival digit
LEAST_HEIGHT = 20  # pixels; the model knows no blurred digits
MARGIN = 0.12  # of the digit's height
HUMILITY = 0.03  # added to its chance for every digit, so that it cannot overrule a sure reading
SAY = 0.7  # the power of its odds: both networks saw the same ink


def consult_digit_model(passage: Passage, grey: Pixels) -> None:
    """Share out again the chance of the guesses that differ only in their digits."""
    chosen = passage.text
    is_rival = np.array([shape_of(guess.text) == shape_of(chosen) for guess in passage.guesses])
    rivals = list(compress(passage.guesses, is_rival))
    odds = np.ones(len(rivals))
    for place, character in enumerate(passage.characters):
        against = sum(guess.chance for guess in rivals if guess.text[place] != chosen[place])
        if against > WORTH_ASKING and character.height >= LEAST_HEIGHT:
            odds *= odds_of(character, grey)[[int(guess.text[place]) for guess in rivals]]
    factors = np.ones(len(is_rival))
    factors[is_rival] = odds / np.average(odds, weights=[guess.chance + 1e-12 for guess in rivals])
    passage.reweigh(factors.tolist())


def shape_of(text: str) -> str:
    return "".join("0" if character.isdigit() else character for character in text)


def odds_of(character: Character, grey: Pixels) -> Array:
    """For each digit. They are even if the box holds more than one clean digit."""
    margin = MARGIN * character.height
    left, top, right, bottom = (
        (character.box + margin * np.array([-1, -1, 1, 1])).clip(0).astype(int)
    )
    crop = grey[top:bottom, left:right]
    if not crop.size:
        return np.ones(10)
    room = len(crop) // 3
    crop = cv2.copyMakeBorder(
        crop, room, room, room, room, cv2.BORDER_CONSTANT, value=[quantile(crop, 0.7)]
    )
    if not (digit := normalise(crop)):
        return np.ones(10)
    classifier = digit_model()
    chances = np.array(
        calibrated_chances(classifier.logits(digit.picture[None]), classifier.model.calibration)[0]
    )
    odds: Array = (chances[:10] + chances[10:].sum() + HUMILITY) ** SAY
    return odds


@cache
def digit_model() -> Classifier:
    return load()

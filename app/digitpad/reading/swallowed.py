"""A digit beside a cross or a letter can pass for the end of a word, and vanish into its `?`."""

import numpy as np

from digitpad.models.line_output import ALPHABET
from digitpad.reading.decoding import Character, Guess
from digitpad.reading.passage import NEARLY, Passage
from digitpad.reading.second_opinion import digit_model, opinions_of
from digitpad.vision.decode import Pixels


def recover_last_digit(passage: Passage, blots: Pixels, grey: Pixels) -> None:
    """If it stands free, level with the other digits, and is `ok` to the digit model."""
    if not (passage.text.endswith("?") and passage.text[:-1].isdigit()):
        return
    digit, word = passage.characters[-2:]
    middles = blots[::2].mean(axis=0)
    is_level = abs(blots[1::2].T - digit.box[1::2]).max(axis=1) < NEARLY * digit.height
    inside = blots[:, is_level & (middles > digit.box[2]) & (middles < word.box[2])].T
    if len(inside) != 2:
        return
    mark, last = inside[inside[:, 0].argsort()].astype(float)
    for chances in opinions_of([digit._replace(box=last)], grey).values():
        if chances[:10].max() >= digit_model().model.calibration.ok:
            probabilities = np.zeros(1 + len(ALPHABET))
            probabilities[1:11] = chances[:10]
            found = Character(str(chances.argmax()), last, probabilities)
            passage.characters[-1:] = word._replace(box=mark), found
            text, half = passage.text, passage.guesses[0].chance / 2  # it may be a letter still
            passage.guesses[:1] = Guess(text + found.text, half), Guess(text, half)

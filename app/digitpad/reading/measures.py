"""What a large, sharp picture shows at its own scale, which the network's small strip may not."""

import re
from itertools import pairwise
from statistics import median

import cv2

from digitpad.reading.decoding import Character, Guess
from digitpad.reading.passage import Passage
from digitpad.reading.verdict import count_digits
from digitpad.vision.decode import Pixels
from digitpad.vision.paper import quantile
from digitpad.vision.strips import HEIGHT

CLEAR_POINT = 30  # odds, for a lone dot as dark as the pen between two digits' feet
SLASH = 1.1  # times the digits' height, at least
ONE_BLOT_EACH = 4  # odds, for no fewer digits than there are separate patches of ink
NEAR_TIE = 0.55  # of the best guess's chance
LEANING_ONE = 3  # odds, for a 1 in place of a slash that is no taller than the digits


def weigh_points(passage: Passage, grey: Pixels) -> None:
    digits = [character for character in passage.characters if character.text.isdigit()]
    if len(passage.guesses) < 2 or len(digits) < 2 or digits[0].height < HEIGHT:
        return
    for count, pair in enumerate(pairwise(digits), 1):
        if has_point_between(*pair, grey) and not is_dotted_line(digits, grey):
            point = re.compile(rf"\D*(\d\D*){{{count - 1}}}\d[.,]")
            passage.reweigh([CLEAR_POINT if point.match(g.text) else 1 for g in passage.guesses])


def has_point_between(before: Character, after: Character, grey: Pixels) -> bool:
    left, right = round(before.box[2]) + 1, round(after.box[0]) - 1
    dots = ink_at_foot(before, left, right, grey)
    x, y, width, height = cv2.boundingRect(dots) if dots.size else (0, 0, 0, 0)
    is_free = min(x, y) > 0 and x + width < dots.shape[1] and y + height < dots.shape[0]
    return is_free and max(width, height) < before.height / 4


def is_dotted_line(digits: list[Character], grey: Pixels) -> bool:
    """Whether there are dots beyond the number too."""
    start, end, reach = (
        round(digits[0].box[0]) - 2,
        round(digits[-1].box[2]) + 2,
        round(digits[0].height),
    )
    sides = ((digits[0], start - reach, start), (digits[-1], end, end + reach))
    return any(ink_at_foot(*side, grey).any() for side in sides)


def ink_at_foot(digit: Character, left: int, right: int, grey: Pixels) -> Pixels:
    """Which pixels between `left` and `right`, about the digit's baseline, are dark as its ink."""
    x1, top, x2, bottom = digit.box.clip(0).astype(int).tolist()
    own, reach = grey[top : bottom + 1, x1 : x2 + 1], round(digit.height / 4)
    halfway = (quantile(own, 0.8) + int(own.min())) / 2 if own.size else 0
    foot: Pixels = grey[max(bottom - reach, 0) : bottom + reach, max(left, 0) : max(right, 0)]
    return (foot < halfway).view("uint8")


def weigh_slashes(passage: Passage) -> None:
    heights = [character.height for character in passage.characters if character.text.isdigit()]
    text = passage.text
    for place, character in enumerate(passage.characters):
        if (
            character.text == "/"
            and len(heights) > 2
            and character.height < SLASH * median(heights)
        ):
            rival = f"{text[:place]}1{text[place + 1 :]}"
            passage.reweigh([LEANING_ONE if g.text == rival else 1 for g in passage.guesses])


def weigh_count(passage: Passage, blots: Pixels) -> None:
    """`blots` are the edges of the page's handmade ink. Each digit may have been fitted to one."""
    digits = [character for character in passage.characters if character.text.isdigit()]
    if all((digit.box == blots.T).all(axis=1).any() for digit in digits) and digits:
        counts = (count_digits(guess.text) for guess in passage.guesses)
        passage.reweigh([ONE_BLOT_EACH if count >= len(digits) else 1 for count in counts])


def keep_doubtful_digit(passage: Passage) -> None:
    """In a near tie, prefer the guess with one more digit: the network drops more than it adds."""
    chosen = passage.guesses[0]
    for guess in passage.guesses[1:]:
        is_longer = count_digits(guess.text) == count_digits(chosen.text) + 1
        if (
            is_longer
            and (guess.text + chosen.text).isdigit()
            and guess.chance > NEAR_TIE * chosen.chance
        ):
            passage.choose(guess)
            return


def drop_empty_ends(passage: Passage) -> None:
    """All the ink is accounted for, so a `?` at either end is only an empty box."""
    own = [guess for guess in passage.guesses if guess.text.strip("? ") == passage.text]
    if own and "?" not in passage.text:
        merged = Guess(passage.text, sum(guess.chance for guess in own))
        passage.guesses = [merged, *(guess for guess in passage.guesses if guess not in own)]

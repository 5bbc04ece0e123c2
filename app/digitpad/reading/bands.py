"""Reading one band of a picture: a first look finds its numbers, and closer looks read each."""

from itertools import pairwise
from statistics import median

import numpy as np

from digitpad.reading.decoding import (
    SPACE,
    Character,
    Guess,
    best_path,
    guesses_of,
    pooled,
    text_of,
)
from digitpad.reading.passage import Passage
from digitpad.reading.reader import Look, Reader
from digitpad.vision.decode import Pixels
from digitpad.vision.strips import HEIGHT, STRETCH, Band

# Each close look: the share of the strip's height that digits fill, and its relative width.
FIRST_FIT, LAST_FIT = (0.7, 0.95), (0.66, 0.78)
CERTAIN = 0.95  # a second close look would seldom change the text or its status
TOO_SMALL = 0.4  # of the strip's height: writing that must be looked at again to find its gaps
USUAL_PITCH = 17  # strip pixels from one character to the next, as in most training lines
SURE_GAP = 0.8  # the chance of a space at which to cut; a doubtful one stays among the guesses
SMALL_WRITING = 26  # pixels high, which a close look can only enlarge
CONTEXT = 1.5  # digits' heights on each side of a close look, for what the first look missed
WIDE_GAP = 3  # digits' heights, which is farther than the network sees


def read_band(grey: Pixels, band: Band, reader: Reader) -> list[Passage]:
    """The band's numbers from left to right; or one passage, whose text may be empty."""
    look = reader.look(grey, band)
    characters = best_path(look)
    if writing_size(characters) and writing_size(characters) < TOO_SMALL * band.height:
        closer = reader.look(grey, close_band(characters, band.left, band.right, *FIRST_FIT))
        if writing_size(found := best_path(closer)):
            look, characters = closer, found
    if not writing_size(characters):
        glimpsed = Passage.likeliest(pooled([guesses_of(look)]), look)
        if not writing_size(characters := glimpsed.characters):  # else it is worth a close look
            return [glimpsed]

    groups, cuts = split_at_gaps(characters, look)
    edges = [(band.left, 1.0), *cuts, (band.right, 1.0)]
    passages = []
    for group, ((left, before), (right, after)) in zip(groups, pairwise(edges), strict=True):
        size = writing_size(group) or writing_size(characters)
        left = max(left, group[0].box[0] - CONTEXT * size)
        right = max(min(right, group[-1].box[2] + CONTEXT * size), left + size)
        guide = group if writing_size(group) else characters
        guesses, look = look_closely(grey, guide, left, right, reader)
        passages.append(Passage.likeliest(guesses, look, before * after))
        if size < SMALL_WRITING:
            passages[-1].power = reader.model.calibration.small_writing
    return passages


def look_closely(
    grey: Pixels, seen: list[Character], left: float, right: float, reader: Reader
) -> tuple[list[Guess], Look]:
    """Look again at what was `seen`, and at another scale unless it is certain."""
    look = reader.look(grey, close_band(seen, left, right, *FIRST_FIT))
    opinions = [guesses_of(look)]
    text, chance = pooled(opinions)[0]
    if chance < CERTAIN or text != text_of(seen):
        if writing_size(better_placed := best_path(look)):
            seen = better_placed
        opinions.append(guesses_of(reader.look(grey, close_band(seen, left, right, *LAST_FIT))))
    return pooled(opinions), look


def main_characters(characters: list[Character]) -> list[Character]:
    """The digits, or else the words."""
    digits = [character for character in characters if character.text.isdigit()]
    return digits or [character for character in characters if character.text == "?"]


def writing_size(characters: list[Character]) -> float:
    """The height of the digits or words, or 0 if there are none."""
    heights = [character.height for character in main_characters(characters)]
    return max((median(heights) + max(heights)) / 2, 3) if heights else 0


def split_at_gaps(
    characters: list[Character], look: Look
) -> tuple[list[list[Character]], list[tuple[float, float]]]:
    """The characters of each number; and each gap's x, with the chance that it is a space."""
    written = [character for character in characters if character.text != " "]
    size, groups, cuts = writing_size(written), [written[:1]], []
    for before, after in pairwise(written):
        start, end = before.box[2], after.box[0]
        if not is_near(start, end, size) and before.text + after.text != "??":
            chance = 1 if end - start > WIDE_GAP * size else space_chance(before, after, look)
            if chance > SURE_GAP:
                groups.append([])
                cuts.append(((start + end) / 2, chance))
        groups[-1].append(after)
    return groups, cuts


def space_chance(before: Character, after: Character, look: Look) -> float:
    between = (look.places > before.box[::2].mean()) & (look.places < after.box[::2].mean())
    return 1 - float(np.prod(1 - look.probabilities[SPACE, between]))


def is_near(start: float, end: float, size: float) -> bool:
    """Whether a gap, as in `3 1/2`, is too narrow to cut at."""
    return end - start < 0.8 * size


def close_band(
    characters: list[Character], left: float, right: float, fill: float, width: float
) -> Band:
    """From `left` to `right`, following the characters and scaled to them."""
    size = writing_size(characters)
    lefts, tops, rights, bottoms = np.array([c.box for c in main_characters(characters)]).T
    x, y = (lefts + rights) / 2, (tops + bottoms) / 2
    spread = x - x.sum() / len(x)
    # A few digits may just be uneven, so their slope counts for less.
    slope = float(spread @ y / (spread @ spread + 4 * size**2))
    slope = min(max(slope, -0.3), 0.3)
    rise = slope * (x - (left + right) / 2)
    top, bottom = (tops - rise).min(), (bottoms - rise).max()
    height = max(size / fill, 1.25 * (bottom - top))
    pitch = (characters[-1].box[2] - characters[0].box[0]) / len(characters) * HEIGHT / height
    crowding = USUAL_PITCH / max(STRETCH * pitch, 1) if len(characters) > 2 else 1
    stretch = STRETCH * width * min(max(crowding**0.6, 0.8), 1.7)
    return Band(left, right, float(top + bottom) / 2, float(height), slope, stretch)

"""Choosing how a line's marks make up characters.

A digit may be several marks, and a mark several digits. So list every plausible way to read each
run of marks, score it by the classifier's confidence and by its shape, and take the best path
along the line. Scores are logs of probabilities, so they add up.
"""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from typing import NamedTuple

import numpy as np

from digitpad.digits.classify import Classifier, Prediction
from digitpad.vision.cuts import Seam, between, find_seams
from digitpad.vision.lines import Line
from digitpad.vision.marks import Box, Mark, around, distance, merge
from digitpad.vision.normalise import Digit, to_mnist_form

MOST_PIECES = 6  # in one digit
MOST_SLICES = 4000  # tried in one picture; past that, touching digits stay `?`
UNKNOWN = -6.0  # the score of a `?`
CUT = -1.2
CLOSE_CALL = 1.5  # a rival reading within this much makes the parts that differ unsure


@dataclass(frozen=True, eq=False)
class Part:
    """One character of the text."""

    text: str
    box: Box
    line: int
    prediction: Prediction | None = None  # digits have one
    doubtful: bool = False


class Option(NamedTuple):
    """One way to read the stretch from `start` to `stop`, which count marks or seams."""

    start: int
    stop: int
    score: float
    parts: tuple[Part, ...]

    @property
    def text(self) -> str:
        return "".join(part.text for part in self.parts)


class Guess(NamedTuple):
    """Ink that may be one digit, and the score of its shape alone."""

    line: int
    start: int
    stop: int
    mark: Mark
    score: float
    doubtful: bool = False


def split(
    lines: list[Line], cells: list[Box], classifier: Classifier, length: int | None
) -> list[Part]:
    """Every character on the lines, in reading order."""
    guesses = [g for index, line in enumerate(lines) for g in groups(line, index, cells)]
    options: list[list[Option]] = [[] for _ in lines]
    blots = []
    for guess, prediction in zip(guesses, judge(guesses, classifier), strict=True):
        line = lines[guess.line]
        options[guess.line] += readings(guess, prediction, line)
        if may_be_several(guess, prediction, line, insist=length is not None):
            blots.append(guess)
    for blot, option in cut_apart(blots, lines, classifier):
        options[blot.line].append(option)

    parts = [part for own in options for part in choose(best_paths(own)[0])]
    marks = np.cumsum([0] + [len(line.marks) for line in lines]).tolist()
    if length and count_digits(parts) != length and marks[-1] <= 4 * length + 20:
        page = [
            option._replace(start=option.start + offset, stop=option.stop + offset)
            for own, offset in zip(options, marks, strict=False)
            for option in own
        ]
        fitting = best_paths(page, most_digits=length).get(length)
        # The stated length settles close calls. It must not conjure digits, nor hide them.
        if fitting and (loss := best_paths(page)[0][0].score - fitting[0].score) < 4:
            natural = set(parts)
            return [
                part if loss < 2 or part in natural else replace(part, doubtful=True)
                for part in choose(fitting)
            ]
    return parts


def judge(guesses: Sequence[Guess], classifier: Classifier) -> list[Prediction]:
    return classifier.predict([Digit(to_mnist_form(guess.mark)) for guess in guesses])


def groups(line: Line, index: int, cells: list[Box]) -> Iterator[Guess]:
    """Each mark alone, and each run of neighbours that is close enough to be one digit."""
    marks = line.marks
    fields = [
        cell for cell in cells if 0.7 * line.height < cell.height and cell.width < 1.3 * cell.height
    ]
    homes = [next((cell for cell in fields if cell.holds(mark.box)), None) for mark in marks]
    for start, home in enumerate(homes):
        # A printed box holds one digit.
        crowding = -2.0 if home and start and homes[start - 1] == home else 0.0
        mark = marks[start]
        beside = [*marks[max(start - 1, 0) : start], *marks[start + 1 : start + 2]]
        # A point that all but touches a digit may be the broken end of a stroke.
        may_be_fragment = line.punctuation(mark) in (".", ",") and any(
            mark.box.gap(other.box) < 0.1 * line.height
            and distance(mark, other) < 0.3 * line.height
            for other in beside
        )
        is_stacked = any(
            mark.box.shared_columns(other.box) > 0.7 * max(mark.box.width, other.box.width)
            and mark.box.shared_rows(other.box) < 0.1 * line.height
            for other in beside
        )
        score = crowding - 2.0 * is_stacked  # as the two rings of an 8 may be
        yield Guess(index, start, start + 1, mark, score, may_be_fragment or is_stacked)
        for stop in range(start + 2, min(start + MOST_PIECES, len(marks)) + 1):
            run, last_home = marks[start:stop], homes[stop - 1]
            so_far = around([mark.box for mark in run[:-1]])
            width = around([so_far, run[-1].box]).width
            too_far = -so_far.shared_columns(run[-1].box) > 0.35 * line.height
            if too_far or width > 2.2 * line.height or (home and last_home and home != last_home):
                break
            score, doubtful = joining(run, line)
            yield Guess(index, start, stop, merge(run), score + crowding, doubtful)


def joining(run: list[Mark], line: Line) -> tuple[float, bool]:
    """The score for taking these marks as one digit, and whether it may swallow punctuation."""
    score, doubtful = 0.0, False
    main = max(run, key=lambda mark: mark.area)
    for mark in run:
        if mark is main:
            continue
        rest = merge([other for other in run if other is not mark])
        gap = distance(mark, rest) / line.height
        outside = 1 - max(0, mark.box.shared_columns(rest.box)) / mark.box.width
        sign = line.punctuation(mark)
        # A point is round and a comma hangs below the line; the broken tail of a 5 is neither.
        is_stroke = mark.box.size > max(2.5 * line.pen, 0.15 * line.height)
        is_tail = is_stroke and line.depth(mark.box)[1] < 1.08 and gap < 0.2
        if sign in (".", ",") and is_tail:
            score, doubtful = score + 4 * gap, True
        elif sign and outside > 0.6 and (gap > 0.08 or sign == "-"):
            score, doubtful = score - 4, True
        elif sign and sign != "-" and mark.area > 0.6 * line.pen**2:
            doubtful = True
        if (
            outside == 1
            and gap > 0.08
            and line.depth(mark.box)[0] > 0.2
            and mark.area > line.pen**2
        ):
            doubtful = True  # apart from the digit, and too low for the cap of a 5
        score -= 6 * gap + (1.5 * outside if mark.box.height > 0.65 * line.height else 0)
    return score, doubtful


def readings(guess: Guess, prediction: Prediction, line: Line) -> Iterator[Option]:
    """As a digit; and as punctuation or `?`."""
    box, alone = guess.mark.box, guess.stop == guess.start + 1
    sign = line.punctuation(guess.mark) if alone else None
    if sign:
        yield Option(
            guess.start, guess.stop, -1.0, (Part(sign, box, guess.line, doubtful=guess.doubtful),)
        )
    else:
        # Ink as wide as several digits is less likely one unknown thing than they are.
        score = UNKNOWN * max(1, 0.9 * box.width / line.height) + guess.score
        score = score / 2 if box.size < 0.5 * line.height else score
        yield Option(guess.start, guess.stop, score, (Part("?", box, guess.line),))
    if box.height > 0.28 * line.height:
        yield as_digit(guess, prediction, line)


def as_digit(guess: Guess, prediction: Prediction, line: Line) -> Option:
    box = guess.mark.box
    shortfall = max(0, 0.6 - box.height / line.height)
    score = math.log((prediction.confidence or 0) + 1e-9) + guess.score - 10 * shortfall
    text = str(np.argmax(prediction.probabilities or [0]))
    is_odd = not 0.5 < box.height / line.height < 1.9
    part = Part(text, box, guess.line, prediction, guess.doubtful or is_odd)
    return Option(guess.start, guess.stop, score, (part,))


def may_be_several(guess: Guess, prediction: Prediction, line: Line, insist: bool) -> bool:
    box = guess.mark.box
    if guess.stop - guess.start > 2 or guess.score < -2 or box.height < 0.6 * line.height:
        return False
    in_doubt = (prediction.confidence or 0) < (0.99 if insist else 0.7)
    return in_doubt and 0.45 * box.height < box.width < 15 * box.height


def cut_apart(
    blots: list[Guess], lines: list[Line], classifier: Classifier
) -> Iterator[tuple[Guess, Option]]:
    """For each blot, its best reading as two digits, as three, and so on."""
    slices: list[tuple[Guess, int, list[Guess]]] = []
    budget = MOST_SLICES
    for blot in sorted(blots, key=lambda blot: blot.stop - blot.start):
        if budget > 0:
            seams = find_seams(blot.mark)
            slices.append((blot, len(seams) - 1, list(slices_of(blot, seams))))
            budget -= len(slices[-1][2]) + 10
    predictions = iter(judge([guess for *_, own in slices for guess in own], classifier))
    for blot, last, own in slices:
        options = [as_digit(guess, next(predictions), lines[blot.line]) for guess in own]
        # Any stroke cut from a digit looks like a 1.
        options = [
            o._replace(parts=(replace(o.parts[0], doubtful=True),)) if o.text == "1" else o
            for o in options
        ]
        for count, paths in best_paths(options, most_digits=40, stop=last).items():
            for path in paths if count > 1 else []:
                yield blot, Option(blot.start, blot.stop, path.score + blot.score, path.parts)


def slices_of(blot: Guess, seams: list[Seam]) -> Iterator[Guess]:
    mark = blot.mark
    height = mark.box.height
    middles = [float(seam.columns.mean()) for seam in seams]
    for (i, left), (j, right) in combinations(enumerate(seams), 2):
        edges = (i == 0) + (j == len(seams) - 1)
        narrowest = 0.0 if edges else 0.15
        if edges == 2 or not narrowest < (middles[j] - middles[i]) / height < 1.3:
            continue
        if (piece := between(mark, left, right)) and piece.box.height > 0.4 * height:
            yield Guess(blot.line, i, j, piece, CUT - 3 * left.ink if i else 0)


def best_paths(
    options: list[Option], most_digits: int | None = None, stop: int | None = None
) -> dict[int, list[Option]]:
    """The two best readings that differ in text, for each number of digits up to `most_digits`.

    Without `most_digits` nothing is counted, and the two best of all are under 0.
    """
    reached: dict[int, dict[int, list[Option]]] = defaultdict(lambda: defaultdict(list))
    reached[0][0] = [Option(0, 0, 0, ())]
    for option in sorted(options, key=lambda option: option.start):
        added = count_digits(option.parts) if most_digits else 0
        for count, paths in reached[option.start].items():
            if count + added > (most_digits or 0):
                continue
            rivals = reached[option.stop][count + added]
            for path in paths:
                score = path.score + option.score
                if len(rivals) < 2 or score > rivals[1].score:
                    rivals.append(Option(0, option.stop, score, path.parts + option.parts))
                    rivals.sort(key=lambda rival: -rival.score)
                    if len(rivals) > 1 and rivals[0].text == rivals[1].text:
                        del rivals[1]
                    del rivals[2:]
    return reached[max(reached) if stop is None else stop]


def choose(paths: list[Option]) -> list[Part]:
    best, *others = paths
    if not others or best.score - others[0].score > CLOSE_CALL:
        return list(best.parts)
    agreed = set(others[0].parts)
    return [part if part in agreed else replace(part, doubtful=True) for part in best.parts]


def count_digits(parts: Sequence[Part]) -> int:
    return sum(part.prediction is not None for part in parts)

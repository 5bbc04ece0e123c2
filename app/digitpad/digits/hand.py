"""A user's own examples, and how they change an answer. No weights change.

A picture is read as taught when it is more like the examples than like ordinary digits and doodles.
That comparison gives an unusual shape a wide reach, and one among ordinary digits a narrow one.
"""

import base64
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from digitpad.digits import likeness
from digitpad.digits.verdict import Prediction, verdict
from digitpad.errors import DigitpadError, TooLarge
from digitpad.models.model import NOT_A_DIGIT, Calibration
from digitpad.nn.layers import Array
from digitpad.vision.normalise import Digit

MAX_EXAMPLES = 2_000
NEAREST_EXAMPLES = 5  # of one answer, which are blended to fit a picture
NEAREST_USUAL = 10  # enough that no single doodle decides
STIFFNESS = 0.3  # a ridge penalty, which keeps a blend from straying far beyond its examples

# Distances are measured against that to the usual pictures, so 1 is as far as those.
REACH = 1.0
CLOSE = 0.35  # scripts/teaching.py counts how rarely another shape comes this near
LIKELY = 0.8  # a model this confident is right more often than a distant example is
RIVALRY = 2.0  # another answer's examples cast a doubt unless they are this many times as far

# The hand's share of the chances: at no distance, at REACH, and at most when something casts doubt.
FULL_SAY, LEAST_SAY, DOUBTED_SAY = 0.999, 0.6, 0.8

FINGERPRINT_BYTES, CHECKSUM_BYTES = 8, 4
# `label` is what was taught, and `seen` is what the model made of it. Both may be NOT_A_DIGIT.
EXAMPLE = np.dtype([("label", "u1"), ("seen", "u1"), ("point", "i1", likeness.DIMENSIONS)])
LONGEST_TEXT = 2 * MAX_EXAMPLES * EXAMPLE.itemsize
DAMAGED = "`hand` is damaged: teach its examples again"


def hand_text(
    digits: Sequence[Digit], labels: Sequence[int], answers: Sequence[Prediction], model: bytes
) -> str:
    """The text of a hand. `answers` are those of the model whose fingerprint is `model`."""
    examples = np.zeros(len(digits), EXAMPLE)
    examples["label"], examples["seen"] = labels, [class_of(answer) for answer in answers]
    if digits:
        points = likeness.shipped().embed(np.array([digit.picture for digit in digits]))
        examples["point"] = likeness.packed(points)
    return as_text(fingerprint(model) + examples.tobytes())


def label_of(digit: object) -> int:
    if digit is None:
        return NOT_A_DIGIT
    if isinstance(digit, bool) or not isinstance(digit, int | np.integer) or not 0 <= digit <= 9:
        raise DigitpadError("the digit must be from 0 to 9, or None for no digit")
    return int(digit)


@contextmanager
def naming_example(number: int) -> Iterator[None]:
    try:
        yield
    except DigitpadError as error:
        raise type(error)(f"example {number}: {error}") from error


def check_count(examples: int) -> None:
    if examples > MAX_EXAMPLES:
        raise TooLarge(f"a hand may hold {MAX_EXAMPLES:,} examples")


@dataclass
class Hand:
    examples: Array  # of EXAMPLE, newest first, so that the last word wins a tie
    points: Array
    calibration: Calibration

    @classmethod
    @cache
    def empty(cls) -> Hand:
        return cls(np.zeros(0, EXAMPLE), np.zeros((0, likeness.DIMENSIONS)), Calibration())

    @classmethod
    def from_text(cls, text: str, model: bytes, calibration: Calibration) -> Hand:
        content = content_of(text)
        if content[:FINGERPRINT_BYTES] != fingerprint(model):
            raise DigitpadError("`hand` was taught to other weights: teach its examples again")
        if (len(content) - FINGERPRINT_BYTES) % EXAMPLE.itemsize:
            raise DigitpadError(DAMAGED)
        examples = np.frombuffer(content, EXAMPLE, offset=FINGERPRINT_BYTES)[::-1]
        if (examples["label"] > NOT_A_DIGIT).any():
            raise DigitpadError(DAMAGED)
        return cls(examples, likeness.unpacked(examples["point"]), calibration)

    def correct(self, digit: Digit | None, answer: Prediction) -> Prediction:
        """The model's `answer` itself, unless the examples know better."""
        if digit is None or answer.status == "blank" or not len(self.examples):
            return answer
        point = likeness.shipped().embed(digit.picture[None])[0]
        return self.correct_at(point, digit, answer)

    def correct_at(self, point: Array, digit: Digit, answer: Prediction) -> Prediction:
        """The same, for a picture whose point is known."""
        (distance, nearest), *rivals = self.matches(point)
        label, own = int(nearest["label"][0]), class_of(answer)
        # Where the model is sure, only a correction of that same answer has its whole reach.
        is_firm = answer.status == "ok" or digit.several
        is_likely = is_firm or (answer.confidence or 0) > LIKELY
        reach = CLOSE if is_likely and own not in nearest["seen"] else REACH
        if distance >= reach or (label == own and answer.status != "unsure"):
            return answer
        has_rival = any(other <= RIVALRY * distance + CLOSE / 10 for other, _ in rivals)
        is_doubted = is_firm or has_rival
        say = FULL_SAY - (FULL_SAY - LEAST_SAY) * (distance / REACH) ** 2
        say = min(say, DOUBTED_SAY) if is_doubted else say
        chances = (1 - say) * chances_of(answer, label)
        chances[label] += say
        mixed = verdict(chances.tolist(), False, self.calibration, answer.model)
        if label == NOT_A_DIGIT:
            return replace(mixed, status="not_a_digit", digit=None, taught=True)
        is_safe = mixed.status == "ok" and distance < CLOSE and not is_doubted
        return replace(mixed, status="ok" if is_safe else "unsure", digit=label, taught=True)

    def matches(self, point: Array) -> list[tuple[float, Array]]:
        """For each answer that was taught, the distance and the nearest examples. Best first."""
        usual = np.partition(likeness.shipped().usual @ point, -NEAREST_USUAL)[-NEAREST_USUAL:]
        unit = max(1 - float(usual.mean()), 1e-3)
        # Rounded, since a matrix product may give equal rows results that differ in the last bit.
        order = np.argsort(-(self.points @ point).round(5), kind="stable")
        labels = self.examples["label"][order]
        found = []
        for label in dict.fromkeys(labels.tolist()):
            nearest = order[labels == label][:NEAREST_EXAMPLES]
            distance = distance_to_blend(point, self.points[nearest]) / unit
            found.append((distance, self.examples[nearest]))
        return sorted(found, key=lambda match: match[0])


def distance_to_blend(point: Array, examples: Array) -> float:
    """From `point` to the nearest example, or to a mixture of them if that is nearer. It is half
    the squared distance, which for two points of length 1 is one minus their likeness."""
    centre = examples.mean(axis=0)
    spokes, offset = examples - centre, point - centre
    along = spokes @ offset
    blend = np.linalg.solve(spokes @ spokes.T + STIFFNESS * np.eye(len(spokes)), along)
    to_blend, to_nearest = (offset @ offset - along @ blend) / 2, 1 - examples[0] @ point
    return max(float(min(to_blend, to_nearest)), 0)


def class_of(answer: Prediction) -> int:
    return NOT_A_DIGIT if answer.digit is None else answer.digit


def chances_of(answer: Prediction, label: int) -> Array:
    """Of each digit, and of none if the model or the `label` knows of that."""
    digits, none = np.array(answer.probabilities), answer.not_a_digit
    if none is None and label != NOT_A_DIGIT:
        return digits
    return np.append((1 - (none or 0)) * digits, none or 0)


def fingerprint(model: bytes) -> bytes:
    """A hand holds for one model, and for one way of placing pictures."""
    both = zip(model, likeness.shipped().fingerprint, strict=True)
    return bytes(ours ^ theirs for ours, theirs in both)[:FINGERPRINT_BYTES]


def as_text(content: bytes) -> str:
    checksum = zlib.crc32(content).to_bytes(CHECKSUM_BYTES)
    return base64.urlsafe_b64encode(content + checksum).decode()


def content_of(text: str) -> bytes:
    try:
        content = base64.urlsafe_b64decode(text[:LONGEST_TEXT])[:-CHECKSUM_BYTES]
    except TypeError, ValueError:
        raise DigitpadError(DAMAGED) from None
    if as_text(content) != text or len(content) < FINGERPRINT_BYTES:
        raise DigitpadError(DAMAGED)
    return content

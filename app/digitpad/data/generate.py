"""Made-up training pictures: other styles of digit, and what is not one digit.

A picture cropped from a page may hold two digits, or one with a blemish. The network needs
examples of each, to learn which of them are exactly one digit.
"""

from collections.abc import Callable
from functools import cache, partial

import cv2
import numpy as np

from digitpad.data.blemishes import (
    out_of_focus,
    stretched,
    with_bit_of_border,
    with_stray_dot,
    worn,
)
from digitpad.data.dataset import Dataset
from digitpad.data.doodles import SKETCHES
from digitpad.data.hasty import hurried, loop
from digitpad.data.hasty_styles import HASTY_DIGITS
from digitpad.data.styles import DIGITS, NOT_DIGITS
from digitpad.models.model import NOT_A_DIGIT
from digitpad.nn.layers import Array, Rng
from digitpad.vision.marks import Mark, merge, trim
from digitpad.vision.normalise import to_mnist_form
from digitpad.vision.strokes import Strokes, draw

Example = tuple[Mark, int]

WIDEST = 1.5  # times the width that a shape has in `styles`


def generate(real: Dataset, count: int, rng: Rng) -> Dataset:
    """`count` new pictures. Pairs and blemished digits are made from the digits in `real`."""
    real = real[real.pictures.any(axis=(1, 2))]
    digits, doodles = real[real.labels != NOT_A_DIGIT], real[real.labels == NOT_A_DIGIT]
    makers: dict[Callable[[Dataset, Rng], Example], float] = {
        styled_digit: 0.18,
        hasty_digit: 0.2,
        distorted_digit: 0.08,
        partial(blemished, out_of_focus): 0.045,
        partial(blemished, worn): 0.025,
        partial(blemished, with_stray_dot): 0.025,
        partial(blemished, with_bit_of_border): 0.025,
        with_scrap_of_neighbour: 0.03,
        symbol: 0.08,
        scribble: 0.01,
        sketch: 0.05,
        partial(turned_doodle, doodles): 0.15,
        partial(doodle_on_a_stick, doodles): 0.015,
        several_digits: 0.055,
        beside_a_one: 0.03,
    }
    examples = [
        (to_mnist_form(mark), label)
        for make, share in makers.items()
        for mark, label in (make(digits, rng) for _ in range(round(share * count)))
    ]
    pictures = np.array([picture for picture, _ in examples], np.uint8).reshape(-1, 28, 28)
    return Dataset("generated", pictures, np.array([label for _, label in examples], np.uint8))


def styled_digit(_: Dataset, rng: Rng) -> Example:
    digit = int(rng.choice([*range(10), 1, 1, 4, 7, 9]))
    widest = 1.2 if digit == 1 else WIDEST  # stretched further, a 1 looks like a 7
    return inked(handwritten(rng.choice(DIGITS[digit]), rng, widest), rng), digit


def hasty_digit(_: Dataset, rng: Rng) -> Example:
    digit = int(rng.choice([*range(10), 0, 0, 4, 8]))
    if digit == 0 and rng.random() < 0.6:
        return inked(hurried(loop(rng), rng), rng), digit
    shape = rng.choice(DIGITS[digit] + 2 * HASTY_DIGITS[digit])
    strokes = handwritten(shape, rng, 1.2 if digit == 1 else WIDEST)
    return inked(hurried(strokes, rng), rng), digit


def distorted_digit(real: Dataset, rng: Rng) -> Example:
    if not len(real):
        return hasty_digit(real, rng)
    index = rng.integers(len(real))
    mark, label = sharply_doubled(real.pictures[index]), int(real.labels[index])
    turn = 0 if label in (1, 7) else rng.normal(0, 0.15)  # turned, each passes for the other
    return stretched(mark, rng, turn, rng.uniform(0.7, 1.1 if label == 1 else 1.6)), label


def blemished(blemish: Callable[[Mark, Rng], Mark], real: Dataset, rng: Rng) -> Example:
    mark, label = any_digit(real, rng)
    return blemish(mark, rng), label


def sketch(_: Dataset, rng: Rng) -> Example:
    return inked(SKETCHES[rng.integers(len(SKETCHES))](rng), rng), NOT_A_DIGIT


def symbol(_: Dataset, rng: Rng) -> Example:
    shape = rng.choice([shape for shapes in NOT_DIGITS.values() for shape in shapes])
    return inked(handwritten(shape, rng), rng), NOT_A_DIGIT


def scribble(_: Dataset, rng: Rng) -> Example:
    paths = [rng.uniform(0, 9, (rng.integers(5, 10), 2)) for _ in range(rng.integers(2, 4))]
    return inked([spline(len(path)) @ path for path in paths], rng), NOT_A_DIGIT


def turned_doodle(doodles: Dataset, digits: Dataset, rng: Rng) -> Example:
    """Unlike a digit, a doodle is still a doodle at any angle, squeezed, or in a mirror."""
    if not len(doodles):
        return symbol(digits, rng)
    picture = doodles.pictures[rng.integers(len(doodles))]
    picture = np.rot90(picture, int(rng.integers(4)))[:, :: rng.choice([-1, 1])].copy()
    mark = trim(picture)
    if rng.random() < 0.6:
        turn, stretch = rng.normal(0, 0.4), rng.uniform(0.65, 1.1)
        mark = stretched(sharply_doubled(picture), rng, turn, stretch)
    if mark.box.width < 0.42 * mark.box.height:  # anything this thin is a 1
        return sketch(digits, rng)
    return mark, NOT_A_DIGIT


def doodle_on_a_stick(doodles: Dataset, digits: Dataset, rng: Rng) -> Example:
    """Many things have a stem or a handle, and so the build of a 9 or a 7."""
    head, _ = turned_doodle(doodles, digits, rng)
    width, height = int(rng.integers(20, 40)), int(rng.integers(16, 26))
    ink = np.zeros((46, width), np.uint8)
    ink[:height] = cv2.resize(head.ink, (width, height), interpolation=cv2.INTER_AREA)
    top, foot = (width // 2, height - 3), (width // 2 + int(rng.integers(-4, 5)), 43)
    cv2.line(ink, top, foot, [255], int(rng.integers(2, 5)))
    return trim(ink), NOT_A_DIGIT


def several_digits(real: Dataset, rng: Rng) -> Example:
    row = [any_digit(real, rng)[0]]
    for _ in range(rng.choice([1, 1, 1, 1, 1, 2, 2, 4])):
        gap = int(rng.choice([-2, -1, 0, 1, 4, 8, 16]))
        following = any_digit(real, rng)[0]
        if row[-1].box.width < 16 and following.box.width < 16:
            gap = max(gap, 5)  # two thin 1s that touch would look like one
        row.append(placed_after(row[-1], following, gap, rng))
    return merge(row), NOT_A_DIGIT


def beside_a_one(real: Dataset, rng: Rng) -> Example:
    """A pair such as 10 or 91, which is hardly wider than one digit."""
    bar = np.array([[rng.normal(0.6, 0.8), 0], [rng.normal(0, 0.3), 4.5], [0, 9]])
    other = any_digit(real, rng)[0]
    one = trim(draw([spline(3) @ bar], other.box.height * rng.uniform(0.7, 1.1), other.pen))
    left, right = (one, other) if rng.random() < 0.5 else (other, one)
    gap = rng.integers(2 if other.box.width > 16 else 5, 10)
    return merge([left, placed_after(left, right, int(gap), rng)]), NOT_A_DIGIT


def with_scrap_of_neighbour(real: Dataset, rng: Rng) -> Example:
    """One of two touching digits, cut straight down a few pixels into the other."""
    scrap = rng.uniform(0, 5)
    (left, left_label), (right, right_label) = any_digit(real, rng), any_digit(real, rng)
    right = placed_after(left, right, -1, rng)
    if min(left.box.width, right.box.width) < 12 or left.box.shared_columns(right.box) > 6:
        return with_scrap_of_neighbour(real, rng)
    pair = merge([left, right])
    join = (left.box.right + right.box.x) / 2 - pair.box.x
    if rng.random() < 0.5:
        return trim(pair.ink[:, : round(join + scrap)].copy()), left_label
    return trim(pair.ink[:, max(round(join - scrap), 0) :].copy()), right_label


def any_digit(real: Dataset, rng: Rng) -> Example:
    """A real or a styled digit, about 40 pixels tall."""
    if not len(real) or rng.random() < 0.4:
        return styled_digit(real, rng)
    index, zoom = rng.integers(len(real)), rng.uniform(1.7, 2.3)
    ink = cv2.resize(real.pictures[index], None, fx=zoom, fy=zoom)
    thinner = cv2.erode(ink, np.ones((2, 2), np.uint8))
    ink = thinner if thinner.max() > 200 else ink
    return trim(ink * (ink > 0.2 * ink.max())), int(real.labels[index])


def sharply_doubled(picture: Array) -> Mark:
    """With hard edges, or the network would know a made-up picture by its blur."""
    ink = cv2.resize(picture, None, fx=2, fy=2, interpolation=cv2.INTER_CUBIC)
    return trim(((ink / ink.max() - 0.25) * 2 * 255).clip(0, 255).astype(np.uint8))


def placed_after(left: Mark, right: Mark, gap: int, rng: Rng) -> Mark:
    """`right`, slid up to `left` until their ink is `gap` pixels apart."""
    y = round(left.box.centre_y - right.box.height / 2 + rng.normal(0, 3))
    ends = {left.box.y + i: np.flatnonzero(row)[-1] for i, row in enumerate(left.ink) if row.any()}
    reach = [
        ends[y + i] - (row > 0).argmax()
        for i, row in enumerate(right.ink)
        if row.any() and y + i in ends
    ]
    x = left.box.x + max([*reach, left.box.width // 2]) + gap
    return Mark(right.box._replace(x=int(x), y=y), right.ink)


def handwritten(shape: str, rng: Rng, widest: float = WIDEST) -> Strokes:
    """A shape from `styles`, with a shaky hand and a slant and width of its own."""
    paths = [path.split() for path in shape.split(",")]
    shake = rng.uniform(0.15, 0.42)
    points = {
        name: rng.normal([int(name[0]), int(name[1])], shake)
        for name in dict.fromkeys(name for path in paths for name in path)
    }
    width, slant, turn = rng.uniform(0.7, widest), rng.normal(0.08, 0.14), rng.normal(0, 0.04)
    hand = np.array([[width, turn], [-slant, 1]])
    corners = [np.array([points[name] for name in path]) @ hand for path in paths]
    is_angular = rng.random() < 0.15  # as a mouse draws
    return corners if is_angular else [spline(len(path)) @ path for path in corners]


@cache
def spline(count: int) -> Array:
    """The matrix that turns `count` points into a Catmull-Rom curve through them."""
    t = np.linspace(0, 1, 6)[:, None]
    blend = (
        t ** np.arange(4)
        @ np.array([[0, 2, 0, 0], [-1, 0, 1, 0], [2, -5, 4, -1], [-1, 3, -3, 1]])
        / 2
    )
    picks = np.eye(count)[[0, *range(count), count - 1]]
    return np.concatenate([blend @ picks[i : i + 4] for i in range(count - 1)])


def inked(strokes: Strokes, rng: Rng) -> Mark:
    return trim(draw(strokes, size=rng.uniform(34, 42), pen=rng.uniform(1.5, 5.5)))

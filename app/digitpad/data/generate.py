"""Made-up training pictures: other styles of digit, and what is not one digit.

A picture cropped from a page may hold two digits, half of one, or a scrap of its neighbour. The
network needs examples of each, to learn which of them are exactly one digit.
"""

from collections.abc import Callable
from functools import cache, partial

import cv2
import numpy as np

from digitpad.data.dataset import Dataset
from digitpad.data.styles import DIGITS, NOT_DIGITS
from digitpad.models.model import NOT_A_DIGIT
from digitpad.nn.layers import Array, Rng
from digitpad.vision.marks import Mark, merge, trim
from digitpad.vision.normalise import to_mnist_form
from digitpad.vision.strokes import Strokes, draw

Example = tuple[Mark, int]

WIDEST = 1.5  # times the width that a shape has in `styles`


def generate(real: Dataset, count: int, rng: Rng) -> Dataset:
    """`count` new pictures. Pairs and halves are made from the digits in `real`."""
    real = real[real.pictures.any(axis=(1, 2))]
    digits, doodles = real[real.labels != NOT_A_DIGIT], real[real.labels == NOT_A_DIGIT]
    makers: dict[Callable[[Dataset, Rng], Example], float] = {
        styled_digit: 0.42,
        symbol: 0.15,
        scribble: 0.02,
        partial(turned_doodle, doodles): 0.09,
        several_digits: 0.17,
        badly_cut: 0.05,
        well_cut: 0.06,
        half_digit: 0.04,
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


def symbol(_: Dataset, rng: Rng) -> Example:
    shape = rng.choice([shape for shapes in NOT_DIGITS.values() for shape in shapes])
    return inked(handwritten(shape, rng), rng), NOT_A_DIGIT


def scribble(_: Dataset, rng: Rng) -> Example:
    paths = [rng.uniform(0, 9, (rng.integers(5, 10), 2)) for _ in range(rng.integers(2, 4))]
    return inked([spline(len(path)) @ path for path in paths], rng), NOT_A_DIGIT


def turned_doodle(doodles: Dataset, digits: Dataset, rng: Rng) -> Example:
    """Unlike a digit, a doodle is still a doodle on its side or in a mirror."""
    if not len(doodles):
        return symbol(digits, rng)
    picture = np.rot90(doodles.pictures[rng.integers(len(doodles))], int(rng.integers(4)))
    return trim(picture[:, :: rng.choice([-1, 1])].copy()), NOT_A_DIGIT


def several_digits(real: Dataset, rng: Rng) -> Example:
    row = [any_digit(real, rng)[0]]
    for _ in range(rng.choice([1, 1, 1, 1, 1, 2, 2, 4])):
        gap = rng.choice([-2, -1, 0, 1, 4, 8, 16])
        following = any_digit(real, rng)[0]
        if row[-1].box.width < 16 and following.box.width < 16:
            gap = max(gap, 5)  # two thin 1s that touch would look like one
        row.append(placed_after(row[-1], following, gap, rng))
    return merge(row), NOT_A_DIGIT


def well_cut(real: Dataset, rng: Rng) -> Example:
    return cut_from_neighbour(real, rng, scrap=rng.uniform(-2, 3))


def badly_cut(real: Dataset, rng: Rng) -> Example:
    return cut_from_neighbour(real, rng, scrap=rng.uniform(13, 22))[0], NOT_A_DIGIT


def cut_from_neighbour(real: Dataset, rng: Rng, scrap: float) -> Example:
    """One of two touching digits, cut straight down `scrap` pixels into the other."""
    (left, left_label), (right, right_label) = any_digit(real, rng), any_digit(real, rng)
    right = placed_after(left, right, -1, rng)
    if min(left.box.width, right.box.width) < 12 or left.box.shared_columns(right.box) > 6:
        return cut_from_neighbour(real, rng, scrap)
    pair = merge([left, right])
    join = (left.box.right + right.box.x) / 2 - pair.box.x
    if rng.random() < 0.5:
        return trim(pair.ink[:, : round(join + scrap)].copy()), left_label
    return trim(pair.ink[:, max(round(join - scrap), 0) :].copy()), right_label


def half_digit(real: Dataset, rng: Rng) -> Example:
    """The top, bottom or left of a digit, where that is not itself some digit."""
    mark, label = any_digit(real, rng)
    ink, share = mark.ink, rng.uniform(0.3, 0.5)
    rows, columns = round(share * ink.shape[0]), round((share + 0.1) * ink.shape[1])
    halves = [ink[:rows]] if label in (0, 5) else []
    halves += [ink[-rows:]] if label in (0, 2, 3, 5) else []
    halves += [ink[:, :columns]] if label in (0, 8) else []
    half = trim(halves[rng.integers(len(halves))].copy()) if halves else None
    if half is None or half.box.width < max(0.4 * half.box.height, 10):
        return half_digit(real, rng)
    return half, NOT_A_DIGIT


def any_digit(real: Dataset, rng: Rng) -> Example:
    """A real or a styled digit, about 40 pixels tall."""
    if not len(real) or rng.random() < 0.4:
        return styled_digit(real, rng)
    index, zoom = rng.integers(len(real)), rng.uniform(1.7, 2.3)
    ink = cv2.resize(real.pictures[index], None, fx=zoom, fy=zoom)
    thinner = cv2.erode(ink, np.ones((2, 2), np.uint8))
    ink = thinner if thinner.max() > 200 else ink
    return trim(ink * (ink > 0.2 * ink.max())), int(real.labels[index])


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

"""The shapes that lines are written with, as paths, so that any pen and slant can be given them."""

import string
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from digitpad.data.dataset import Dataset
from digitpad.data.generate import handwritten
from digitpad.data.hasty_styles import HASTY_DIGITS
from digitpad.data.lines.cursive import CURSIVE, MARKS
from digitpad.data.styles import DIGITS, NOT_DIGITS
from digitpad.errors import DigitpadError
from digitpad.nn.layers import Array, Rng

FONT_SUFFIXES = (".ttf", ".otf", ".woff", ".woff2")
FONT_CHARACTERS = string.digits + string.ascii_letters + ".,-/:+()%#$&*=é"
OTHER = "?"  # the key of shapes that are no character of a number
ZOOM = 3  # a 28x28 picture is traced at this size
PRINTED_WEIGHT = 4  # of a font in a folder named `printed`: most print is not in a script face
VARIANTS = 120  # shaky copies of each shape


class Glyph(NamedTuple):
    """A digit stands from y = 0 to its baseline at y = 1, and from x = 0 to `width`."""

    points: Array  # (count, 2)
    ends: list[int]  # where each path ends among the points
    width: float
    filled: bool = False  # the paths are outlines, not a pen's track


Hand = dict[str, list[Glyph]]


@dataclass
class Glyphs:
    hands: list[Hand] = field(default_factory=list)  # each has all ten digits
    weights: list[float] = field(default_factory=list)  # how often to use each hand
    scripts: list[Hand] = field(default_factory=list)  # fonts, as a pen would trace them
    fonts: list[Hand] = field(default_factory=list)
    others: list[Glyph] = field(default_factory=list)  # letters, ticks, crosses and doodles

    def add(self, hand: Hand, weight: float) -> None:
        if all(hand.get(digit) for digit in string.digits):
            self.hands.append(hand)
            self.weights.append(weight)


def gather_glyphs(datasets: Sequence[Dataset], fonts: Path | None, rng: Rng) -> Glyphs:
    """Our own styles and Pillow's own font, and whatever real digits and fonts there are."""
    glyphs = Glyphs()
    for styles, weight in ((DIGITS, 1.0), (CURSIVE, 1.6), (HASTY_DIGITS, 0.6)):
        glyphs.add({str(d): shaky(shapes, rng) for d, shapes in styles.items()}, weight)
    letters = [shape for name, shapes in NOT_DIGITS.items() if len(name) == 1 for shape in shapes]
    glyphs.others += shaky([*letters, *MARKS, *MARKS], rng, VARIANTS // 4)
    for dataset in datasets:
        weight = (len(dataset) / 5000) ** 0.3  # a large set counts for more, but not for all
        tracks, outlines = trace_dataset(dataset)
        glyphs.others += tracks.pop(OTHER, [])[: len(glyphs.others) // 3]
        glyphs.add(tracks, weight)
        glyphs.add(outlines, weight / 6)
    files = (
        sorted(f for f in fonts.rglob("*") if f.suffix.lower() in FONT_SUFFIXES) if fonts else []
    )
    if fonts and not files:
        raise DigitpadError(f"there are no fonts in {fonts}")
    for file in [None, *files]:
        script, font = trace_font(file)
        glyphs.scripts.append(script)
        glyphs.fonts += [font] * (PRINTED_WEIGHT if file and file.parent.name == "printed" else 1)
        glyphs.add(script, 1 / (len(files) + 10))
    return glyphs


def shaky(shapes: Iterable[str], rng: Rng, count: int = VARIANTS) -> list[Glyph]:
    return [as_glyph(handwritten(shape, rng, 1.25)) for shape in shapes for _ in range(count)]


def trace_dataset(dataset: Dataset) -> tuple[Hand, Hand]:
    """Each picture's centre lines, and its outlines."""
    tracks: Hand = defaultdict(list)
    outlines: Hand = defaultdict(list)
    side = 28 * ZOOM
    for start in range(0, len(dataset), 64):
        block = dataset[start : start + 64]
        ink = cv2.resize(block.pictures.reshape(-1, 28), None, fx=ZOOM, fy=ZOOM)
        # The higher level keeps small loops open; the lower one keeps faint strokes whole.
        solid = (ink > 150) | ((ink > 60) & (ink > cv2.blur(ink, (9, 9))))
        solid = solid.view(np.uint8)
        shapes, skeletons = solid.reshape(-1, side, side), thinned(solid).reshape(-1, side, side)
        for shape, skeleton, label in zip(shapes, skeletons, block.labels.tolist(), strict=True):
            if cv2.boundingRect(skeleton)[3] > side / 4:
                key = str(label) if label < 10 else OTHER
                tracks[key].append(as_glyph(contours(skeleton)))
                outlines[key].append(as_glyph(contours(shape), filled=True))
    return tracks, outlines


def trace_font(file: Path | None) -> tuple[Hand, Hand]:
    """Each character's centre lines, and its outlines, in their places on the baseline."""
    size, side = 72, 160
    try:
        font = ImageFont.truetype(file, size) if file else ImageFont.load_default(size)
    except OSError as error:
        raise DigitpadError(f"{file} is not a font that can be read") from error
    sheet = Image.new("L", (side, side * len(FONT_CHARACTERS)))
    for index, character in enumerate(FONT_CHARACTERS):
        ImageDraw.Draw(sheet).text((30, side * index + 105), character, 255, font, anchor="ls")
    solid = (np.asarray(sheet) > 100).view(np.uint8)
    _, top, _, height = cv2.boundingRect(solid[8 * side : 9 * side])  # the 8

    def hand(ink: Array, filled: bool) -> Hand:
        return {
            character: [as_glyph(contours(own), filled, (top, height))]
            for character, own in zip(FONT_CHARACTERS, ink.reshape(-1, side, side), strict=True)
            if own.any()
        }

    script, printed = hand(thinned(solid), False), hand(solid, True)
    if len(printed) < len(FONT_CHARACTERS) - 1:
        raise DigitpadError(f"{file} lacks digits or Latin letters")
    return printed | script, printed


def as_glyph(
    paths: Sequence[Array], filled: bool = False, rows: tuple[float, float] | None = None
) -> Glyph:
    """`rows` is the top and the height of a digit; by default, the shape's own."""
    points = np.concatenate(paths).astype(np.float32)
    (left, top), (right, bottom) = points.min(axis=0).tolist(), points.max(axis=0).tolist()
    top, height = rows or (top, max(bottom - top, (right - left) / 2, 1e-6))
    points -= (left, top)
    points /= height
    ends = np.cumsum([len(path) for path in paths]).tolist()
    return Glyph(points, ends, (right - left) / height, filled)


def contours(shape: Array) -> list[Array]:
    """Closed paths round `shape`. Round a skeleton, they run along each stroke and back."""
    found, _ = cv2.findContours(shape, cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)
    paths = [cv2.approxPolyDP(path, 0.7, closed=True)[:, 0] for path in found]
    return [np.concatenate([path, path[:1]]) for path in paths]


def thinned(solid: Array) -> Array:
    """Peel shapes down to lines one pixel wide (Zhang and Suen's method)."""
    weights = np.array([[128, 1, 2], [64, 0, 4], [32, 16, 8]], np.float32)  # clockwise from above
    ring = np.arange(256)[:, None] >> np.arange(8) & 1
    up, _, right, _, down, _, left, _ = ring.T
    on_edge = (ring.sum(axis=1) >= 3) & (ring.sum(axis=1) <= 6)
    on_edge &= (ring < np.roll(ring, -1, axis=1)).sum(axis=1) == 1
    sides = [(right & down & (up | left)) == 0, (up & left & (right | down)) == 0]
    kept = [(~(on_edge & side)).astype(np.uint8) for side in sides]
    count = -1
    while count != (count := cv2.countNonZero(solid)):
        for table in kept:
            solid = solid & cv2.LUT(cv2.filter2D(solid, -1, weights), table)
    return solid

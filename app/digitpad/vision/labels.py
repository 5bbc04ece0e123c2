"""Drawing outlines and labels on a picture without hiding what is written in it."""

from collections.abc import Sequence
from functools import cache
from itertools import product
from typing import NamedTuple

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from digitpad.vision.arrays import Pixels

INK = 28  # grey levels from the paper beside it
SMALLEST_TYPE = 10  # pixels


class Label(NamedTuple):
    text: str
    corners: Sequence[tuple[int, int]]
    colour: str
    inside: bool = False
    """Whether it belongs within its outline, as in a table, where all around are other cells."""


def with_labels(pixels: Pixels, labels: Sequence[Label]) -> Image.Image:
    """Each label goes where it covers least, and the ink stays on top of everything drawn."""
    original = Image.fromarray(pixels).convert("RGB")
    if not labels:
        return original
    boxes = [cv2.boundingRect(np.array(label.corners, np.int32)) for label in labels]
    usual = int(np.median([height for *_, height in boxes]))
    ink = ink_in(np.asarray(original.convert("L")), usual)
    taken = ink.copy()
    image = original.copy()
    pen = ImageDraw.Draw(image)
    font_of = cache(ImageFont.load_default)
    for label, (x, y, width, height) in zip(labels, boxes, strict=True):
        pen.line([*label.corners, label.corners[0]], label.colour, 1 + usual // 60)
        if not label.inside:  # within another's outline, a label would seem to be that one's
            taken[max(0, y) : y + height, max(0, x) : x + width] = 255
    for label, box in zip(labels, boxes, strict=True):
        font = font_of(
            max(SMALLEST_TYPE, round(min(box[3], usual) * (0.28 if label.inside else 0.4)))
        )
        left, top, right, bottom = map(int, font.getbbox(label.text))
        width, height = right - left, bottom - top
        x, y = freest_place(taken, box, width, height, label.inside)
        taken[y : y + height, x : x + width] = 255
        pen.text((x - left, y - top), label.text, label.colour, font)
    image.paste(original, mask=Image.fromarray(ink))
    return image


def ink_in(grey: Pixels, writing_height: int) -> Pixels:
    """255 where a pixel differs from the paper, in either direction."""
    step = max(1, writing_height // 10)
    paper = cv2.resize(cv2.medianBlur(grey[::step, ::step].copy(), 15), grey.shape[::-1])
    return cv2.threshold(cv2.absdiff(grey, paper), INK, 255, cv2.THRESH_BINARY)[1]


def freest_place(
    taken: Pixels, box: Sequence[int], width: int, height: int, inside: bool
) -> tuple[int, int]:
    """The top left of a label, in a corner of the box or next to it. The first wins a tie."""
    x, y, across, down = box
    gap = 2 + height // 4
    if inside:
        sides = (x + gap, x + across - width - gap, x + (across - width) // 2)
        places = list(product(sides, (y + gap, y + down - height - gap)))
    else:
        beside = y + (down - height) // 2
        places = [(x, y - height - gap), (x + across + gap, beside)]
        places += [(x - width - gap, beside), (x, y + down + gap)]
    limits = max(0, taken.shape[1] - width), max(0, taken.shape[0] - height)

    def covered(place: tuple[int, int]) -> int:
        """With a rim, so that a label keeps its distance from the next line of writing."""
        x, y = place
        rim = 0 if inside else gap - 1
        rows, columns = (
            slice(max(0, y - rim), y + height + rim),
            slice(max(0, x - rim), x + width + rim),
        )
        return int(np.count_nonzero(taken[rows, columns]))

    return min(((x, y) for x, y in np.clip(places, 0, limits).tolist()), key=covered)

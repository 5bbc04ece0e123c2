"""A user's labelled pictures as training lines: cut as the reader cuts them, never twice alike."""

from collections.abc import Sequence
from functools import partial
from random import Random
from typing import NamedTuple

import cv2
import numpy as np

from digitpad.data.labelled import Labelled
from digitpad.data.lines.generate import Line
from digitpad.errors import DigitpadError
from digitpad.reading.bands import FIRST_FIT, close_band, writing_size
from digitpad.reading.page import FIELD_HEIGHT, read_page
from digitpad.reading.reader import Reader
from digitpad.system.file_pool import over_files
from digitpad.vision.decode import Pixels, decode
from digitpad.vision.lines import dark_on_light
from digitpad.vision.normalise import GLANCE
from digitpad.vision.strips import Band, cut_strip

WIDEST = 1024  # strip pixels; a picture of one field is far narrower


class RealLine(NamedTuple):
    grey: Pixels
    text: str
    bands: list[Band]  # a close one, and the whole picture if that is how it is first seen


class RealLines:
    def __init__(self, pictures: Sequence[Labelled], reader: Reader) -> None:
        found = over_files(partial(real_line, reader), [p for p in pictures if "\n" not in p.text])
        usable = (line for line in found if line.bands[0].strip_width <= WIDEST)
        self.lines = sorted(usable, key=lambda line: line.bands[0].strip_width)

    def __len__(self) -> int:
        return len(self.lines)

    def sample(self, total_width: int, chance: Random) -> list[Line]:
        """Lines of about one width, so that little of their batch is padding."""
        first, spread = chance.randrange(len(self)), max(len(self) // 8, 10)
        width = self.lines[first].bands[0].strip_width
        near = self.lines[max(first - spread, 0) : first + spread]
        chosen = chance.choices(near, k=max(total_width // max(width, 64), 2))
        return [as_line(line, varied(line, chance)) for line in chosen]

    def batches(self, size: int = 16) -> list[list[Line]]:
        """Every line once, unvaried."""
        lines = [as_line(line, cut_strip(line.grey, line.bands[0])) for line in self.lines]
        return [lines[start : start + size] for start in range(0, len(lines), size)]


def real_line(reader: Reader, picture: Labelled) -> RealLine:
    try:
        grey, reach = dark_on_light(decode(picture.file, GLANCE).pixels)
        rows = read_page(grey, reach, reader).passages
    except DigitpadError as error:
        raise DigitpadError(f"{picture.file}: {error}") from error
    height, width = grey.shape
    whole = Band(0, width, height / 2, height)
    row = max(rows, key=lambda row: sum(len(passage.text) for passage in row), default=[])
    characters = [c._replace(box=p.in_picture([c])) for p in row for c in p.characters]
    if not (size := writing_size(characters)):
        return RealLine(grey, picture.text, [whole])
    room = FIELD_HEIGHT * size
    left, right = max(characters[0].box[0] - room, 0), min(characters[-1].box[2] + room, width)
    close = close_band(characters, left, right, *FIRST_FIT)
    return RealLine(grey, picture.text, [close, close, whole] if height < room else [close])


def varied(line: RealLine, chance: Random) -> Pixels:
    band = chance.choice(line.bands)
    band = band._replace(
        left=band.left - band.height * chance.uniform(0, 0.15),
        middle=band.middle + band.height * chance.gauss(0, 0.04),
        height=band.height * chance.lognormvariate(0.03, 0.08),
        slope=band.slope + chance.gauss(0, 0.02),
        stretch=band.stretch * chance.lognormvariate(0, 0.12),
    )
    strip = cut_strip(line.grey, band).clip(min=0) ** np.float32(chance.lognormvariate(0, 0.2))
    slant = chance.gauss(0, 0.13)
    shear = np.array([[1, slant, -slant * len(strip) / 2], [0, 1, 0]])
    return cv2.warpAffine(strip, shear, strip.shape[::-1])


def as_line(line: RealLine, strip: Pixels) -> Line:
    return Line(strip, line.text, np.full((len(line.text), 4), np.nan))

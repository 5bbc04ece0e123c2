"""What a reading holds."""

from dataclasses import dataclass, field
from typing import Literal, Self

from digitpad.digits.verdict import Status
from digitpad.display import as_html, in_notebook
from digitpad.vision.arrays import Pixels

type Rectangle = tuple[int, int, int, int]


@dataclass
class Alternative:
    text: str
    """Another reading of the field."""
    confidence: float
    """The chance that this one is right."""


@dataclass
class Field:
    text: str
    """One number, or `?` for a word or any other mark."""
    status: Status
    """`ok` is safe to use unchecked. `not_a_digit` has no digit in it."""
    confidence: float
    """The chance that the whole text is right, with nothing missed."""
    box: Rectangle
    """x, y, width and height, in pixels of the upright picture."""
    line: int
    """The line that it is on, from 0."""
    alternatives: list[Alternative]
    """The next best readings, likeliest first."""


@dataclass
class ReadDigit:
    digit: int
    """0 to 9."""
    confidence: float
    """The chance that it is right, and that nothing beside it was missed."""
    status: Literal["ok", "unsure"]
    """A field that is not `ok` has at least one `unsure` digit."""
    box: Rectangle
    """x, y, width and height, in pixels of the upright picture."""
    probabilities: list[float]
    """Of the ten digits, in order."""
    line: int
    """The line that it is on, from 0."""


@dataclass
class ReadMark:
    text: str
    """One of `. , - / : +`; or `?` for anything else, and for an empty box between filled ones."""
    box: Rectangle
    """x, y, width and height, in pixels of the upright picture."""
    line: int
    """The line that it is on, from 0."""


@dataclass
class Reading:
    status: Status
    """`ok` if every field is, `blank` for no writing, `not_a_digit` for no digit, or `unsure`."""
    text: str
    """The fields, with one space between those of a line, and a line feed between lines."""
    digits: list[ReadDigit] = field(repr=False)
    """Every digit of the text, in order."""
    marks: list[ReadMark] = field(repr=False)
    """Every other character of the text but the spaces, in order."""
    width: int
    """Of the upright picture."""
    height: int
    """Of the upright picture."""
    model: str
    """The model that answered."""
    fields: list[Field]
    """Each number or word, in order."""
    rotation: int
    """Degrees clockwise by which the picture was turned to make it upright: 0, 90, 180 or 270."""

    def shown_on(self, upright: Pixels) -> Self:
        """Keep the picture, but only for a notebook to draw on: it is no part of the answer."""
        if in_notebook():
            self.picture = upright
        return self

    def _repr_html_(self) -> str:
        return as_html("reading", self)

"""Passages as users get them: fields, digits and marks, in the pixels of their own picture."""

import re
from collections.abc import Sequence

import numpy as np

from digitpad.reading.decoding import Character
from digitpad.reading.passage import Passage
from digitpad.reading.results import Alternative, Field, ReadDigit, ReadMark, Rectangle
from digitpad.reading.verdict import (
    alternatives_of,
    character_confidences,
    confidence_of,
    status_of,
)


class Parts:
    def __init__(self, size: Sequence[int], size_read: Sequence[int], least_ok: float) -> None:
        """The sizes are a width and a height: of the user's picture, and of the shrunk one."""
        self.size, self.least_ok = size, least_ok
        self.scale = np.tile(np.divide(size, size_read), 2)
        self.fields: list[Field] = []
        self.digits: list[ReadDigit] = []
        self.marks: list[ReadMark] = []

    def add(self, passage: Passage, line: int) -> None:
        status, confidence = status_of(passage, self.least_ok), confidence_of(passage)
        confidences = character_confidences(passage)
        for place, word in enumerate(re.finditer(r"\S+", passage.text)):
            span = slice(*word.span())
            box = self.box_of(passage, passage.characters[span])
            field = Field(word[0], status, confidence, box, line, alternatives(passage, place))
            self.fields.append(field)
            self.add_characters(passage, field, passage.characters[span], confidences[span])

    def add_characters(
        self, passage: Passage, field: Field, characters: list[Character], confidences: list[float]
    ) -> None:
        pairs = list(zip(characters, confidences, strict=True))
        weakest = min((confidence for c, confidence in pairs if c.text.isdigit()), default=0)
        for character, confidence in pairs:
            box = self.box_of(passage, [character])
            if not character.text.isdigit():
                self.marks.append(ReadMark(character.text, box, field.line))
                continue
            # Whatever makes a field doubtful, at least its weakest digit must show it.
            is_ok = field.status == "ok" or (confidence >= self.least_ok and confidence > weakest)
            chances = character.probabilities[1:11] + 1e-12
            self.digits.append(
                ReadDigit(
                    int(character.text),
                    confidence if confidence > weakest or is_ok else field.confidence,
                    "ok" if is_ok else "unsure",
                    box,
                    (chances / chances.sum()).tolist(),
                    field.line,
                )
            )

    def box_of(self, passage: Passage, characters: Sequence[Character]) -> Rectangle:
        edges = (passage.in_picture(characters) * self.scale).round().astype(int)
        corner = edges[:2].clip(0, np.subtract(self.size, 1))
        x, y = corner.tolist()
        width, height = (edges[2:].clip(corner + 1, self.size) - corner).tolist()
        return x, y, width, height


def alternatives(passage: Passage, place: int) -> list[Alternative]:
    """Those for one of a passage's words."""
    words = passage.text.split()
    if len(words) == 1:
        return [Alternative(*guess) for guess in alternatives_of(passage)]
    others = [(guess.text.split(), guess.chance) for guess in alternatives_of(passage)]
    return [
        Alternative(other[place], chance)
        for other, chance in others
        if len(other) == len(words) and other[place] != words[place]
    ]

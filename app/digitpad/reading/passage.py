"""A passage is what stands between two gaps: as a rule, one number."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import cv2
import numpy as np

from digitpad.nn.layers import Array
from digitpad.reading.decoding import Character, Guess, located, usefulness
from digitpad.reading.reader import Look
from digitpad.vision.marks import Box, around

NEARLY = 0.25  # of a character's height
SURELY_BLANK = 0.8  # any less sure, and a person should see the likeliest text


@dataclass
class Passage:
    guesses: list[Guess]  # the chosen one, then the rest from the likeliest. They may hold spaces.
    characters: list[Character]  # of the chosen one
    look: Look | None = None
    apart: float = 1  # the chance that the gaps on its sides really part it from its neighbours
    power: float = 1  # calibrates the chosen guess's chance
    ceiling: float = 1  # on its confidence, from the digit model
    complete: bool = True  # there is no unread writing beside it
    inked: Array | None = None  # the edges of the page's patches of ink
    to_picture: Array = field(default_factory=lambda: np.eye(3))  # for its boxes: a homography

    @classmethod
    def likeliest(cls, guesses: list[Guess], look: Look, apart: float = 1) -> Passage:
        passage = cls(guesses, [], look, apart)
        doubtful_blank = not guesses[0].text and guesses[0].chance < SURELY_BLANK
        passage.choose(guesses[1] if doubtful_blank and len(guesses) > 1 else guesses[0])
        return passage

    @classmethod
    def unread(cls, box: Box) -> Passage:
        corners = np.array([box.x, box.y, box.right, box.bottom], float)
        return cls([Guess("?", 1)], [Character("?", corners, np.zeros(0))])

    def choose(self, guess: Guess) -> None:
        self.guesses = [guess, *(other for other in self.guesses if other != guess)]
        if self.look:
            self.characters = located(self.look, guess.text) if guess.text else []
            self.fit_boxes()

    def reweigh(self, odds: Sequence[float]) -> None:
        """Take in further evidence: a factor for each guess. Their total chance stays the same."""
        chances = np.array([guess.chance for guess in self.guesses])
        weighed = chances * odds
        weighed *= chances.sum() / max(weighed.sum(), 1e-12)
        chosen = self.text
        guesses = map(Guess, (guess.text for guess in self.guesses), weighed.tolist(), strict=True)
        self.guesses = sorted(guesses, key=usefulness, reverse=True)
        best = next(guess for guess in self.guesses if guess.text)
        if best.text != chosen or best is not self.guesses[0]:
            self.choose(best)

    def snap_to(self, inked: Array) -> None:
        """Fit the boxes of this guess, and of any chosen later, to patches of ink."""
        self.inked = inked
        self.fit_boxes()

    def fit_boxes(self) -> None:
        """Where a patch of ink nearly fills a character's box, its edges are the more exact."""
        if self.inked is None or not self.inked.size:
            return
        for character in self.characters:
            misfit = abs(self.inked.T - character.box).max(axis=1)
            if misfit[nearest := misfit.argmin()] < NEARLY * character.height:
                character.box[:] = self.inked[:, nearest]

    @property
    def text(self) -> str:
        return self.guesses[0].text

    @property
    def character_boxes(self) -> list[Box]:
        corners = (map(round, c.box.tolist()) for c in self.characters if c.text != " ")
        return [Box(x, y, max(right - x, 1), max(low - y, 1)) for x, y, right, low in corners]

    @cached_property
    def box(self) -> Box:
        """Round its characters as they were first read."""
        return around(self.character_boxes)

    def in_picture(self, characters: Sequence[Character]) -> Array:
        """The left, top, right and bottom of some of its characters, in the whole picture."""
        corners = np.array([c.box[[0, 1, 2, 1, 2, 3, 0, 3]] for c in characters]).reshape(1, -1, 2)
        corners = cv2.perspectiveTransform(corners, self.to_picture)[0]
        return np.concatenate([corners.min(axis=0), corners.max(axis=0)])

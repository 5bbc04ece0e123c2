"""Setting a text down in one hand. Lengths are in heights of a digit, and the baseline is y = 1."""

import math
import re
import string
from dataclasses import dataclass, field
from random import Random

import cv2
import numpy as np

from digitpad.data.generate import spline
from digitpad.data.lines.glyphs import Glyph, Glyphs, Hand, as_glyph
from digitpad.nn.layers import Array

UNMISTAKABLE = "AEFHKMNRVWXYaehkmnuvwx"  # a word needs one of these, or it could be a number
LETTERS = "aaeeeiioonnrrsttlldhcumpgbfky" + string.ascii_lowercase + "é"


@dataclass
class Writing:
    """Glyphs in their places. A character of the text may have several, or none."""

    text: str
    printed: bool
    uneven: float = 0  # how far the pen's pressure and width vary from one glyph to the next
    pitch: float = 0  # from one character box to the next, on a form that has them
    glyphs: list[Glyph] = field(default_factory=list)
    paths: list[Array] = field(default_factory=list)  # the points of each glyph
    owners: list[int] = field(default_factory=list)  # each glyph's place in the text, or -1

    def put(
        self,
        glyph: Glyph,
        owner: int,
        x: float,
        y: float = 0,
        wide: float = 1,
        tall: float = 1,
        slant: float = 0,
    ) -> float:
        """Add a glyph with its top left corner at `x`, `y`, and return where it ends."""
        shape = np.array([[wide, 0], [-slant * tall, tall]], np.float32)
        corner = np.array([x + slant * tall / 2, y], np.float32)
        self.glyphs.append(glyph)
        self.paths.append(glyph.points @ shape + corner)
        self.owners.append(owner)
        return x + glyph.width * wide

    def stroke(self, owner: int, *points: tuple[float, float]) -> None:
        """Add a smooth stroke of the pen through `points`."""
        path = np.array(points, np.float32)
        path = (spline(len(path)) @ path).astype(np.float32) if len(path) > 2 else path
        self.glyphs.append(Glyph(path, [len(path)], 0))
        self.paths.append(path)
        self.owners.append(owner)


class Writer:
    """One person's habits, or one typeface."""

    def __init__(self, glyphs: Glyphs, chance: Random) -> None:
        self.glyphs, self.chance = glyphs, chance
        self.printed = chance.random() < 0.14
        self.script = chance.choice(glyphs.fonts if self.printed else glyphs.scripts)
        self.hand = self.script if self.printed else self.any_hand()
        self.mixing = 0 if self.printed else chance.choice([0, 0.3, 1])
        self.habits: dict[str, Glyph] = {}
        self.mess = 0 if self.printed else chance.uniform(0.3, 1.5)
        self.width = chance.lognormvariate(-0.05, 0.1 if self.printed else 0.2)
        spacings = [(-0.06, 0.08), (0.03, 0.2), (0.05, 0.25), (0.1, 0.35), (0.15, 0.45), (0.35, 1)]
        self.gap = chance.uniform(*((0.05, 0.22) if self.printed else chance.choice(spacings)))
        self.joins = 0 if self.printed or self.gap > 0.4 else chance.choice([0, 0, 0, 0.25, 0.7])
        self.ragged = chance.random() < 0.24 and not self.printed  # no two digits of one size
        pressures = [0.1, 0.25, 0.3] if self.ragged else [0, 0, 0.1, 0.1, 0.3]
        self.uneven = 0 if self.printed else chance.choice(pressures)
        self.plain_ones = chance.random() < (0.35 if self.ragged else 0.2) and not self.printed
        self.small_zeros = chance.random() < 0.3 and not self.printed
        self.hurried_zeros = chance.random() < 0.3 and not self.printed and self.gap < 0.4

    def any_hand(self) -> Hand:
        return self.chance.choices(self.glyphs.hands, self.glyphs.weights)[0]

    def digit(self, character: str) -> Glyph:
        if character not in self.habits or self.chance.random() < (
            0.3 if character == "1" else 0.5
        ):
            hand = self.any_hand() if self.chance.random() < self.mixing else self.hand
            shapes = self.chance.choices(hand[character], k=1 + 3 * self.is_plain(character))
            self.habits[character] = min(shapes, key=lambda shape: shape.width)
        return self.habits[character]

    def is_plain(self, character: str) -> bool:
        return character == "1" and self.plain_ones

    def is_thin(self, character: str) -> bool:
        return character == "1" and ("1" not in self.habits or self.habits["1"].width < 0.4)

    def write(self, text: str) -> Writing:
        chance, writing = self.chance, Writing(text, self.printed, self.uneven)
        half = re.search(r" (1/2|1/4|3/4)$", text)
        x, size = 0.0, 1.0
        for index, character in enumerate(text):
            if character == " ":
                if half and index == half.start():
                    x, size = x + chance.uniform(0.25, 0.7), chance.uniform(0.5, 0.75)
                else:
                    x += max(0.9, 0.6 + 1.6 * self.gap) + chance.expovariate(1.6)
                continue
            if character.isdigit():
                raised = (1 - size) * chance.uniform(0.6, 1.3) * (index == len(text) - 3)
                x = self.put_digit(writing, index, x, size, raised)
                if index and text[index - 1].isdigit():
                    self.join(writing)
            elif character == "?":
                x = self.put_other(writing, index, x)
            else:
                x = self.put_sign(writing, index, x)
            gap = self.gap + self.mess * chance.gauss(0, 0.04 + 0.15 * max(self.gap, 0))
            if gap < 0.15 and any(self.is_thin(c) for c in text[index : index + 2]):
                # Any closer, it would be lost in its neighbour. Two would be one with an upstroke.
                gap = max(gap, 0) + (0.2 if text[index : index + 2] == "11" else 0.1)
            if self.hurried_zeros and text[index : index + 2] == "00":
                gap = chance.uniform(-0.06, 0.1)
            x += max(gap, -0.11) * size
        return writing

    def write_in_boxes(self, text: str) -> Writing:
        """One character to a box, the first box starting at x = 0. A `?` is an empty box."""
        writing = Writing(text, self.printed, self.uneven, pitch=self.chance.uniform(1.0, 1.9))
        box = 0
        for index, character in enumerate(text):
            middle = (box + 0.5 + self.mess * self.chance.gauss(0, 0.06)) * writing.pitch
            box += 1 + (character == "?" and self.chance.random() < 0.3)
            if character == "?":
                continue
            first = len(writing.paths)
            put = self.put_digit if character.isdigit() else self.put_sign
            width = put(writing, index, 0)
            squeeze = min(1, 0.85 * writing.pitch / max(width, 0.1))
            for path in writing.paths[first:]:
                path[:, 0] = (path[:, 0] - width / 2) * squeeze + middle
        return writing

    def put_digit(
        self, writing: Writing, index: int, x: float, size: float = 1, raised: float = 0
    ) -> float:
        chance, character = self.chance, writing.text[index]
        glyph = self.digit(character)
        tall = size * math.exp(self.mess * chance.gauss(0, 0.09))
        wide = size * self.width * math.exp(self.mess * chance.gauss(0, 0.1))
        if character == "0" and self.small_zeros and index:
            tall *= chance.uniform(0.55, 0.9)
            wide *= chance.uniform(0.7, 1)
        y = (1 - tall) * chance.uniform(0.4, 1) - raised + self.mess * chance.gauss(0, 0.05)
        if character in "14579" and chance.random() < 0.15 * self.mess:  # a tail below the line
            tall *= chance.uniform(1.1, 1.35)
        if chance.random() < (0.45 if self.ragged else 0.04 * self.mess):  # smaller than the rest
            # A tiny 1 close to its neighbour would pass for that digit's upstroke.
            may_be_tiny = self.ragged and (character != "1" or self.gap > 0.15)
            smaller = chance.uniform(0.43 if may_be_tiny else 0.62, 0.9)
            y += tall * (1 - smaller) * chance.choice([1, chance.random()])
            tall, wide = tall * smaller, wide * smaller
        if character == "1":  # stretched, it would be a 7
            wide = min(wide, 1.15 * tall)
            plain = glyph.width < 0.2 and not self.printed
            if plain and chance.random() < 0.25:  # taller than the rest, and yet no border
                more = chance.uniform(0.05, 0.45)
                y, tall = y - more * chance.random(), tall + more
            elif plain and chance.random() < 0.25:
                lean = chance.uniform(0, 0.3)  # leaning, it is still shorter than a slash
                return (
                    writing.put(glyph, index, x + lean / 3, y, wide, min(tall, 1.05), lean)
                    + lean / 3
                )
        if chance.random() < 0.025 * self.mess and character != "1":  # gone over a second time
            writing.put(glyph, index, x + chance.gauss(0, 0.04), y, wide, tall * 0.95)
        return writing.put(glyph, index, x, y, wide, tall, self.mess * chance.gauss(0, 0.07))

    def join(self, writing: Writing) -> None:
        """Let the pen run on from the last digit but one to the last."""
        index = writing.owners[-1]
        pair = writing.text[index - 1 : index + 1]
        likely = 0.8 if pair == "00" and self.hurried_zeros else 0.6 * self.joins
        if self.chance.random() > likely or pair[1] == "1":
            return
        before, after = writing.paths[writing.owners.index(index - 1)], writing.paths[-1]
        if pair[0] in "058":
            start = before[(before[:, 0] - 2 * before[:, 1]).argmax()]
        elif pair[0] == "2":
            start = before[(before[:, 0] + before[:, 1]).argmax()]
        else:
            return
        end = after[(after[:, 0] + 2 * after[:, 1]).argmin()]
        middle = (start + end) / 2
        writing.stroke(-1, start, (middle[0], middle[1] + self.chance.uniform(-0.03, 0.12)), end)

    def put_sign(self, writing: Writing, index: int, x: float) -> float:
        sign, between, gauss = writing.text[index], self.chance.uniform, self.chance.gauss
        if self.printed:
            return writing.put(self.script[sign][0], index, x + 0.03, wide=self.width) + 0.03
        room = self.chance.choice([0.0, 0.1, 0.2, 0.3, 0.75 if sign in "+-/," else 0.35])
        room = room * between(0.5, 1.4) + max(0.0, 0.1 - self.gap)
        x += room * between(0.4, 1.3)
        width = 0.05
        if sign == ".":
            self.put_dot(
                writing,
                index,
                x,
                between(0.8, 1.05) if between(0, 1) < 0.75 else between(0.45, 0.8),
            )
        elif sign == ":":
            self.put_dot(writing, index, x + gauss(0, 0.03), between(0.2, 0.45))
            self.put_dot(writing, index, x, between(0.7, 0.95))
        elif sign == ",":
            length = self.chance.choice([0.18, 0.25, 0.35, 0.55, 0.65]) * between(0.8, 1.3)
            top = between(min(0.7, 1.15 - length), 1.0)  # a long one may start halfway up
            lean = length * between(-0.1, 0.7)
            middle = x + 0.08 - lean / 2 + between(0, 0.07), top + length / 2
            writing.stroke(index, (x + 0.08, top), middle, (x + 0.08 - lean, top + length))
            width = 0.1
        elif sign == "/":
            width, top, bottom = between(0.12, 0.75), between(-0.35, -0.02), between(1.08, 1.4)
            middle = x + width / 2 + gauss(0, 0.03), (top + bottom) / 2
            writing.stroke(index, (x + width, top), middle, (x, bottom))
        else:
            closing = index == len(writing.text) - 1
            width = between(0.3, 1.8 if closing and sign == "-" else 0.85)
            y, rise = gauss(0.56, 0.1), gauss(0.02, 0.05)
            if closing and sign == "-" and index and between(0, 1) < 0.3:  # flicked upwards
                rise = width * between(0.1, 0.35)
            if sign == "-" and index and between(0, 1) < 0.25:
                y = between(0.1 if closing else 0.6, 1)
            if closing and sign == "-" and between(0, 1) < 0.3:  # closed with two strokes
                width, rise = between(0.15, 0.6), gauss(0.02, 0.03)
                writing.stroke(index, (x, y - 0.2 + rise), (x + width, y - 0.2 - rise))
            middle = x + width / 2, y + gauss(0, 0.015)
            writing.stroke(index, (x, y + rise), middle, (x + width, y - rise))
            if sign == "+":
                stem, reach = x + width * between(0.38, 0.62), between(0.2, 0.42)
                lean = gauss(0, 0.04)
                writing.stroke(
                    index, (stem + lean, y - reach), (stem - lean, y + reach * between(0.8, 1.2))
                )
        return x + width + room * between(0.4, 1.3)

    def put_dot(self, writing: Writing, index: int, x: float, y: float) -> None:
        size, gauss = self.chance.choice([0.012, 0.025, 0.035, 0.05]), self.chance.gauss
        writing.stroke(index, *((x + gauss(0.02, size), y + gauss(0, size)) for _ in range(3)))

    def put_other(self, writing: Writing, index: int, x: float) -> float:
        """A word; or a letter, a tick, a cross or a doodle; or a digit that is not upright."""
        chance = self.chance
        is_alone = not writing.text[max(index - 1, 0) : index + 2].strip("? ")
        kind = chance.random()
        if kind < 0.06:
            glyph = self.digit(chance.choice("34" if kind < 0.02 else "23568"))
            points = (
                -glyph.points
                if kind < 0.02
                else glyph.points[:, ::-1] * chance.choice([(1, -1), (-1, 1)])
            )
            return writing.put(
                as_glyph(np.split(points, glyph.ends[:-1]), glyph.filled), index, x, wide=0.8
            )
        if kind < (0.3 if is_alone else 0.6) and not self.printed:
            tall = chance.uniform(0.6, 1.2)
            return writing.put(chance.choice(self.glyphs.others), index, x, 1 - tall, tall, tall)
        if writing.text == "?" and kind > 0.88:
            return self.put_bubbles(writing, x)
        if writing.text == "?" and kind > 0.76:  # a heading of several short lines
            count = chance.choice([2, 2, 3])
            size = chance.uniform(0.6, 0.9) / count
            return max(
                self.put_word(
                    writing,
                    index,
                    chance.uniform(0, 0.4),
                    1.2 * row / count - 0.05,
                    size,
                    chance.randint(2, 7),
                )
                for row in range(count)
            )
        if is_alone and chance.random() < 0.15:  # a few words are still one `?`
            x = self.put_word(writing, index, x, 0, 1, chance.randint(1, 4)) + chance.uniform(
                0.3, 0.7
            )
        count = chance.choice([0, 0, 1, 1, 2, 3, 4, 5, 7] if is_alone else [0, 0, 1, 1, 2])
        return self.put_word(writing, index, x, 0, 1, count if self.printed else count + is_alone)

    def put_word(
        self, writing: Writing, index: int, x: float, y: float, size: float, count: int
    ) -> float:
        """An unmistakable letter among `count` others."""
        chance = self.chance
        letters = chance.choices(LETTERS, k=count)
        unmistakable = UNMISTAKABLE + ("aaaccddCDGLPTfprt" if self.printed else "")
        letters.insert(chance.randint(0, count), chance.choice(unmistakable))
        word = "".join(letters)
        word = chance.choice([word, word, word.upper(), word.capitalize()])
        if chance.random() < 0.1:
            word = chance.choice([f"({word})", f"{word}.", f"{word}:", "%", "#", "$", "="])
        gap = chance.uniform(0.04, 0.15) if self.printed else chance.uniform(-0.1, 0.15)
        for letter in word:
            glyph = self.script.get(letter, self.script["e"])[0]
            level = y + self.mess * chance.gauss(0, 0.03)
            x = writing.put(glyph, index, x, level, 0.9 * size * self.width, size) + gap * size
        return x

    def put_bubbles(self, writing: Writing, x: float) -> float:
        """Rings to choose among, each with a letter in it, and some inked in."""
        turn = np.linspace(0, 2 * np.pi, 17)
        ring = as_glyph([np.column_stack([np.cos(turn), np.sin(turn)])])
        gap = self.chance.choice([0, self.chance.uniform(0, 0.4)])
        for _ in range(self.chance.randint(2, 6)):
            letter = self.script[self.chance.choice(string.ascii_uppercase)][0]
            writing.put(letter, 0, x + 0.5 - letter.width / 4, 0.25, 0.5, 0.5)
            x = writing.put(ring._replace(filled=self.chance.random() < 0.2), 0, x) + gap
        return x


def strike_out(writing: Writing, chance: Random) -> None:
    """Cross the whole text out, which leaves one `?`."""
    right = max(float(path[:, 0].max()) for path in writing.paths)
    between = chance.uniform
    left, right = between(-0.5, 0), right + between(0, 0.5)
    kind = chance.random()
    if kind < 0.65:
        for _ in range(chance.choice([1, 1, 2, 3])):
            y, rise = between(0.3, 0.7), chance.gauss(0.03, 0.13)
            writing.stroke(
                0,
                (left, y + rise),
                ((left + right) / 2, y + between(-0.05, 0.05)),
                (right, y - rise),
            )
    elif kind < 0.8:
        writing.stroke(0, (left, between(0.8, 1.1)), (right, between(-0.1, 0.2)))
        writing.stroke(0, (left, between(-0.1, 0.2)), (right, between(0.8, 1.1)))
    else:
        turns = np.linspace(left, right, 4 + int(right * between(3, 7))).tolist()
        writing.stroke(
            0, *((x, between(0.7, 1) if i % 2 else between(0, 0.3)) for i, x in enumerate(turns))
        )
    writing.text, writing.owners = "?", [0] * len(writing.owners)


def draw_writing(
    ink: Array, dots: Array, writing: Writing, points: Array, pen: float, chance: Random
) -> None:
    """Draw `writing` on `ink`, and its punctuation on `dots`, given all its points in pixels."""
    fixed = (points * 16).astype(np.int32)  # four binary places
    uneven, start = writing.uneven, 0
    spread = max(1, round(pen * chance.choice([0, 0, 0.3, 0.6]) * writing.printed))  # newsprint
    for glyph, owner in zip(writing.glyphs, writing.owners, strict=True):
        paths = [
            fixed[start + a : start + b] for a, b in zip([0, *glyph.ends], glyph.ends, strict=False)
        ]
        start += glyph.ends[-1]
        canvas = dots if owner >= 0 and writing.text[owner] in ".,:" else ink
        shade = 255 * (1 - uneven * 1.5 * chance.random())
        width = pen * math.exp(chance.uniform(-1.5, 1.5) * uneven)
        if owner < 0:
            width *= chance.uniform(0.5, 1)
        elif writing.text[owner] in ".,:" and not writing.printed:
            if chance.random() < 0.35:  # the pen barely touched
                shade = 255 * chance.uniform(0.45, 1)
            elif writing.text[owner] != ",":
                width *= chance.uniform(1, 1.6)
            width = max(width, 3.5)
        if glyph.filled:
            cv2.fillPoly(canvas, paths, [shade], shift=4)
        cv2.polylines(
            canvas,
            paths,
            False,
            [shade],
            spread if glyph.filled else max(1, round(width - 0.8)),
            shift=4,
        )

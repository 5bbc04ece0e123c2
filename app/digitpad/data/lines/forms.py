"""What is printed on the paper before anyone writes: cells, rules, squares, combs and boxes."""

import math
from dataclasses import dataclass
from random import Random

import cv2
import numpy as np

from digitpad.nn.layers import Array


@dataclass
class Form:
    """Draws in the writing's own units, in which a digit stands from y = 0 to y = 1."""

    canvas: Array
    to_pixels: Array  # (3, 2), for rows of x, y, 1
    seen: tuple[float, float, float, float]  # the canvas's left, top, right and bottom
    width: float  # of the writing, which starts at x = 0
    pen: int
    chance: Random
    runs_down: bool = False  # it has lines that could be taken for a 1 if they were cut short

    def draw(self, paths: list[list[tuple[float, float]]] | Array, shade: float = 255) -> None:
        if len(paths):
            points = np.asarray(paths) @ self.to_pixels[:2] + self.to_pixels[2]
            cv2.polylines(
                self.canvas, list((points * 16).astype(np.int32)), False, [shade], self.pen, shift=4
            )

    def dashes(
        self, start: tuple[float, float], end: tuple[float, float], dash: float, period: float
    ) -> None:
        length = math.dist(start, end) + 1e-6
        along = np.arange(0, length, period)[:, None, None] + np.array([[0], [dash]])
        self.draw(start + along / length * np.subtract(end, start))

    def cell(self, gaps: list[float]) -> None:
        """A table's borders, near the picture's edges or near the writing, and any in `gaps`."""
        between = self.chance.uniform
        left, top, right, bottom = self.seen
        crossing = self.chance.choice([0, 0, 0, 0.25])  # how far the writing may run over them
        if self.chance.random() < 0.55:
            inset = (bottom - top) * self.chance.choice([0.05, 0.14, 0.22])
            x1 = min(left + between(0, inset), crossing - 0.06)
            x2 = max(right - between(0, inset), self.width + 0.06 - crossing)
            y1 = min(top + between(0, inset), 0.03 + crossing)
            y2 = max(bottom - between(0, inset), 0.92 - crossing)
        else:
            x1 = -between(0.06, self.chance.choice([0.4, 0.9, max(-left, 0.4)])) + crossing / 2
            x2 = (
                self.width
                + between(0.06, self.chance.choice([0.4, 0.9, max(right - self.width, 0.4)]))
                - crossing
            )
            y1, y2 = between(-0.8, crossing), between(0.92, 1.7)
        y1, y2 = (min(y1, y2 - 1.3), y2) if self.chance.random() < 0.5 else (y1, max(y2, y1 + 1.3))
        missing = self.chance.choice([0, 0, 0.2, 0.5])
        rails = [y for y in (y1, y2) if self.chance.random() > missing]
        # A side that ends in the open would be a 1.
        over = 9 if len(rails) < 2 or self.chance.random() < 0.6 else 0
        lean = self.chance.gauss(0, 0.015) * (1 + over)
        sides = [[(x1 - over, y), (x2 + over, y)] for y in rails]
        for x in (x for x in (x1, x2, *gaps) if self.chance.random() > missing):
            sides.append([(x + lean, y1 - over), (x - lean, y2 + over)])
        for side in sides:
            self.draw([side], 255 * between(0.8 - missing, 1) * (1 if rails else 0.5))
        self.runs_down = True

    def underline(self) -> None:
        between = self.chance.uniform
        y, rise = self.chance.triangular(0.86, 1.25, 1), self.chance.gauss(0, 0.05)
        left = self.chance.choice([self.seen[0], between(-1.2, 0)])
        right = self.chance.choice([self.seen[2], self.seen[2], self.width + between(0, 1.5)])
        kind = self.chance.random()
        if kind < 0.45:
            self.draw([[(left, y + rise), (right, y - rise)]])
        elif kind < 0.7:
            self.pen += self.chance.randint(0, 2)
            self.dashes((left, y + rise), (right, y - rise), between(0, 0.06), between(0.12, 0.3))
        else:
            self.pen += self.chance.randint(0, 1)
            dash = between(0.12, 0.45)
            self.dashes((left, y + rise), (right, y - rise), dash, dash + between(0.1, 0.25))

    def ruling(self, squared: bool) -> None:
        between = self.chance.uniform
        left, top, right, bottom = self.seen
        period = between(0.45, 1.7) if squared else between(0.9, 2.2)
        line = between(0.9, 1.2) if self.chance.random() < 0.5 else between(0, period)
        rows = np.arange(line - period * math.ceil((line - top) / period), bottom, period)
        self.draw([[(left, y), (right, y)] for y in rows.tolist()])
        if squared:
            self.runs_down = True
            columns = np.arange(left - between(0, period), right, period)
            self.draw([[(x, top - 1), (x, bottom + 1)] for x in columns.tolist()])

    def margin(self) -> None:
        """A line down the page, printed or drawn by hand."""
        x, self.runs_down = self.chance.uniform(self.seen[0], 0.35), True
        waver, phase = self.chance.choice([0, 0.08]), self.chance.uniform(0, 6)
        self.draw([[(x + waver * math.sin(phase + y), y) for y in np.arange(-4, 5, 0.5).tolist()]])

    def character_boxes(self, pitch: float) -> None:
        between, choice = self.chance.uniform, self.chance.choice
        first, last = (
            choice([0, 0, 0, -1, -3]),
            math.ceil(self.width / pitch) + choice([0, 0, 1, 6]),
        )
        edges = [box * pitch for box in range(first, max(last, 2) + 1)]
        height = max(1.25, pitch * between(0.85, 1.35))
        bottom = 0.97 + (height - 1) * between(0.1, 0.7)
        top, kind = (
            bottom - height,
            choice([*["joined", "comb"] * 2, *["round"] * 3, "apart", "dashed", "rules"]),
        )
        if kind in ("apart", "round", "rules"):
            gap, r = pitch * between(0.04, 0.11), between(0.1, 0.35) * (kind == "round")
            for x1, x2 in ((x + gap, x + pitch - gap) for x in edges[:-1]):
                box = [
                    (x1 + r, bottom),
                    (x2 - r, bottom),
                    (x2 - r / 3, bottom - r / 3),
                    (x2, bottom - r),
                ]
                box += [
                    (x2, top + r),
                    (x2 - r / 3, top + r / 3),
                    (x2 - r, top),
                    (x1 + r, top),
                    (x1 + r / 3, top + r / 3),
                ]
                box += [
                    (x1, top + r),
                    (x1, bottom - r),
                    (x1 + r / 3, bottom - r / 3),
                    (x1 + r, bottom),
                ]
                self.draw([box[:2] if kind == "rules" else box])
            return
        rails = [bottom] if kind == "comb" else [top, bottom]
        self.draw([[(edges[0], y), (edges[-1], y)] for y in rails])
        top = bottom - between(0.2, 1.05) if kind == "comb" else top
        solid = [edges[0], edges[-1]] if kind == "dashed" else edges
        self.draw([[(x, top), (x, bottom)] for x in solid])
        dash = between(0.02, 0.16)
        for x in edges[1:-1] if kind == "dashed" else []:
            self.dashes((x, top), (x, bottom - dash), dash, dash + 0.11)

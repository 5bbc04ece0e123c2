"""Photos of tables whose every cell is known. Every draw is seeded."""

import csv
import io
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from samples import encode, scans, spread

Cells = list[list[str]]  # "" for blank, "?" for no number, "*" for not scored
TableSample = tuple[bytes, Cells]

HEADINGS = ["Name", "Total", "Week", "Mark", "Age", "Weight", "Date", "Sum", "Test", "Count"]
MARKS = [
    ["Name", "Marks", ""],
    ["94", "85", "39"],
    ["04", "", "5.9"],
    ["27", "43", "72"],
    ["35", "24", "57"],
]


def photographed(check: Path, name: str, most: int | None = None) -> Iterator[TableSample]:
    """check/tables or check/grids."""
    for path in spread(sorted((check / name).glob("*.jpg")), most):
        with path.with_suffix(".csv").open(newline="") as file:
            yield path.read_bytes(), list(csv.reader(file))


@cache
def digit_scans(check: Path) -> list[tuple[np.ndarray, str]]:
    """Each check scan, cut down to its ink."""
    digits = []
    for data, label in scans(check):
        grey = np.asarray(Image.open(io.BytesIO(data)).convert("L"))
        x, y, width, height = cv2.boundingRect((grey < 200).view(np.uint8))
        if height > 10:
            digits.append((grey[y : y + height, x : x + width], label))
    return digits


@dataclass
class Sheet:
    """A white page, with a table's rules to be drawn at `xs` and `ys`."""

    xs: np.ndarray
    ys: np.ndarray
    paper: np.ndarray

    @classmethod
    def blank(cls, widths, heights, margin: int = 120) -> Sheet:
        xs, ys = (margin + np.cumsum([0, *sizes]).astype(int) for sizes in (widths, heights))
        return cls(xs, ys, np.full((ys[-1] + margin, xs[-1] + margin), 255, np.uint8))

    def rule(self, shade=0, thickness=2, open_border=False, merged=()) -> None:
        """`merged` lists blocks as (row, column, rows, columns)."""
        lines = np.full_like(self.paper, 255)
        inner = slice(1, -1) if open_border else slice(None)
        for x in self.xs[inner]:
            lines[self.ys[0] : self.ys[-1] + thickness, x : x + thickness] = shade
        for y in self.ys:
            lines[y : y + thickness, self.xs[0] : self.xs[-1] + thickness] = shade
        for row, column, rows, columns in merged:
            top, left = self.ys[row] + thickness, self.xs[column] + thickness
            lines[top : self.ys[row + rows], left : self.xs[column + columns]] = 255
        self.stamp(lines, 0, 0)

    def stamp(self, ink: np.ndarray, x: int, y: int) -> None:
        place = self.paper[y : y + ink.shape[0], x : x + ink.shape[1]]
        place[:] = cv2.multiply(place, ink[: place.shape[0], : place.shape[1]], scale=1 / 255)

    def shade(self, row: int, grey: int) -> None:
        size = self.ys[row + 1] - self.ys[row], self.xs[-1] - self.xs[0]
        self.stamp(np.full(size, grey, np.uint8), self.xs[0], self.ys[row])

    def print(self, row: int, column: int, text: str) -> None:
        width, height = np.diff(self.xs)[column], np.diff(self.ys)[row]
        tile = Image.new("L", (width, height), 255)
        font = ImageFont.load_default(min(0.5 * height, 1.3 * width / max(len(text), 2)))
        ImageDraw.Draw(tile).text((width / 2, height / 2), text, 0, font, anchor="mm")
        self.stamp(np.asarray(tile), self.xs[column], self.ys[row])

    def write(self, row: int, column: int, digits: list, rng: np.random.Generator, stray) -> str:
        """As many of the scans as fit. `stray` is how far out of the cell they may reach."""
        width, height = np.diff(self.xs)[column], np.diff(self.ys)[row]
        size, tiles, text = height * rng.uniform(0.5, 0.75), [], ""
        for scan, label in digits:
            zoom = min(size / scan.shape[0], 0.7 * width / scan.shape[1])
            tile = cv2.resize(scan, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)
            tile = np.pad(tile, [(0, 0), (0, rng.integers(3, 10))], constant_values=255)
            if tiles and sum(t.shape[1] for t in tiles) + tile.shape[1] > width - 12:
                break
            tiles.append(tile)
            text += label
        spare = max(width - 12 - sum(tile.shape[1] for tile in tiles), 0)
        x = self.xs[column] + 8 + int(spare * rng.random())
        y = self.ys[row] + (height - size) * rng.uniform(0.2, 0.8) + stray * height
        for tile in tiles:
            self.stamp(tile, x, int(y + size - tile.shape[0]))
            x += tile.shape[1]
        return text


def printed_table(cells: Cells, merged=()) -> np.ndarray:
    """A clean scan."""
    sheet = Sheet.blank([170] * len(cells[0]), [80] * len(cells))
    sheet.rule(merged=merged)
    for row, column in np.ndindex(len(cells), len(cells[0])):
        sheet.print(row, column, cells[row][column])
    return sheet.paper


def printed_document(tables: list[Cells | None]) -> bytes:
    """A PDF with a page for each table, and an empty page for None."""
    empty = np.full((600, 400), 255, np.uint8)
    first, *rest = (Image.fromarray(printed_table(cells) if cells else empty) for cells in tables)
    return encode(first, "PDF", save_all=True, append_images=rest, quality=95)


def filled_sheet(check: Path, rng: np.random.Generator) -> tuple[np.ndarray, Cells]:
    rows, columns = int(rng.integers(3, 31)), int(rng.integers(2, 13))
    height = rng.uniform(58, 90)
    widths = height * rng.uniform(1.3, 3.2, columns if rng.random() < 0.7 else 1)
    headed = rng.random() < 0.6
    heights = [height * (rng.uniform(1, 1.6) if headed else 1)] + [height] * (rows - 1)
    sheet = Sheet.blank(np.resize(widths, columns), heights)
    merged = [(0, 1, 1, 2)] if headed and columns > 3 and rng.random() < 0.4 else []
    if headed and rows > 5 and columns > 3 and rng.random() < 0.3:
        merged.append((rows - 1, 0, 1, columns - 1))
    sheet.rule(int(rng.integers(0, 150)), int(rng.integers(1, 5)), rng.random() < 0.15, merged)
    for _ in range(rng.integers(rows * columns // 2 + 2) if rng.random() < 0.4 else 0):  # breaks
        x, y, size = rng.choice(sheet.xs), rng.choice(sheet.ys), int(rng.integers(3, 14))
        x, y = (
            (x + rng.integers(height), y) if rng.random() < 0.5 else (x, y + rng.integers(height))
        )
        sheet.paper[y - size : y + size, x - size : x + size] = 255
    for row in {0: [0], 1: range(0, rows, 2)}.get(int(rng.integers(4)), []):
        sheet.shade(row, int(rng.integers(170, 235)))

    digits, empty = digit_scans(check), rng.uniform(0, 0.4)
    cells = [[""] * columns for _ in range(rows)]
    covered = {(row, c) for row, first, _, span in merged for c in range(first + 1, first + span)}
    for row, column in np.ndindex(rows, columns):
        if (row, column) in covered:
            continue
        if (headed and row == 0) or (row, column) in {block[:2] for block in merged}:
            sheet.print(row, column, str(rng.choice(HEADINGS)))
            cells[row][column] = "?"
        elif rng.random() > empty:
            chosen = [digits[i] for i in rng.integers(len(digits), size=rng.integers(1, 5))]
            stray = rng.uniform(-0.2, 0.2) if rng.random() < 0.12 else 0
            cells[row][column] = sheet.write(row, column, chosen, rng, stray)
    return sheet.paper, cells


def photo_of(page: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """The page on a desk: curved, tilted, in perspective, partly in shadow, blurred and grainy."""
    height, width = page.shape
    outline = np.float32([[0, 0], [width, 0], [width, height], [0, height]])
    turn = cv2.getRotationMatrix2D((0, 0), rng.normal(0, 5), rng.uniform(0.65, 1))[:, :2]
    corners = (outline + rng.uniform(-0.07, 0.07, (4, 2)) * (width, height)) @ turn.T
    corners += rng.uniform(10, 150, 2) - corners.min(axis=0)
    size = tuple((corners.max(axis=0) + rng.uniform(10, 150, 2)).astype(int))

    def full(field: np.ndarray) -> np.ndarray:
        return cv2.resize(field.astype(np.float32), size, interpolation=cv2.INTER_LINEAR)

    columns, rows = size[0] // 8, size[1] // 8  # smooth things are worked out at a small size
    seen = np.dstack(np.meshgrid(np.arange(columns) + 0.5, np.arange(rows) + 0.5))
    seen *= np.divide(size, (columns, rows))
    to_page = cv2.getPerspectiveTransform(np.float32(corners), outline)
    x, y = np.moveaxis(cv2.perspectiveTransform(seen, to_page), 2, 0)
    wave = np.sin(x / width * rng.uniform(2, 6) + rng.uniform(0, 6))
    y = y + rng.uniform(0, 0.015) * width * wave * (1 + rng.uniform(-0.8, 0.8) * y / height)
    x = x + rng.uniform(0, 0.005) * height * np.sin(y / height * rng.uniform(2, 5))
    desk = int(rng.integers(30, 220))
    page = cv2.GaussianBlur(page, (0, 0), rng.uniform(0.6, 1.4))
    photo = cv2.remap(page, full(x), full(y), cv2.INTER_LINEAR, borderValue=desk)

    u, v = np.moveaxis(seen / size - 0.5, 2, 0)
    edge = u * rng.normal() + v * rng.normal() + rng.normal(0, 0.2) + 0.05 * np.sin(9 * v)
    shadow = rng.uniform(0, 0.25) * (1 + np.tanh(edge * rng.uniform(5, 80)))
    light = (rng.uniform(0.65, 0.85) + u * rng.uniform(-0.25, 0.25)) * (1 - shadow)
    grain = rng.uniform(1, 5) * rng.standard_normal(photo.shape, np.float32)
    return np.clip(photo * full(light) + grain, 0, 255).astype(np.uint8)


def generated(check: Path, count: int, first_seed: int = 0) -> Iterator[TableSample]:
    """Photos of tables of check scans, up to 30 rows by 12 columns."""
    for seed in range(first_seed, first_seed + count):
        rng = np.random.default_rng(seed)
        page, cells = filled_sheet(check, rng)
        yield encode(photo_of(page, rng), "JPEG", quality=int(rng.integers(60, 92))), cells

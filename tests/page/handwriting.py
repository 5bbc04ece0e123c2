"""Digits as pen strokes, for the browser to draw. A digit is about 0.6 wide and 1 tall."""

import io

import numpy as np
from PIL import Image, ImageDraw

Strokes = list[np.ndarray]

CELL = (220, 90)


def curve(*points: tuple[float, float]) -> np.ndarray:
    """A smooth line that follows `points`, made by cutting each corner twice."""
    line = np.array(points, float)
    for _ in range(2):
        cuts = np.stack([3 * line[:-1] + line[1:], line[:-1] + 3 * line[1:]], axis=1) / 4
        line = np.vstack([line[0], cuts.reshape(-1, 2), line[-1]])
    return line


SHAPES = {
    "0": [curve((0.35, 0), (0, 0.1), (0, 0.95), (0.55, 1.05), (0.65, 0.1), (0.28, 0))],
    "1": [curve((0.34, 0), (0.26, 1))],
    "3": [
        curve((0.03, 0.14), (0.3, -0.06), (0.62, 0.08), (0.5, 0.4), (0.2, 0.47)),
        curve((0.2, 0.47), (0.62, 0.46), (0.66, 0.9), (0.22, 1.05), (0, 0.86)),
    ],
    "4": [curve((0.14, 0), (-0.05, 0.62), (0.1, 0.6), (0.65, 0.56)), curve((0.5, 0.05), (0.44, 1))],
    "7": [np.array([(0, 0.02), (0.3, 0.02), (0.62, 0), (0.48, 0.48), (0.34, 1)])],
    "X": [np.array([(0, 0), (0.7, 1)]), np.array([(0.7, 0), (0, 1)])],
    " ": [],
    ".": [np.array([(0.3, 0.98), (0.31, 1)])],
}


def written(text: str) -> Strokes:
    return [
        stroke + np.array([0.9 * column, 0])
        for column, character in enumerate(text)
        for stroke in SHAPES[character]
    ]


def placed(
    strokes: Strokes, room: tuple[float, float], size: float, place: tuple[float, float]
) -> Strokes:
    """Scale to `size` of what fits in `room`. `place` shares out the space left over, 0 to 1."""
    points = np.concatenate(strokes)
    extent = np.maximum(np.ptp(points, axis=0), 1e-6)
    scale = size * min(room / extent)
    corner = (room - extent * scale) * place
    return [(stroke - points.min(axis=0)) * scale + corner for stroke in strokes]


def picture(text: str, size: tuple[int, int] = (480, 240), pen: int = 9) -> Image.Image:
    """`text` in dark ink on white paper."""
    paper = Image.new("L", size, 255)
    for stroke in placed(written(text), size, 0.6, (0.5, 0.5)) if text else []:
        ImageDraw.Draw(paper).line(stroke.ravel().tolist(), 20, pen, "curve")
    return paper


def table_picture(rows: list[list[str]], cell: tuple[int, int] = CELL) -> Image.Image:
    """A ruled table with a margin of one cell's height. An X is a cross, which is no number."""
    width, height = cell
    paper = Image.new("L", (len(rows[0]) * width + 2 * height, (len(rows) + 2) * height), 255)
    for row, texts in enumerate(rows):
        for column, text in enumerate(texts):
            left, top = height + column * width, height + row * height
            paper.paste(picture(text, cell, pen=4), (left, top))
            ImageDraw.Draw(paper).rectangle((left, top, left + width, top + height), None, 60, 2)
    return paper


def encoded(image: Image.Image, kind: str = "PNG", **options: object) -> bytes:
    file = io.BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()


def image_file(text: str, kind: str = "PNG", size: tuple[int, int] = (480, 240)) -> bytes:
    return encoded(picture(text, size), kind)

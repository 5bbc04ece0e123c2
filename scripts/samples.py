"""The check sets as image files, such as users would send. Every draw is seeded."""

import csv
import gzip
import io
import json
import subprocess
import zipfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw

from digitpad.vision.strokes import Strokes, draw

Sample = tuple[bytes, str]  # an image file, and what is written in it


def encode(image: Image.Image | np.ndarray, kind: str = "PNG", **options: object) -> bytes:
    file = io.BytesIO()
    picture = Image.fromarray(image) if isinstance(image, np.ndarray) else image
    picture.save(file, kind, **({"compress_level": 1} if kind == "PNG" else {}) | options)
    return file.getvalue()


def spread(items: list, most: int | None) -> list:
    """`most` of the items, taken evenly."""
    return (
        items
        if not most or most >= len(items)
        else [items[i * len(items) // most] for i in range(most)]
    )


def drawings(check: Path, name: str, most: int | None) -> Iterator[tuple[Strokes, str]]:
    with gzip.open(check / f"{name}.jsonl.gz", "rt") as file:
        for line in spread(file.readlines(), most):
            drawing = json.loads(line)
            yield [np.array(stroke, float) for stroke in drawing["strokes"]], drawing["label"]


def on_canvas(strokes: Strokes, size: float, pen: float, rng: np.random.Generator) -> bytes:
    ink = draw(strokes, size, pen)
    return encode(255 - np.pad(ink, rng.integers(4, 120, (2, 2))))


def drawn(check: Path, name: str, most: int | None = None) -> Iterator[Sample]:
    """At a random size and place, with a pen 3 to 12% of the drawing's size."""
    rng = np.random.default_rng(0)
    for strokes, label in drawings(check, name, most):
        size = rng.uniform(50, 260)
        yield on_canvas(strokes, size, size * rng.uniform(0.03, 0.12), rng), label


def from_the_pad(check: Path, name: str, most: int | None = None) -> list[Sample]:
    """As the page's own code rasterises them, run under Node.js."""
    strokes, labels = zip(*drawings(check, name, most), strict=True)
    pictures = subprocess.run(
        ["node", Path(__file__).with_name("rasterise.mjs")],
        input=json.dumps(strokes, default=np.ndarray.tolist).encode(),
        stdout=subprocess.PIPE,
        check=True,
    ).stdout
    rows = np.frombuffer(pictures, np.uint8).reshape(-1, 28, 28)
    return list(zip(map(encode, rows), labels, strict=True))


def one_digit_cells(check: Path) -> list[Sample]:
    cells = labelled(check / "cells.zip")
    return [(file, text) for file, text in cells if len(text) == 1 and text.isdigit()]


def numbers(
    check: Path, most: int | None = None, signs: bool = False, name: str = "numbers"
) -> Iterator[Sample]:
    """With a pen 3 to 12% of a digit's height. `signs` adds a point or a minus sign."""
    rng = np.random.default_rng(0)
    for strokes, label in drawings(check, name, most):
        heights = sorted(np.ptp(stroke[:, 1]) for stroke in strokes)
        digit = max(float(np.median(heights[-sum(map(str.isdigit, label)) :])), 1)
        height, pen = rng.uniform(50, 160), rng.uniform(0.03, 0.12)
        if signs:
            strokes, label = with_sign(strokes, label, digit, rng)
        size = np.ptp(np.concatenate(strokes), axis=0).max() * height / digit
        yield on_canvas(strokes, size, pen * height, rng), label


def with_sign(
    strokes: Strokes, label: str, height: float, rng: np.random.Generator
) -> tuple[Strokes, str]:
    """A point before the last digit, where that is clearly one stroke of its own; else a minus."""
    *head, last = sorted(strokes, key=lambda stroke: stroke[:, 0].min())
    if len(strokes) == len(label) and rng.random() < 0.7:
        right = max(stroke[:, 0].max() for stroke in head)
        foot = (head[-1][:, 1].max() + last[:, 1].max()) / 2 - rng.uniform(0, 0.08) * height
        room = rng.uniform(0.36, 0.6) * height
        point = np.array([right + room / 2, foot]) + rng.normal(0, 0.012 * height, (3, 2))
        moved = last + np.array([right + room - last[:, 0].min(), 0])
        return [*head, point, moved], f"{label[:-1]}.{label[-1]}"
    first = max([*head, last][:2], key=lambda stroke: np.ptp(stroke[:, 1]))
    end = min(stroke[:, 0].min() for stroke in strokes) - rng.uniform(0.18, 0.35) * height
    middle = (first[:, 1].min() + first[:, 1].max()) / 2 + rng.normal(0, 0.03 * height, 2)
    dash = np.array([[end - rng.uniform(0.3, 0.6) * height, end], middle]).T
    return [dash, *strokes], f"-{label}"


def scans(check: Path, most: int | None = None) -> list[Sample]:
    with zipfile.ZipFile(check / "scans.zip") as archive:
        names = sorted(name for name in archive.namelist() if name.endswith(".png"))
        return [(archive.read(name), name.split("/")[1]) for name in spread(names, most)]


def photos(check: Path) -> list[Sample]:
    return [(path.read_bytes(), path.parent.name) for path in sorted(check.glob("photos/*/*"))]


def pages(check: Path) -> list[Sample]:
    images = sorted(path for path in check.glob("pages/*") if path.suffix != ".txt")
    return [(path.read_bytes(), path.with_suffix(".txt").read_text().strip()) for path in images]


def scanned_rows(check: Path, style: str, count: int) -> Iterator[Sample]:
    """Six scans side by side: `bare`, on a `ruled` line or in `boxes`; tilted; as JPEG."""
    rng = np.random.default_rng(0)
    singles = scans(check)
    for _ in range(count):
        chosen = [singles[index] for index in rng.integers(len(singles), size=6)]
        page = Image.new("RGB", (700, 190), "white")
        pen, shade, width = (
            ImageDraw.Draw(page),
            (int(rng.integers(0, 150)),) * 3,
            int(rng.integers(1, 4)),
        )
        if style == "ruled":
            ends = rng.choice([0, 25])
            pen.line([(ends, 135), (700 - ends, 135)], shade, width)
        canvas, x = np.array(page), 50
        gap = int(rng.choice([0, 10]))
        for data, _ in chosen:
            tile = np.asarray(Image.open(io.BytesIO(data)).convert("RGB"))
            rows, columns = np.nonzero(tile.min(axis=2) < 200)
            tile = tile[rows.min() : rows.max() + 1, columns.min() : columns.max() + 1]
            height, wide = tile.shape[:2]
            top = 135 - height + rng.integers(-6, 4) if style != "boxes" else 95 - height // 2
            left = x + (100 - gap - wide) // 2 + rng.integers(-5, 6) if style == "boxes" else x
            place = canvas[top : top + height, left : left + wide]
            np.minimum(place, tile[:, : place.shape[1]], out=place)
            x += 100 if style == "boxes" else wide + rng.integers(6, 26)
        page = Image.fromarray(canvas)
        for left in range(50, 650, 100) if style == "boxes" else []:
            ImageDraw.Draw(page).rectangle(
                [left, 40, left + 100 - gap, 150], outline=shade, width=width
            )
        page = page.rotate(rng.uniform(-2, 2), Image.Resampling.BICUBIC, fillcolor="white")
        yield (
            encode(page, "JPEG", quality=int(rng.integers(70, 93))),
            "".join(label for _, label in chosen),
        )


def labelled(folder: Path, most: int | None = None) -> list[Sample]:
    """The pictures of a folder or a zip file that has a `labels.csv`."""
    root = zipfile.Path(folder) if folder.suffix == ".zip" else folder
    rows = list(csv.DictReader(io.StringIO((root / "labels.csv").read_text())))
    return [((root / row["file"]).read_bytes(), row["text"]) for row in spread(rows, most)]


def photo_of(pictures: np.ndarray, columns: int = 1) -> bytes:
    """MNIST pictures in a grid on shaded, grainy paper, as a 12-megapixel JPEG."""
    grid = pictures.reshape(-1, columns, 28, 28).transpose(0, 2, 1, 3).reshape(-1, columns * 28)
    scale = 2600 // max(grid.shape)
    ink = Image.new("L", (4000, 3000))
    ink.paste(Image.fromarray(grid).resize([side * scale for side in grid.shape[::-1]]), (600, 200))
    grey = (1 - np.asarray(ink, np.float32) / 300) * np.linspace(170, 235, 4000, dtype=np.float32)
    grey += 2.5 * np.random.default_rng(0).standard_normal(grey.shape, np.float32)
    return encode(
        (grey[..., None] * np.float32([1, 0.97, 0.92])).astype(np.uint8), "JPEG", quality=90
    )

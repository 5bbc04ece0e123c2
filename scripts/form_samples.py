"""Six check scans in each kind of field, photographed. This shares no code with the generator."""

import io
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFilter

from samples import Sample, encode, scans

SIZE = (800, 320)
LEFT, PITCH, TOP, BOTTOM = 110, 90, 110, 215
EDGES = range(LEFT, LEFT + 7 * PITCH, PITCH)
IN_BOXES = ("comb", "tall comb", "short rules", "round boxes", "dashed dividers")
KINDS = (*IN_BOXES, "dotted rule", "dashed rule", "squared paper", "margin", "large cell")


def draw_field(pen: ImageDraw.ImageDraw, kind: str, rng: np.random.Generator) -> None:
    shade, width = int(rng.integers(20, 120)), int(rng.integers(2, 4))

    def line(*points: float) -> None:
        pen.line(points, shade, width)

    if "comb" in kind:
        line(EDGES[0], BOTTOM, EDGES[-1], BOTTOM)
        for x in EDGES:
            line(x, BOTTOM - (55 if kind == "tall comb" else 28), x, BOTTOM)
    elif kind == "short rules":
        for x in EDGES[:-1]:
            line(x + 9, BOTTOM - 10, x + PITCH - 9, BOTTOM - 10)
    elif kind == "round boxes":
        for x in EDGES[:-1]:
            pen.rounded_rectangle((x + 5, TOP, x + PITCH - 5, BOTTOM), 16, None, shade, width)
    elif kind == "dashed dividers":
        pen.rectangle((EDGES[0], TOP, EDGES[-1], BOTTOM), None, shade, width)
        for x, y in ((x, y) for x in EDGES[1:-1] for y in range(TOP, BOTTOM - 6, 13)):
            line(x, y, x, y + 7)
    elif kind.endswith("rule"):
        dash, period = (3, 11) if kind == "dotted rule" else (14, 23)
        for x in range(60, 740, period):
            line(x, BOTTOM - 15, x + dash, BOTTOM - 15)
    elif kind == "squared paper":
        shade, width = int(rng.integers(160, 215)), 2
        period = int(rng.integers(30, 55))
        for place in range(int(rng.integers(period)), SIZE[0], period):
            line(place, 0, place, SIZE[1])
            line(0, place, SIZE[0], place)
    elif kind == "margin":
        x, phase = rng.uniform(70, 135), rng.uniform(0, 6)
        line(*(v for y in range(0, SIZE[1] + 20, 20) for v in (x + 6 * np.sin(phase + y / 60), y)))
    else:
        pen.rectangle((12, 12, SIZE[0] - 12, SIZE[1] - 12), None, shade, width)


def filled_fields(check: Path, kind: str, count: int) -> Iterator[Sample]:
    rng = np.random.default_rng(0)
    singles = scans(check)
    for _ in range(count):
        chosen = [singles[index] for index in rng.integers(len(singles), size=6)]
        form = Image.new("L", SIZE, 255)
        draw_field(ImageDraw.Draw(form), kind, rng)
        canvas, x = np.array(form.convert("RGB")), LEFT
        height = 42 if kind == "large cell" else 68
        for place, (data, _) in enumerate(chosen):
            digit = Image.open(io.BytesIO(data)).convert("RGB")
            digit = digit.crop(digit.convert("L").point(lambda v: 255 * (v < 200)).getbbox())
            scale = min(height * rng.uniform(0.88, 1.1) / digit.height, 76 / digit.width)
            tile = np.asarray(digit.resize([max(1, round(side * scale)) for side in digit.size]))
            if kind in IN_BOXES:
                x = EDGES[place] + (PITCH - tile.shape[1]) // 2 + rng.integers(-5, 6)
            top = BOTTOM - 17 - len(tile) + rng.integers(-5, 4)
            part = canvas[top : top + len(tile), x : x + tile.shape[1]]
            np.minimum(part, tile, out=part)
            x += tile.shape[1] + rng.integers(6, 22) * height // 68
        page = Image.fromarray(canvas).filter(ImageFilter.GaussianBlur(rng.uniform(0.3, 0.9)))
        page = page.rotate(rng.uniform(-2, 2), Image.Resampling.BICUBIC, fillcolor="white")
        light = np.linspace(*rng.uniform(0.62, 0.95, 2), SIZE[0])[:, None]
        photo = np.asarray(page) * light + rng.normal(0, 2.5, (*SIZE[::-1], 1))
        file = encode(photo.clip(0, 255).astype(np.uint8), "JPEG", quality=85)
        yield file, "".join(label for _, label in chosen)

"""Arrays as images and curves, for the templates. It needs no plotting library."""

import base64
import io
import math
from typing import Any, NamedTuple

import numpy as np
from PIL import Image

from digitpad.nn.layers import Array

FOR, AGAINST = (10, 125, 59), (201, 42, 42)  # the colours of evidence
MOST_MAPS = 32  # of one layer
LONGEST_SIDE = 900  # pixels of a photo: a notebook's width


class Chart(NamedTuple):
    lines: dict[str, str]  # the points of each, in a square from 0 to 100 with y downwards
    low: float
    high: float
    epochs: float


def data_url(kind: str, file: io.BytesIO) -> str:
    return f"data:{kind};base64,{base64.b64encode(file.getvalue()).decode()}"


def as_png(pixels: Array) -> str:
    file = io.BytesIO()
    Image.fromarray(pixels.astype(np.uint8)).save(file, "PNG")
    return data_url("image/png", file)


def photo(pixels: Array) -> str:
    image, file = Image.fromarray(pixels), io.BytesIO()
    image.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
    image.save(file, "JPEG", quality=80)
    return data_url("image/jpeg", file)


def ink(rows: Any) -> str:
    """Light ink from 0 to 1, shown dark on white."""
    return as_png(255 * (1 - np.array(rows)))


def evidence(rows: Any) -> str:
    credit = np.array(rows)[..., None]
    return as_png(255 + abs(credit) * (np.where(credit > 0, FOR, AGAINST) - 255))


def activations(values: Any) -> str:
    """A layer's feature maps side by side, or its neurons as one pixel each. Darker is more."""
    array = np.array(values)
    array = (array - array.min()) / (np.ptp(array) or 1)
    tiles = np.pad(array[:MOST_MAPS], [(0, 0), (0, 1), (0, 1)]) if array.ndim == 3 else array
    tiles = tiles if tiles.ndim == 3 else tiles.reshape(-1, 1, 1)
    across = math.ceil(math.sqrt(2 * len(tiles)))
    tiles = np.pad(tiles, [(0, -len(tiles) % across), (0, 0), (0, 0)])
    return ink(np.block([list(tiles[i : i + across]) for i in range(0, len(tiles), across)]))


def chart(history: list[dict[str, float]], measure: str) -> Chart | None:
    keys = {part: f"{part}_{measure}" for part in ("training", "validation")}
    values = [point[key] for point in history for key in keys.values() if key in point]
    if not values:
        return None
    low, high, epochs = min(values), max(values), history[-1]["epoch"]
    span = high - low or 1
    lines = {
        part: " ".join(
            f"{100 * point['epoch'] / epochs:.1f},{100 * (high - point[key]) / span:.1f}"
            for point in history
            if key in point
        )
        for part, key in keys.items()
    }
    return Chart({part: points for part, points in lines.items() if points}, low, high, epochs)

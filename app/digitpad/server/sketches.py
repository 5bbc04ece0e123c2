"""Bodies of strokes: drawn only when their turn comes, and answered in their own units."""

from typing import Any

import msgspec
import numpy as np

from digitpad.reading.results import Reading
from digitpad.reading.tables import Tables
from digitpad.vision.documents import Source, count_pixels
from digitpad.vision.strokes import MARGIN, Sketch


def drawn(upload: Source | Sketch) -> Source:
    return upload.picture() if isinstance(upload, Sketch) else upload


def pixels_in(upload: Source | Sketch) -> int:
    if isinstance(upload, Sketch):
        return int(upload.size + 2 * MARGIN) ** 2
    return count_pixels(upload)


def in_own_units(answer: object, sketch: Sketch) -> object:
    """`answer`, with each box where it lies among the strokes as they were sent."""
    if not isinstance(answer, Reading | Tables):
        return answer
    plain = msgspec.to_builtins(answer)
    for page in plain.get("pages", [plain]):
        move_boxes(page, page, sketch)
        page["width"], page["height"] = (
            int(np.ceil(page[side] * sketch.unit)) for side in ("width", "height")
        )
    return plain


def move_boxes(node: Any, page: dict[str, Any], sketch: Sketch) -> None:
    if isinstance(node, dict):
        if "box" in node:
            x, y, width, height = node["box"]
            ends = placed([(x, y), (x + width, y + height)], page, sketch)
            low, high = np.floor(ends.min(axis=0)), np.ceil(ends.max(axis=0))
            node["box"] = [int(value) for value in (*low, *(high - low))]
        if "corners" in node:
            node["corners"] = placed(node["corners"], page, sketch).round().astype(int).tolist()
        node = list(node.values())
    for part in node if isinstance(node, list | tuple) else []:
        move_boxes(part, page, sketch)


def placed(points: Any, page: dict[str, Any], sketch: Sketch) -> Any:
    """From pixels of the turned page to the strokes' units."""
    (x, y), width, height = np.transpose(points), page["width"], page["height"]
    for _ in range(page["rotation"] // 90):
        x, y, width, height = y, width - x, height, width
    return np.stack([x, y], axis=1) * sketch.unit + sketch.origin

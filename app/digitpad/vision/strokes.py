"""Drawing pen strokes as ink."""

from collections.abc import Sequence
from typing import TypeAlias

import cv2
import numpy as np

from digitpad.vision.decode import Pixels

Strokes: TypeAlias = Sequence[Pixels]  # each is (points, 2): x, then y downwards


def draw(strokes: Strokes, size: float, pen: float, margin: int = 2) -> Pixels:
    """Light ink on black, scaled so that the longer side is `size`, with a round `pen`."""
    points = np.concatenate(strokes)
    corner, extent = points.min(axis=0), np.ptp(points, axis=0)
    scale = size / max(extent.max(), 1e-6)
    offset = pen / 2 + margin
    width, height = np.ceil(extent * scale + 2 * offset).astype(int)
    fine = 4 if pen < 8 else 2  # OpenCV's pens are whole pixels wide, so draw large and shrink
    canvas = np.zeros((height * fine, width * fine), np.uint8)
    paths = [((stroke - corner) * scale + offset) * fine for stroke in strokes]
    paths = [np.concatenate([path, path[-1:]]).round().astype(np.int32) for path in paths]
    cv2.polylines(canvas, paths, False, [255], max(1, round(pen * fine) - 1))
    return cv2.resize(canvas, (width, height), interpolation=cv2.INTER_AREA)

"""Opening and closing with a rectangle, in a time that hardly depends on its size.

OpenCV's time grows with the kernel's side, which for a long thin picture is thousands of pixels.
"""

from collections.abc import Callable

import cv2
import numpy as np

from digitpad.vision.arrays import Pixels

LONG_KERNEL = 48  # pixels; from about here, doubling is quicker than OpenCV

type Extreme = Callable[[Pixels, Pixels], Pixels]


def opening(ink: Pixels, rows: int, columns: int) -> Pixels:
    """Keep what a rectangle of this size fits in. Half of it may hang over the picture's edge."""
    if max(rows, columns) < LONG_KERNEL:
        return cv2.morphologyEx(ink, cv2.MORPH_OPEN, np.ones((rows, columns), np.uint8))
    return running(cv2.max, running(cv2.min, ink, rows, columns), rows, columns)


def closing(grey: Pixels, side: int) -> Pixels:
    """Paint over every dark mark narrower than `side`."""
    return close_rectangle(grey, *radii(grey, side))


def closing_beyond_edges(grey: Pixels, side: int) -> Pixels:
    """The same, as if each edge ran on for ever, so that darkness along one is kept."""
    down, across = radii(grey, side)
    extended = cv2.copyMakeBorder(grey, down, down, across, across, cv2.BORDER_REPLICATE)
    closed = close_rectangle(extended, down, across)
    return closed[down : down + grey.shape[0], across : across + grey.shape[1]]


def radii(grey: Pixels, side: int) -> tuple[int, int]:
    """Down and across. A kernel that already spans the picture gains nothing by growing."""
    return min(side // 2, grey.shape[0]), min(side // 2, grey.shape[1])


def close_rectangle(grey: Pixels, down: int, across: int) -> Pixels:
    size = 2 * down + 1, 2 * across + 1
    if max(size) < LONG_KERNEL:
        return cv2.morphologyEx(grey, cv2.MORPH_CLOSE, np.ones(size, np.uint8))
    return running(cv2.min, running(cv2.max, grey, *size), *size)


def running(extreme: Extreme, pixels: Pixels, rows: int, columns: int) -> Pixels:
    """The extreme in the rectangle round each pixel. Each pass doubles the length covered."""
    edges = rows // 2, (rows - 1) // 2, columns // 2, (columns - 1) // 2
    pixels = cv2.copyMakeBorder(pixels, *edges, cv2.BORDER_REPLICATE)
    for step in doublings(rows):
        pixels = extreme(pixels[:-step], pixels[step:])
    for step in doublings(columns):
        pixels = extreme(pixels[:, :-step], pixels[:, step:])
    return pixels


def doublings(length: int) -> list[int]:
    """The steps from 1 to `length`, of which none is more than the length so far."""
    return [min(1 << power, length - (1 << power)) for power in range((length - 1).bit_length())]

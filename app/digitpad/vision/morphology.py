"""Closing with a square kernel, in a time that follows the pixel count whatever the kernel.

OpenCV's time grows with the kernel's side, which for a long thin picture is thousands of pixels.
"""

import cv2
import numpy as np

from digitpad.vision.arrays import Pixels

LONG_KERNEL = 128  # pixels; from about here, doubling is quicker than OpenCV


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
    if 2 * max(down, across) < LONG_KERNEL:
        kernel = np.ones((2 * down + 1, 2 * across + 1), np.uint8)
        return cv2.morphologyEx(grey, cv2.MORPH_CLOSE, kernel)
    for extreme in (np.maximum, np.minimum):  # a dilation, then an erosion
        grey = running(extreme, running(extreme, grey, down).T, across).T
    return np.ascontiguousarray(grey)


def running(extreme: np.ufunc, rows: Pixels, radius: int) -> Pixels:
    """Each row's extreme over the rows within `radius`. Each pass doubles the rows covered."""
    rows = np.pad(rows, ((radius, radius), (0, 0)), mode="edge")
    covered, wanted = 1, 2 * radius + 1
    while covered < wanted:
        step = min(covered, wanted - covered)
        rows = extreme(rows[:-step], rows[step:])
        covered += step
    return rows

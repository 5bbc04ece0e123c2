"""Pictures as arrays: how large they may be, and how numbers become 8-bit pixels."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from digitpad.errors import DigitpadError, TooLarge

type Pixels = NDArray[Any]

MAX_PIXELS = 70_000_000
MAX_SIDE = 30_000


def check_size(width: int, height: int) -> None:
    if width * height > MAX_PIXELS or max(width, height) > MAX_SIDE:
        raise too_large()


def too_large() -> TooLarge:
    return TooLarge(
        f"the image is over the limit of {MAX_PIXELS // 10**6} megapixels, {MAX_SIDE:,} a side"
    )


def from_numbers(numbers: Pixels | list[Any]) -> Pixels:
    """784 numbers or rows of them, from 0 to 255 or 0 to 1, as an 8-bit array."""
    try:
        array = np.asarray(numbers)
    except ValueError as error:
        raise DigitpadError("the rows of pixels are not all the same length") from error
    if array.dtype.kind not in "buif":
        raise DigitpadError("pixels must be numbers")
    if array.ndim == 1:
        if array.size != 784:
            raise DigitpadError(f"a flat list needs 784 pixels (28x28), not {array.size}")
        array = array.reshape(28, 28)
    if array.ndim == 3 and array.shape[2] == 1:
        array = array[..., 0]
    if not array.size or not (array.ndim == 2 or (array.ndim == 3 and array.shape[2] in (3, 4))):
        raise DigitpadError("pixels must be 784 numbers, or rows of numbers")
    check_size(array.shape[1], array.shape[0])
    top = array.max()
    if array.dtype == np.uint8 and top > 1:
        return np.ascontiguousarray(array)
    if not (array.min() >= 0 and (top <= 255 or array.dtype == np.uint16)):  # NaN fails too
        raise DigitpadError("pixels must be from 0 to 255, or from 0 to 1")
    scale = 255.0 if top <= 1 else 255 / max(float(top), 255)
    return np.ascontiguousarray(array * scale + 0.5, np.uint8)


def to_eight_bits(deep: Pixels) -> Pixels:
    """Float, signed or 16-bit grey, whose range no file states. Changes `deep`, which is float.

    White is the largest value, and black is zero or the least value, whichever is lower.
    """
    is_known = np.isfinite(deep)
    if not is_known.all():  # a pixel without a value is paper, which is what most pixels are
        deep[~is_known] = np.median(deep[is_known]) if is_known.any() else 0
    black, white = min(float(deep.min()), 0), float(deep.max())
    scale = 255 / ((white - black) or 1)
    deep *= scale
    deep -= black * scale
    return np.rint(deep, out=deep).astype(np.uint8)

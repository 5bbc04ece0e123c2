"""From whatever a user has, to an upright 8-bit array: (height, width) or (height, width, 3)."""

import io
import math
import os
import struct
import warnings
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple, TypeAlias

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import ExifTags, Image, UnidentifiedImageError

from digitpad.errors import DigitpadError, TooLarge, UnsupportedImage

Pixels: TypeAlias = NDArray[Any]
Source: TypeAlias = Pixels | Image.Image | bytes | str | os.PathLike[str] | list[Any]

MAX_PIXELS = 70_000_000
MAX_SIDE = 30_000
FORMATS = ("PNG", "JPEG", "GIF", "BMP", "WEBP", "TIFF", "AVIF")
SUFFIXES = {
    *(".png", ".jpg", ".jpeg", ".jpe", ".jfif", ".gif", ".bmp"),
    *(".webp", ".tif", ".tiff", ".avif", ".heic", ".heif"),
}
HEIC_BRANDS = (b"heic", b"heix", b"hevc", b"heim", b"heis", b"mif1", b"msf1")
UPRIGHT = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}

cv2.setNumThreads(1)  # callers run one picture per thread
warnings.filterwarnings("ignore", category=Image.DecompressionBombWarning)  # MAX_PIXELS decides


class Picture(NamedTuple):
    pixels: Pixels
    width: int  # of the upright original, which may be larger than `pixels`
    height: int

    @property
    def was_shrunk(self) -> bool:
        return bool(self.pixels.shape[1] < self.width)


def decode(source: Source, enough: int) -> Picture:
    """Load `source`, shrunk by a whole factor as far as still leaves about `enough` pixels."""
    if isinstance(source, np.ndarray | list):
        pixels = from_numbers(source)
        if pixels.ndim == 2 and pixels.size <= enough:
            return Picture(pixels, pixels.shape[1], pixels.shape[0])
        source = Image.fromarray(pixels)
    try:
        if isinstance(source, Image.Image):
            return shrink(source, enough, source.size)
        with io.BytesIO(source) if isinstance(source, bytes) else Path(source).open("rb") as file:
            image = open_image(file)
            size = image.size
            factor = shrink_factor(size, enough)
            image.draft(None, (size[0] // factor, size[1] // factor))  # JPEG can skip most work
            return shrink(image, enough, size)
    except (DigitpadError, MemoryError):
        raise
    except Exception as error:  # each decoder has errors of its own
        reason = getattr(error, "strerror", None)
        raise DigitpadError(reason or "the image is damaged or cut short") from error


def count_pixels(data: bytes) -> int:
    """The size that an image's header states, or 0 if it will be refused anyway."""
    with suppress(Exception):
        return math.prod(open_image(io.BytesIO(data)).size)
    return 0


def open_image(file: BinaryIO) -> Image.Image:
    """Read the header alone, and refuse what is too large before it takes any memory."""
    start = file.read(12)
    if not start:
        raise DigitpadError("the image is empty")
    maybe_heic = start[4:8] == b"ftyp" and start[8:] in HEIC_BRANDS
    try:
        image = Image.open(file, formats=FORMATS + (heic_format() if maybe_heic else ()))
    except Image.DecompressionBombError as error:
        raise too_large() from error
    except UnidentifiedImageError as error:
        if maybe_heic and not heic_format():
            raise UnsupportedImage(
                "HEIC needs an extra decoder: run `pip install pillow-heif` in digitpad's "
                "environment, or send a JPEG"
            ) from error
        raise UnsupportedImage(
            "not a PNG, JPEG, WebP, GIF, BMP, TIFF, AVIF or HEIC image"
        ) from error
    check_size(*image.size)
    return image


@cache
def heic_format() -> tuple[str, ...]:
    try:
        from pillow_heif import register_heif_opener
    except ImportError:
        return ()
    register_heif_opener()
    return ("HEIF",)


def check_size(width: int, height: int) -> None:
    if width * height > MAX_PIXELS or max(width, height) > MAX_SIDE:
        raise too_large()


def too_large() -> TooLarge:
    return TooLarge(
        f"the image is over the limit of {MAX_PIXELS // 10**6} megapixels, {MAX_SIDE:,} a side"
    )


def shrink_factor(size: tuple[int, int], enough: int) -> int:
    return max(1, min(int(math.sqrt(size[0] * size[1] / enough)), min(size) // 64))


def shrink(image: Image.Image, enough: int, size: tuple[int, int]) -> Picture:
    image.load()
    turn = None
    with suppress(SyntaxError, ValueError, struct.error):  # broken EXIF spoils no pixels
        turn = UPRIGHT.get(image.getexif().get(ExifTags.Base.Orientation, 1))
    if image.format == "TIFF":
        size = image.size  # Pillow turns a TIFF as it loads
    if image.mode == "F" or image.mode.startswith("I"):
        deep = np.nan_to_num(np.asarray(image, np.float32), copy=False, posinf=0, neginf=0)
        image = Image.fromarray(cv2.convertScaleAbs(deep, alpha=255 / (float(deep.max()) or 1)))
    grey = Image.getmodebase(image.mode) == "L" and image.mode != "P"
    mode = "RGBA" if image.has_transparency_data else "L" if grey else "RGB"
    if image.mode != mode:
        image = image.convert(mode)
    if (factor := shrink_factor(image.size, enough)) > 1:
        width, height = (side - side % factor for side in image.size)
        image = image.reduce(factor, (0, 0, width, height))
    if turn is not None:
        image = image.transpose(turn)
        if turn.name.startswith("TRANS") or turn.name in ("ROTATE_90", "ROTATE_270"):
            size = size[1], size[0]
    return Picture(np.asarray(on_paper(image) if mode == "RGBA" else image), *size)


def on_paper(image: Image.Image) -> Image.Image:
    """Put a transparent picture on white, or on black if its ink would vanish on white."""
    pixels = np.asarray(image)
    alpha = np.ascontiguousarray(pixels[..., 3])
    visible = (alpha > alpha.max() // 2).view(np.uint8)
    means, deviations = cv2.meanStdDev(pixels, mask=visible)
    # Light pixels with darker ones among them are a piece of paper, not ink.
    light_ink = means[:3].min() > 160 and deviations[:3].max() < 4
    paper = Image.new("RGB", image.size, "black" if light_ink else "white")
    paper.paste(image, mask=image)
    return paper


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


def images_in(folder: Path) -> list[Path]:
    """The image files at any depth, in order, without hidden ones such as macOS's `._7.png`."""
    found: list[Path] = []
    for entry in sorted(os.scandir(folder), key=lambda entry: entry.name):
        if entry.name.startswith("."):
            continue
        path = folder / entry.name
        if entry.is_dir(follow_symlinks=False):
            found += images_in(path)
        elif path.suffix.lower() in SUFFIXES:
            found.append(path)
    return found

"""Opening an image file without trusting it, and saying truly why one cannot be read."""

import io
import math
import os
import struct
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import BinaryIO

import numpy as np
from PIL import Image, UnidentifiedImageError

from digitpad.errors import DigitpadError, UnsupportedImage, is_out_of_memory
from digitpad.vision.arrays import MAX_PIXELS, check_size, too_large

type File = bytes | str | os.PathLike[str]  # its contents, or its path

FORMATS = ("PNG", "JPEG", "GIF", "BMP", "WEBP", "TIFF", "AVIF")
HEIC_BRANDS = (b"heic", b"heix", b"hevc", b"heim", b"heis", b"mif1", b"msf1")
DECODER_BYTES = 12  # a pixel, at the peak of the hungriest decoders

PNG_SIGNATURE = b"\x89PNG\r\n\x1a\n"
PNG_COMPRESSED_METADATA = (b"zTXt", b"iTXt", b"iCCP")
PNG_ORIENTATION_KEYS = (b"Raw profile type exif\0", b"XML:com.adobe.xmp\0\0")
SMALL_CHUNK = 1000  # bytes; too few to unpack to the megabyte at which Pillow refuses a PNG


@contextmanager
def honest_errors() -> Iterator[None]:
    """Whatever goes wrong in decoding becomes a DigitpadError or a MemoryError."""
    try:
        yield
    except DigitpadError, MemoryError:
        raise
    except (Image.DecompressionBombError, Image.DecompressionBombWarning) as error:
        raise too_large() from error
    except Exception as error:  # each decoder has errors of its own
        if is_out_of_memory(error):
            raise MemoryError from error
        reason = getattr(error, "strerror", None)
        raise DigitpadError(reason or "the image is damaged or cut short") from error


def opened(file: File) -> BinaryIO:
    return io.BytesIO(file) if isinstance(file, bytes) else Path(file).open("rb")


def first_bytes(stream: BinaryIO) -> bytes:
    start = stream.read(32)
    stream.seek(0)
    return start


def open_image(stream: BinaryIO) -> Image.Image:
    """Read the header alone, and refuse what is too large before it takes any memory."""
    if not (start := first_bytes(stream)):
        raise DigitpadError("the image is empty")
    if start.startswith(PNG_SIGNATURE):
        stream = without_bulky_metadata(stream)
    maybe_heic = start[4:8] == b"ftyp" and start[8:12] in HEIC_BRANDS
    try:
        image = Image.open(stream, formats=FORMATS + (heic_format() if maybe_heic else ()))
    except UnidentifiedImageError as error:
        if maybe_heic and not heic_format():
            raise UnsupportedImage(
                "HEIC needs an extra decoder: run `pip install pillow-heif` in digitpad's "
                "environment, or send a JPEG"
            ) from error
        raise UnsupportedImage(
            "not a PNG, JPEG, WebP, GIF, BMP, TIFF, AVIF or HEIC image, or a PDF"
        ) from error
    except OSError:
        # WebP takes its memory as it opens, before it tells its size.
        is_whole = int.from_bytes(start[4:8], "little") + 8 <= stream.seek(0, os.SEEK_END)
        if start[8:12] == b"WEBP" and is_whole:
            require_memory(MAX_PIXELS)
        raise
    check_size(*image.size)
    return image


def load_pixels(image: Image.Image, full_size: tuple[int, int]) -> None:
    try:
        image.load()
    except OSError, RuntimeError, ValueError:
        require_memory(math.prod(full_size))  # a JPEG may need it all, even for a draft
        raise


def require_memory(pixels: int) -> None:
    """Raise MemoryError if there is no room to decode this many. Decoders call that damage."""
    np.empty(pixels * DECODER_BYTES, np.uint8)


def without_bulky_metadata(png: BinaryIO) -> BinaryIO:
    """The PNG without its large notes and colour profiles, which do not change its ink.

    Pillow's limit on them can be raised only for the whole process, which may not be ours.
    """
    bulky = []
    start = png.seek(len(PNG_SIGNATURE))
    while len(head := png.read(40)) == 40:
        length, kind = struct.unpack_from(">I4s", head)
        if not kind.isalpha() or kind == b"IEND":
            break
        end = start + 12 + length  # the length, the kind and a checksum take four bytes each
        is_bulky = kind in PNG_COMPRESSED_METADATA and length > SMALL_CHUNK
        if is_bulky and not head[8:].startswith(PNG_ORIENTATION_KEYS):
            bulky.append((start, end))
        start = png.seek(end)
    png.seek(0)
    if not bulky:
        return png
    kept = []
    for start, end in bulky:
        kept.append(png.read(start - png.tell()))
        png.seek(end)
    return io.BytesIO(b"".join([*kept, png.read()]))


@cache
def heic_format() -> tuple[str, ...]:
    try:
        from pillow_heif import register_heif_opener
    except ImportError:
        return ()
    register_heif_opener()
    return ("HEIF",)

"""What a picture may come from, and the pages of the kinds that have several: PDF and TIFF."""

import math
import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import count, islice
from pathlib import Path
from typing import Any, BinaryIO, Literal, TypeAlias

import numpy as np
from PIL import ExifTags, Image

from digitpad.errors import DigitpadError, TooLarge
from digitpad.vision.arrays import Pixels, check_size
from digitpad.vision.image_files import (
    File,
    first_bytes,
    honest_errors,
    load_pixels,
    open_image,
    opened,
)

MAX_PAGES = 1_000
MAX_STREAM_BYTES = 500_000_000  # a stream is held in memory, and may have no end

PICTURE_SUFFIXES = {
    *(".png", ".jpg", ".jpeg", ".jpe", ".jfif", ".gif", ".bmp"),
    *(".webp", ".avif", ".heic", ".heif"),
}
SUFFIXES = PICTURE_SUFFIXES | {".tif", ".tiff", ".pdf"}

TIFF_SIGNATURES = (b"II*\0", b"MM\0*", b"II+\0", b"MM\0+")
THUMBNAIL_OR_MASK = 0b101  # bits of a TIFF frame's NewSubfileType


@dataclass(frozen=True)
class Page:
    """One page of a PDF or TIFF. It holds no pixels and no open file."""

    file: File = field(repr=False)
    format: Literal["PDF", "TIFF"]
    number: int  # from 1
    page_count: int
    frame: int  # its index in the file, where a TIFF may also keep thumbnails

    @property
    def fragment(self) -> str:
        """What follows the file's name in the page's name."""
        return f"#page={self.number}" if self.page_count > 1 else ""

    def __str__(self) -> str:
        return (self.format if isinstance(self.file, bytes) else str(self.file)) + self.fragment

    def load(self) -> Image.Image:
        with opened(self.file) as stream:
            if self.format == "PDF":
                from digitpad.vision import pdf  # PDFium is slow to import

                return pdf.render(stream, self.frame)
            image = open_frame(stream, self.frame)
            load_pixels(image, image.size)
            return image


Rereadable: TypeAlias = Pixels | list[Any] | Image.Image | File | Page
Source: TypeAlias = Rereadable | bytearray | memoryview | BinaryIO


def pages_of(source: Source) -> list[Rereadable]:
    """Each page of a PDF or TIFF, or the one picture that any other source is."""
    if isinstance(source, np.ndarray | list | Image.Image | Page):
        return [source]
    with honest_errors():
        file = as_file(source)
        with opened(file) as stream:
            start = first_bytes(stream)
            kind: Literal["PDF", "TIFF"]
            if start.lstrip(b"\xef\xbb\xbf \r\n").startswith(b"%PDF-"):
                from digitpad.vision import pdf

                kind, frames = "PDF", list(range(min(pdf.count_pages(stream), MAX_PAGES + 1)))
            elif start.startswith(TIFF_SIGNATURES):
                kind, frames = "TIFF", list(islice(tiff_frames(stream), MAX_PAGES + 1)) or [0]
            else:
                return [file]
    if not frames:
        raise DigitpadError("the PDF has no pages")
    if len(frames) > MAX_PAGES:
        raise TooLarge(f"the document is over the limit of {MAX_PAGES:,} pages")
    return [Page(file, kind, number, len(frames), frame) for number, frame in enumerate(frames, 1)]


def select_page(source: Source, number: int | None = None) -> Rereadable:
    """Page `number`, counted from 1. With no number, the source must have only one."""
    pages = pages_of(source)
    if number is None and len(pages) > 1:
        raise DigitpadError(f"the document has {len(pages)} pages: choose one by its number")
    if number is not None and not 1 <= number <= len(pages):
        noun = "page" if len(pages) == 1 else "pages"
        raise DigitpadError(f"there is no page {number}: the document has {len(pages)} {noun}")
    return pages[(number or 1) - 1]


def count_pixels(source: Source) -> int:
    """How many decoding every page would take, by the headers; 0 for a page that is refused."""
    with suppress(DigitpadError, MemoryError):
        return sum(map(pixels_on, pages_of(source)))
    return 0


def pixels_on(page: Rereadable) -> int:
    with suppress(DigitpadError), honest_errors():
        if isinstance(page, np.ndarray | list):
            return math.prod(np.shape(page)[:2])
        if isinstance(page, Image.Image):
            return math.prod(page.size)
        with opened(page.file if isinstance(page, Page) else page) as stream:
            if not isinstance(page, Page):
                return math.prod(open_image(stream).size)
            if page.format == "TIFF":
                return math.prod(open_frame(stream, page.frame).size)
            from digitpad.vision import pdf

            return pdf.count_pixels(stream, page.frame)
    return 0


def as_file(source: File | bytearray | memoryview | BinaryIO) -> File:
    """A form that can be read again, as a second look at a picture needs. A pipe cannot be."""
    if isinstance(source, bytes | bytearray | memoryview):
        return bytes(source)
    if isinstance(source, str | os.PathLike):
        if Path(source).is_file():
            return source
        with opened(source) as stream:
            return read_to_end(stream)
    if not hasattr(source, "read"):
        raise DigitpadError(f"cannot read a picture from a {type(source).__name__}")
    with suppress(AttributeError, OSError):  # a buffer that was just written to is at its end
        source.seek(0)
    return read_to_end(source)


def read_to_end(stream: BinaryIO) -> bytes:
    data = bytearray()
    while block := stream.read(1 << 20):
        if isinstance(block, str):
            raise DigitpadError("the file is open as text: open it with the mode 'rb'")
        data += block
        if len(data) > MAX_STREAM_BYTES:
            raise TooLarge(f"the stream is over the limit of {MAX_STREAM_BYTES // 10**6} MB")
    return bytes(data)


def tiff_frames(stream: BinaryIO) -> Iterator[int]:
    """The frames that are pages. One that is damaged is the last, and fails when it is loaded."""
    image = open_image(stream)
    for frame in count():
        try:
            image.seek(frame)
        except EOFError:
            return
        except (OSError, SyntaxError, TypeError, ValueError, UserWarning):
            yield frame
            return
        if not image.getexif().get(ExifTags.Base.NewSubfileType, 0) & THUMBNAIL_OR_MASK:
            yield frame


def open_frame(stream: BinaryIO, frame: int) -> Image.Image:
    image = open_image(stream)
    image.seek(frame)
    check_size(*image.size)
    return image

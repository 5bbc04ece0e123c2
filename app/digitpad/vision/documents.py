"""What a picture may come from, and the pages of the kinds that have several: PDF and TIFF."""

import math
import os
import re
from contextlib import suppress
from dataclasses import dataclass, field
from importlib import import_module
from pathlib import Path
from typing import Any, BinaryIO, Literal, Protocol, cast

import numpy as np
from PIL import Image

from digitpad.errors import DigitpadError, TooLarge
from digitpad.vision.arrays import Pixels
from digitpad.vision.image_files import File, first_bytes, honest_errors, open_image, opened

MAX_PAGES = 1_000
MAX_STREAM_BYTES = 500_000_000  # a stream is held in memory, and may have no end

PICTURE_SUFFIXES = {
    *(".png", ".jpg", ".jpeg", ".jpe", ".jfif", ".gif", ".bmp"),
    *(".webp", ".avif", ".heic", ".heif"),
}
SUFFIXES = PICTURE_SUFFIXES | {".tif", ".tiff", ".pdf"}

TIFF_SIGNATURES = (b"II*\0", b"MM\0*", b"II+\0", b"MM\0+")
PDF_SIGNATURE = re.compile(rb"(\xef\xbb\xbf)?\s*%PDF-")  # some writers put a BOM or spaces first


type Format = Literal["PDF", "TIFF"]


class Reader(Protocol):
    """What the modules `pdf` and `tiff` each offer."""

    def page_frames(self, stream: BinaryIO, most: int) -> list[int]: ...
    def count_pixels(self, stream: BinaryIO, frame: int) -> int: ...
    def render(self, stream: BinaryIO, frame: int) -> Image.Image: ...


def reader(kind: Format) -> Reader:
    return cast(Reader, import_module(f"digitpad.vision.{kind.lower()}"))  # PDFium is slow to load


def format_of(start: bytes) -> Format | None:
    if PDF_SIGNATURE.match(start):
        return "PDF"
    return "TIFF" if start.startswith(TIFF_SIGNATURES) else None


@dataclass(frozen=True)
class Page:
    """One page of a PDF or TIFF. It holds no pixels and no open file."""

    file: File = field(repr=False)
    format: Format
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
            return reader(self.format).render(stream, self.frame)


type Rereadable = Pixels | list[Any] | Image.Image | File | Page
type Source = Rereadable | bytearray | memoryview | BinaryIO


def pages_of(source: Source) -> list[Rereadable]:
    """Each page of a PDF or TIFF, or the one picture that any other source is."""
    if isinstance(source, np.ndarray | list | Image.Image | Page):
        return [source]
    with honest_errors():
        file = as_file(source)
        with opened(file) as stream:
            if not (kind := format_of(first_bytes(stream))):
                return [file]
            frames = reader(kind).page_frames(stream, MAX_PAGES + 1)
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
        if isinstance(page, Page):
            with opened(page.file) as stream:
                return reader(page.format).count_pixels(stream, page.frame)
        with opened(page) as stream:
            return math.prod(open_image(stream).size)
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

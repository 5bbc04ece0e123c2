"""The pages of a TIFF, from a fax's one bit to a microscope's floating point."""

import math
from collections.abc import Iterator
from itertools import islice
from typing import BinaryIO

import cv2
import numpy as np
from PIL import Image
from PIL.ExifTags import Base as Tag
from PIL.TiffImagePlugin import ImageFileDirectory_v2 as Directory

from digitpad.errors import TooLarge
from digitpad.vision.arrays import check_size, to_eight_bits
from digitpad.vision.image_files import first_bytes, load_pixels, open_image

THUMBNAIL_OR_MASK = 0b101  # bits of NewSubfileType
UNSIGNED = 1  # a SampleFormat
MAX_DEEP_BYTES = 600_000_000  # the largest picture in 64-bit grey, or 50 megapixels of float colour


def page_frames(stream: BinaryIO, most: int) -> list[int]:
    """The indices of the frames that are pages, up to `most`. A damaged one fails when loaded."""
    frames = enumerate(islice(directories(stream), 3 * most))  # each may have a thumbnail and mask
    pages = (i for i, tags in frames if not tags.get(Tag.NewSubfileType, 0) & THUMBNAIL_OR_MASK)
    return list(islice(pages, most)) or [0]


def count_pixels(stream: BinaryIO, frame: int) -> int:
    return math.prod(checked_size(directory(stream, frame)))


def render(stream: BinaryIO, frame: int) -> Image.Image:
    tags = directory(stream, frame)
    size, bits = checked_size(tags), max(tags.get(Tag.BitsPerSample, [1]))
    stream.seek(0)
    if bits > 16 or set(tags.get(Tag.SampleFormat, [UNSIGNED])) != {UNSIGNED}:
        if math.prod(size) * tags.get(Tag.SamplesPerPixel, 1) * bits / 8 > MAX_DEEP_BYTES:
            raise TooLarge(f"the page is over the limit of {MAX_DEEP_BYTES // 10**6} MB unpacked")
        return render_deep(stream, frame)
    image = open_image(stream)
    image.seek(frame)
    load_pixels(image, size)
    return image


def render_deep(stream: BinaryIO, frame: int) -> Image.Image:
    """Signed, 32-bit and float samples. Pillow refuses most of these, and misreads some."""
    data = np.frombuffer(stream.read(), np.uint8)
    flags = cv2.IMREAD_ANYDEPTH | cv2.IMREAD_ANYCOLOR
    _, [deep] = cv2.imdecodemulti(data, flags, range=(frame, frame + 1))
    pixels = to_eight_bits(deep.astype(np.float32, copy=False))
    return Image.fromarray(pixels if pixels.ndim == 2 else cv2.cvtColor(pixels, cv2.COLOR_BGR2RGB))


def checked_size(tags: Directory) -> tuple[int, int]:
    size = tags[Tag.ImageWidth], tags[Tag.ImageLength]
    check_size(*size)
    return size


def directory(stream: BinaryIO, frame: int) -> Directory:
    [tags] = islice(directories(stream), frame, frame + 1)
    return tags


def directories(stream: BinaryIO) -> Iterator[Directory]:
    """Each frame's tags, which hold the offset of the next frame's."""
    start = first_bytes(stream)
    header = start[: 16 if b"+" in start[2:4] else 8]  # BigTIFF's is longer
    offset, seen = Directory(header).next, set()
    while offset and offset not in seen:
        seen.add(offset)
        tags = Directory(header)
        stream.seek(offset)
        tags.load(stream)
        yield tags
        offset = tags.next

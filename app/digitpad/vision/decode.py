"""From whatever a user has, to an upright 8-bit array: (height, width) or (height, width, 3)."""

import math
import struct
from contextlib import suppress
from typing import NamedTuple

import cv2
import numpy as np
from PIL import ExifTags, Image, ImageOps

from digitpad.vision.arrays import MAX_PIXELS, Pixels, from_numbers, to_eight_bits
from digitpad.vision.documents import Page, Source, count_pixels, select_page
from digitpad.vision.image_files import honest_errors, load_pixels, open_image, opened

__all__ = ["MAX_PIXELS", "Picture", "Pixels", "Source", "count_pixels", "decode", "from_numbers"]

ORIENTATION = ExifTags.Base.Orientation
SIDEWAYS = (5, 6, 7, 8)  # the orientations that swap width and height


class Picture(NamedTuple):
    pixels: Pixels
    width: int  # of the upright original, which may be larger than `pixels`
    height: int

    @property
    def was_shrunk(self) -> bool:
        return bool(self.pixels.shape[1] < self.width)


def decode(source: Source, enough: int) -> Picture:
    """Load `source`, shrunk by a whole factor as far as still leaves about `enough` pixels."""
    source = select_page(source)
    if isinstance(source, np.ndarray | list):
        pixels = from_numbers(source)
        if pixels.ndim == 2 and pixels.size <= enough:
            return Picture(pixels, pixels.shape[1], pixels.shape[0])
        source = Image.fromarray(pixels)
    with honest_errors():
        if isinstance(source, Image.Image):
            return shrink(source, enough, source.size)
        if isinstance(source, Page):
            image = source.load()
            return shrink(image, enough, image.size)
        with opened(source) as stream:
            image = open_image(stream)
            size = image.size
            factor = shrink_factor(size, enough)
            image.draft(None, (size[0] // factor, size[1] // factor))  # JPEG can skip most work
            return shrink(image, enough, size)


def shrink_factor(size: tuple[int, int], enough: int) -> int:
    return max(1, min(int(math.sqrt(size[0] * size[1] / enough)), min(size) // 64))


def shrink(image: Image.Image, enough: int, size: tuple[int, int]) -> Picture:
    load_pixels(image, size)
    orientation = 1
    with suppress(SyntaxError, ValueError, struct.error):  # broken EXIF spoils no pixels
        orientation = image.getexif().get(ORIENTATION, 1)
    if image.format == "TIFF":
        size = image.size  # Pillow turns a TIFF as it loads
    image = in_plain_mode(image)
    if (factor := shrink_factor(image.size, enough)) > 1:
        width, height = (side - side % factor for side in image.size)
        image = image.reduce(factor, (0, 0, width, height))
    if image.mode == "RGBA":
        image = on_paper(image)
    if orientation != 1:
        image = upright(image, orientation)
    return Picture(np.asarray(image), *(size[::-1] if orientation in SIDEWAYS else size))


def in_plain_mode(image: Image.Image) -> Image.Image:
    """As 8-bit L, RGB or RGBA."""
    if image.mode == "F" or image.mode.startswith("I"):
        return Image.fromarray(to_eight_bits(np.array(image, np.float32)))
    if image.mode == "La":  # Pillow converts it to nothing else
        image = image.convert("LA")
    grey = Image.getmodebase(image.mode) == "L" and image.mode != "P"
    mode = "RGBA" if image.has_transparency_data else "L" if grey else "RGB"
    return image if image.mode == mode else image.convert(mode)


def upright(image: Image.Image, orientation: int) -> Image.Image:
    """Turn a copy that has no other metadata, since Pillow fails to rewrite some cameras' tags."""
    bare = Image.fromarray(np.asarray(image))
    bare.getexif()[ORIENTATION] = orientation
    return ImageOps.exif_transpose(bare)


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

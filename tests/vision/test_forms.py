"""Every ordinary way of picturing a digit gives the clean picture's answer."""

import cv2
import numpy as np
import pillow_heif
import pytest
from PIL import Image, ImageOps

from samples import encode
from tests.pictures import image, ink_of, noisy, painted, placed, ruled, shaded

DIGITS = "0123456789"
PAGE = (300, 300)


def plain(digit, **options):
    return placed(ink_of(digit, **options))


def coloured(colour, paper):
    return lambda digit: painted(plain(digit), colour, paper)


def on_lines(colour, ink=(20, 20, 60), **options):
    return lambda digit: noisy(
        np.minimum(painted(plain(digit), ink), painted(ruled(PAGE, **options), colour)), 2
    )


def specked(digit):
    page = plain(digit)
    for y, x in np.random.default_rng(1).integers(0, 298, (60, 2)):
        page[y : y + 2, x : x + 2] = 1
    return painted(page)


def framed(margin, width, colour=(20, 20, 20)):
    def make(digit):
        page = painted(plain(digit), colour)
        page[margin : 300 - margin, margin : 300 - margin] = np.pad(
            page[margin + width : -margin - width, margin + width : -margin - width],
            [(width, width)] * 2 + [(0, 0)],
        )
        return page

    return make


def on_table(*region, colour=(20, 20, 20)):
    def make(digit):
        table = np.full((*PAGE, 3), (70.0, 45, 30))
        table[region] = painted(plain(digit, height=100), colour)[region]
        return noisy(table, 4)

    return make


SCENES = {
    "blue on yellow": coloured((20, 40, 200), (250, 240, 120)),
    "yellow on white": coloured((255, 245, 0), (255, 255, 255)),
    "red on green of the same brightness": coloured((230, 30, 30), (20, 140, 20)),
    "chalk": lambda d: noisy(
        shaded(
            painted(
                plain(d) * np.random.default_rng(0).uniform(0.5, 1, PAGE), (235,) * 3, (40, 70, 55)
            )
        )
    ),
    "faint pencil": lambda d: noisy(painted(plain(d, pen=0.025), (210,) * 3, (240,) * 3), 3),
    "shadow": lambda d: noisy(shaded(painted(plain(d)))),
    "pencil in shadow": lambda d: noisy(shaded(painted(plain(d, pen=0.03), (170,) * 3)), 3),
    "heavy noise": lambda d: noisy(painted(plain(d), (60,) * 3, (200,) * 3), 22),
    "blur": lambda d: noisy(cv2.GaussianBlur(painted(plain(d)), (0, 0), 5), 2),
    "specks": specked,
    "lined paper": on_lines((150, 180, 230), spacing=45),
    "dark lines": on_lines((30, 30, 30), spacing=70, tilt=2),
    "squared paper": on_lines((150, 160, 190), spacing=30, squared=True, tilt=-3),
    "squares at an angle": on_lines((90, 90, 110), spacing=25, squared=True, tilt=9),
    "dark squares": on_lines((50, 50, 50), spacing=55, squared=True),
    "pencil on squares": on_lines((170, 190, 220), (130,) * 3, spacing=40, squared=True, width=1),
    "frame at the edge": framed(0, 6),
    "fat frame": framed(0, 25),
    "frame inside": framed(50, 3),
    "pencil in a frame": framed(20, 4, (180,) * 3),
    "table edge": on_table(np.s_[:270], np.s_[:]),
    "table corner": on_table(np.s_[40:], np.s_[15:]),
    "paper on a table": on_table(np.s_[60:240], np.s_[70:230]),
    "pencil by a table edge": on_table(np.s_[:], np.s_[12:], colour=(170,) * 3),
    "cropped tight": lambda d: painted(ink_of(d)),
    "cropped tight, fat": lambda d: painted(ink_of(d, pen=0.13)),
    "cropped tight, thin, light": lambda d: 255 - painted(ink_of(d, pen=0.02)),
    "cropped tight, tiny": lambda d: painted(ink_of(d, height=20, pen=0.1)),
    "small on a large page": lambda d: painted(
        placed(ink_of(d, height=30), (1500, 1200), (200, 900))
    ),
    "hairline": lambda d: painted(placed(ink_of(d, height=500, pen=0.003), (700, 700))),
    "fat pen": lambda d: painted(plain(d, height=220, pen=0.17)),
    "fat light pen": lambda d: 255 - painted(plain(d, height=220, pen=0.17)),
    "noisy thumbnail": lambda d: noisy(
        painted(placed(ink_of(d, height=20, pen=0.1), (28, 28)), paper=(200,) * 3)
    ),
}


def transparent(colour):
    def make(clean):
        layer = Image.new("RGBA", clean.size, colour)
        layer.putalpha(ImageOps.autocontrast(ImageOps.invert(clean.convert("L"))))
        return encode(layer)

    return make


def turned(orientation, turn, kind):
    exif = Image.Exif()
    exif[0x0112] = orientation
    return lambda clean: encode(clean.rotate(turn, expand=True), kind, exif=exif)


def heic(clean):
    pillow_heif.register_heif_opener()
    return encode(clean, "HEIF", enc_params={"preset": "ultrafast"})


FILES = {
    **{
        kind: lambda clean, kind=kind: encode(clean, kind)
        for kind in ("JPEG", "WEBP", "GIF", "BMP", "TIFF", "AVIF")
    },
    "HEIC": heic,
    "palette": lambda clean: encode(clean.quantize(8)),
    "palette with transparency": lambda clean: encode(clean.quantize(2), transparency=0),
    "1-bit": lambda clean: encode(clean.convert("1", dither=Image.Dither.NONE)),
    "1-bit, dithered": lambda clean: encode(clean.convert("1")),
    "16-bit": lambda clean: encode(np.asarray(clean.convert("L"), np.uint16) * 257),
    "CMYK": lambda clean: encode(clean.convert("CMYK"), "JPEG"),
    "black on transparency": transparent("black"),
    "white on transparency": transparent("white"),
    "EXIF 0": turned(0, 0, "JPEG"),
    "EXIF 3": turned(3, 180, "JPEG"),
    "EXIF 6": turned(6, 90, "JPEG"),
    "EXIF 8 in WebP": turned(8, -90, "WEBP"),
    "EXIF 6 in TIFF": turned(6, 90, "TIFF"),
}


def answers(best, sources):
    return "".join(str(prediction.digit) for prediction in best.classify_many(sources))


@pytest.mark.parametrize("scene", SCENES)
def test_scene(best, scene):
    assert answers(best, [image(SCENES[scene](digit)) for digit in DIGITS]) == DIGITS


@pytest.mark.parametrize("kind", FILES)
def test_file(best, kind):
    assert answers(best, [FILES[kind](image(painted(plain(digit)))) for digit in DIGITS]) == DIGITS


EMPTY = np.zeros(PAGE)
BLANKS = {
    "white": painted(EMPTY),
    "black": EMPTY,
    "one pixel": np.zeros((1, 1)),
    "noisy": noisy(painted(EMPTY, paper=(200,) * 3), 14),
    "noisy thumbnail": noisy(np.full((28, 28, 3), 200.0), 5),
    "noisy and shaded": noisy(shaded(painted(EMPTY))),
    "large, noisy and shaded": noisy(shaded(painted(np.zeros((1200, 1600)))), 10),
    "lined": noisy(shaded(painted(ruled(PAGE, 40, tilt=2), (150, 170, 220))), 3),
    "squared": noisy(painted(ruled(PAGE, 30, squared=True), (150, 170, 220)), 3),
    "dusty": painted(placed(np.ones((2, 2)))),
    "by a table edge": noisy(painted(placed(np.ones((300, 14)), at=(0, 0)), (60, 40, 30)), 3),
}


@pytest.mark.parametrize("paper", BLANKS)
@pytest.mark.parametrize("kind", ["PNG", "JPEG"])
def test_empty_paper_is_blank(best, paper, kind):
    assert best.classify(encode(image(BLANKS[paper]), kind)).status == "blank"


def test_clear_canvas_is_blank(best):
    assert best.classify(Image.new("RGBA", PAGE)).status == "blank"

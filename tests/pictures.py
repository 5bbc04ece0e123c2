"""Digits and numbers drawn for tests, and ways to spoil them."""

import cv2
import numpy as np
from PIL import Image

from digitpad.data.generate import spline
from digitpad.vision.strokes import draw

SHAPES = {
    "0": "30 12 05 18 39 58 65 52 30",
    "1": "12 30,30 39",
    "2": "02 20 41 43 26 09,09 69",
    "3": "01 30 51 43 24,24 55 57 39 08",
    "4": "40 06,06 66,40 49",
    "5": "60 10,10 14,14 33 55 57 39 08",
    "6": "40 12 06 29 58 56 35 16 18",
    "7": "00 60,60 29",
    "8": "51 30 11 23 46 58 39 18 16 43 51",
    "9": "51 30 01 03 24 52,50 55 48 29 08",
    ".": "19 19",
    "-": "05 45",
    "/": "50 09",
    "+": "33 37,15 55",
    ":": "13 13,18 18",
    "X": "00 69,60 09",
}


def strokes_of(character):
    paths = [
        np.array([[int(x), int(y)] for x, y in path.split()], float)
        for path in SHAPES[character].split(",")
    ]
    return [spline(len(path)) @ path for path in paths]


def ink_of(text, height=120, pen=0.06, gap=2.5, pitch=None):
    """Coverage from 0 to 1, cropped tight. A space leaves room; `,` is a comma."""
    strokes, x = [], 0
    for character in text:
        if character != " ":
            own = (
                [np.array([[1.3, 8.6], [0.5, 10.8]])] if character == "," else strokes_of(character)
            )
            points = np.concatenate(own)
            strokes += [stroke + np.array([x - points[:, 0].min(), 0]) for stroke in own]
        x += pitch or np.ptp(points[:, 0]) + gap
    extent = np.ptp(np.concatenate(strokes), axis=0).max()
    ink = draw(strokes, extent * height / 9, pen * height)
    x, y, width, tall = cv2.boundingRect(ink)
    return ink[y : y + tall, x : x + width] / 255


def placed(ink, shape=(300, 300), at=None):
    page = np.zeros(shape)
    y, x = at or ((shape[0] - ink.shape[0]) // 2, (shape[1] - ink.shape[1]) // 2)
    page[y : y + ink.shape[0], x : x + ink.shape[1]] = ink
    return page


def painted(ink, colour=(20, 20, 20), paper=(250, 250, 250)):
    return np.array(paper, float) * (1 - ink[..., None]) + np.array(colour) * ink[..., None]


def ruled(shape, spacing, squared=False, width=2, tilt=0):
    lines = np.zeros((shape[0] + 200, shape[1] + 200))
    lines[np.arange(len(lines)) % spacing < width] = 1
    if squared:
        lines[:, np.arange(lines.shape[1]) % spacing < width] = 1
    return tilted(lines, tilt)[100:-100, 100:-100]


def tilted(ink, degrees):
    height, width = ink.shape[:2]
    return cv2.warpAffine(
        ink, cv2.getRotationMatrix2D((width / 2, height / 2), degrees, 1), (width, height)
    )


def noisy(pixels, amount=6):
    return pixels + np.random.default_rng(0).normal(0, amount, (*pixels.shape[:2], 1))


def shaded(pixels):
    """A gradient of light, and a shadow with a soft edge across the middle."""
    y, x = np.mgrid[0 : 1 : pixels.shape[0] * 1j, 0 : 1 : pixels.shape[1] * 1j]
    light = (1 - 0.25 * y) * (0.75 + 0.25 * np.tanh(40 * (x + 0.3 * y - 0.65)))
    return pixels * light[..., None]


def image(pixels):
    return Image.fromarray(np.clip(pixels, 0, 255).astype(np.uint8))

"""From ink to a photograph: the paper's pattern, the light, the lens and the file."""

import math
from functools import cache
from random import Random

import cv2
import numpy as np

from digitpad.nn.layers import Array

TEXTURE = (256, 1024)


@cache
def grain(scale: float) -> Array:
    """Noise of deviation 1, in blobs about `scale` pixels across."""
    noise = np.random.default_rng(round(10 * scale)).standard_normal(TEXTURE, np.float32)
    smooth: Array = cv2.GaussianBlur(noise, (0, 0), scale) if scale else noise
    return smooth / np.float32(smooth.std())


@cache
def security_print(seed: int) -> Array:
    """Fine wavy lines or dots, 0 to 1, as on a cheque."""
    rng = np.random.default_rng(seed)
    y, x = np.mgrid[:96, :512].astype(np.float32)
    pattern = np.zeros_like(x)
    for _ in range(rng.choice([1, 1, 2])):
        angle, period = rng.normal(0, rng.choice([0.15, 0.7])), rng.uniform(2.2, 6.5)
        bend = rng.uniform(0, 9) * np.sin(x / rng.uniform(12, 60) + y / 40 + rng.uniform(0, 6))
        wave = 0.5 + 0.5 * np.cos(
            2 * np.pi * (y * np.cos(angle) + x * np.sin(angle) + bend) / period
        )
        pattern = np.maximum(pattern, wave**2)
    if seed % 5 == 0:
        pattern *= 0.5 + 0.5 * np.cos(x * rng.uniform(0.8, 2))
    return np.asarray(pattern, np.float32)


@cache
def aperture(radius: float) -> Array:
    """A lens that is out of focus spreads each point evenly over a disc."""
    places = np.arange(-math.ceil(radius), math.ceil(radius) + 1, dtype=np.float32)
    disc: Array = (radius + 0.5 - np.hypot(places, places[:, None])).clip(0, 1)
    disc /= disc.sum()
    return disc


def patch(texture: Array, shape: tuple[int, ...], chance: Random) -> Array:
    top, left = (chance.randrange(a - b) for a, b in zip(texture.shape, shape, strict=True))
    return texture[top : top + shape[0], left : left + shape[1]]


def photograph(ink: Array, form: Array, detail: float, is_print: bool, chance: Random) -> Array:
    """A grey picture of two layers that run from 0 to 1. `detail` is a digit's height in pixels."""
    between, shape = chance.uniform, ink.shape
    if chance.random() < 0.18:  # drawn on a screen, or scanned clean
        clean: Array = (255 * (1 - ink * between(0.4, 1)) * (1 - form.clip(max=1))).astype(np.uint8)
        return clean
    contrast = chance.choice([between(0.06, 0.35), between(0.3, 0.7), between(0.5, 1)])
    pressure = 1 + between(0, 0.25) * patch(grain(chance.choice([0.7, 2, 5])), shape, chance)
    light = (1 - (contrast * pressure * ink).clip(0, 0.97)) * (1 - (contrast * form).clip(max=0.95))
    if chance.random() < 0.17:
        light *= 1 - contrast * between(0.06, 0.4) * min(1, detail / 18) ** 2 * patch(
            security_print(chance.randrange(150)), shape, chance
        )
    if chance.random() < 0.5:  # creases, stains and the paper's fibres
        light *= 1 + contrast * between(0, 0.05) * patch(
            grain(chance.choice([1, 2, 5])), shape, chance
        )
    light *= 1 + between(0, 0.05) * patch(grain(20), shape, chance)
    if chance.random() < 0.08:  # the edge of a shadow, of a shaded cell or of the sheet
        light *= 1 - between(0.1, 0.5) * (
            patch(grain(20), shape, chance) * between(3, 40) - between(0, 20)
        ).clip(0, 1)
    if chance.random() < (0.85 if is_print else 0.7):
        least, most = 0.0, chance.choice([0.04, 0.07])
        if is_print and chance.random() < 0.55:  # it stays legible through more than handwriting
            least, most = 0.06, 0.135
        blur = between(max(0.3, detail * least), max(0.5, detail * most))
        if blur > 1 and chance.random() < 0.5:
            light = cv2.filter2D(light, -1, aperture(round(2 * blur, 1)))
        else:
            light = cv2.GaussianBlur(light, (0, 0), blur * between(1, 1.3), sigmaY=blur)
        if chance.random() < (0.4 if is_print else 0.2):  # phones sharpen
            light += between(0.3, 1.2) * (light - cv2.blur(light, (5, 5)))
    light += contrast * between(0, 0.2) ** 2 * patch(grain(chance.choice([0, 0.7])), shape, chance)
    grey: Array = (light * between(90 + 80 * (contrast < 0.15), 250)).clip(0, 255).astype(np.uint8)
    if chance.random() < 0.25 and contrast > 0.12:
        quality = [
            cv2.IMWRITE_JPEG_QUALITY,
            chance.randint(60 + round(30 * (1 - contrast) ** 2), 95),
        ]
        grey = np.asarray(
            cv2.imdecode(cv2.imencode(".jpg", grey, quality)[1], cv2.IMREAD_GRAYSCALE)
        )
    return grey

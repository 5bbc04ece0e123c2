"""Taking away the paper: its colour, its shadows and its grain. What stands out is left."""

from typing import NamedTuple

import cv2
import numpy as np

from digitpad.vision.decode import Pixels
from digitpad.vision.morphology import closing, closing_beyond_edges

FAINTEST = 10  # grey levels between paper and the faintest mark that counts as ink
HATS = (cv2.MORPH_BLACKHAT, cv2.MORPH_TOPHAT)  # what is darker, and lighter, than its surroundings


class Relief(NamedTuple):
    strength: Pixels  # 0 on bare paper, up to 255 on ink
    noise: float  # the strength that bare paper's grain does not reach


def remove_paper(pixels: Pixels) -> Relief:
    grey = to_grey(pixels)
    ink_is_dark, reach = survey(grey)
    if not ink_is_dark:
        grey = cv2.bitwise_not(grey)
    grain = grain_of(grey)
    if grain > 1:
        grey = cv2.GaussianBlur(grey, (0, 0), min(0.5 + grain / 16, 1.5))

    smooth = cv2.blur(grey, (3, 3)) if grain > 1 else grey
    paper = paper_under(smooth, reach)
    strength = cv2.subtract(paper, grey)
    if ink_is_dark:
        # A shadow dims ink and paper alike, so divide it out; but not the dark of a table.
        lit = max(quantile(paper, 0.9), 1)
        strength = cv2.divide(strength, np.maximum(paper, int(0.6 * lit) + 1), scale=lit)
        unlit = cv2.erode(paper, square(5)) < 0.3 * lit
        if unlit.mean() < 0.8:
            strength[unlit] = 0
    # Grain lifts the closing above the paper, so bare paper is not yet at zero.
    lower, middle = quantile(strength, 0.1), quantile(strength, 0.35)
    if middle > 6 * grain + 12:  # ink, not grain, fills most of the picture
        lower = middle = 0
    return Relief(
        cv2.subtract(strength, np.full_like(strength, middle)), 3 + 4.0 * (middle - lower)
    )


def paper_under(grey: Pixels, reach: int) -> Pixels:
    """A closing paints over every dark mark narrower than its kernel, which leaves the paper."""
    if histogram(grey).max() > 0.5 * grey.size:  # drawn on a screen, where there are no shadows
        return closing(grey, reach)
    # Darkness along an edge is a shadow or a table, so let it run on beyond the picture...
    paper = closing_beyond_edges(grey, reach)
    # ...unless the writing is cropped so tight that it may be a stroke.
    marks = cv2.subtract(paper, grey)
    _, _, _, written = cv2.boundingRect(
        (marks > max(marks.max() // 2, 6 * FAINTEST)).view(np.uint8)
    )
    height, width = grey.shape
    if written > 0.75 * height or width < 0.45 * height:
        return closing(grey, reach)
    return paper


def to_grey(pixels: Pixels) -> Pixels:
    """Brightness, unless one colour channel shows marks far better, as for yellow on white."""
    if pixels.ndim == 2:
        return pixels
    small = pixels
    while min(small.shape[:2]) > 128:
        small = halve(small)
    planes = [cv2.cvtColor(small, cv2.COLOR_RGB2GRAY), *cv2.split(small)]
    if all(cv2.norm(plane, planes[0], cv2.NORM_INF) < FAINTEST / 4 for plane in planes[1:]):
        return cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)  # a grey picture, saved in colour
    contrast = [strongest_feature(cv2.blur(plane, (2, 2))) for plane in planes]
    clearest = int(np.argmax(contrast))
    if contrast[clearest] > 1.7 * contrast[0] + FAINTEST / 2:
        return cv2.extractChannel(pixels, clearest - 1)
    return cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)


def strongest_feature(plane: Pixels) -> int:
    """How far the most striking dark or light mark stands out from its surroundings."""
    side = max(plane.shape) // 4
    return max(int(cv2.subtract(closing(each, side), each).max()) for each in (plane, 255 - plane))


def survey(grey: Pixels) -> tuple[bool, int]:
    """Whether the ink is the darker colour, and a width that no stroke reaches.

    Ink is the thinner of the two colours. So look for dark and for light features at one scale
    after another, and let fine ones count for more than coarse ones.
    """
    scales, features = [], []
    level, scale = grey, 1
    level = cv2.blur(level, (2, 2)) if min(level.shape) > 64 else level
    while True:
        scales.append(scale)
        top, left = (max(0, side - 800) // 2 for side in level.shape)
        middle = level[top : top + 800, left : left + 800]  # enough to judge a large picture by
        features.append([histogram(cv2.morphologyEx(middle, hat, square(5))) for hat in HATS])
        if max(level.shape) < 24 or min(level.shape) < 4:
            break
        level, scale = halve(level), scale * 2
    counts: Pixels = np.array(features)  # (scale, dark or light, grey level)
    levels = np.arange(256)
    peaks = ((counts > 0) * levels).max(axis=2)
    shares = counts / counts.sum(axis=2, keepdims=True)
    floors = np.maximum(0.3 * peaks.max(), 3 * (shares @ levels).min(axis=1))
    floors = np.minimum(floors, 0.6 * peaks.max())
    excess = np.maximum(levels - floors[:, None, None], 0) ** 2
    dark, light = (1 / np.square(scales)) @ (shares * excess).sum(axis=2)
    ink_is_dark = bool(1.5 * dark >= light)
    if grey.shape[1] < 0.3 * grey.shape[0]:  # a 1 cropped tight, in which paper may be the thinner
        return polarity_by_corners(grey, ink_is_dark, most_ink=1), max(
            2 * grey.shape[1], len(grey) // 3
        )
    if max(dark, light) < 12 * min(dark, light):
        ink_is_dark = polarity_by_corners(grey, ink_is_dark, most_ink=0.55)
    # Coarser scales see more of a fat stroke, but only shadows take much coarser ones to show.
    clarity = peaks[:, int(not ink_is_dark)] / np.power(scales, 0.2)
    clarity[grey.size / np.square(scales) > 400_000] = 0  # a large picture's finest detail is grain
    clearest = int(np.argmax(clarity))
    longest = max(grey.shape)
    is_bold = peaks[clearest].max() > 70 or longest < 64  # what is both broad and faint is shading
    widest = longest * (0.6 if is_bold else 0.1)
    return ink_is_dark, int(min(max(16 * scales[clearest], longest / 30), widest))


def polarity_by_corners(grey: Pixels, ink_is_dark: bool, most_ink: float) -> bool:
    """A fat digit that fills the picture leaves the paper little but the corners."""
    is_light = grey > (int(grey.min()) + int(grey.max())) / 2
    paper_is_light = bool(is_light[[0, 0, -1, -1], [0, -1, 0, -1]].sum() >= 2)
    ink = is_light != paper_is_light
    # Dark corners round a great deal of light are a table, not a board.
    plausible = ink.any(axis=1).mean() > 0.8 and (paper_is_light or ink.mean() < most_ink)
    return paper_is_light if plausible and np.ptp(grey) > 100 else ink_is_dark


def grain_of(grey: Pixels) -> float:
    """The usual difference between neighbouring pixels."""
    if min(grey.shape) <= 32 and np.ptp(grey) > 150:  # here neighbours differ because of the ink
        return 0
    rows = np.ascontiguousarray(grey[:: max(1, len(grey) // 100)])
    return quantile(cv2.absdiff(rows[:, 1:], rows[:, :-1]), 0.5) if rows.shape[1] > 1 else 0


def histogram(grey: Pixels) -> Pixels:
    return cv2.calcHist([grey], [0], None, [256], [0, 256]).ravel()


def quantile(grey: Pixels, share: float) -> int:
    counts = histogram(grey[:: 1 + len(grey) // 200]).cumsum()
    return int(np.searchsorted(counts, share * counts[-1]))


def halve(pixels: Pixels) -> Pixels:
    height, width = pixels.shape[0] // 2, pixels.shape[1] // 2
    return cv2.resize(
        pixels[: 2 * height, : 2 * width], (width, height), interpolation=cv2.INTER_AREA
    )


def square(side: int) -> Pixels:
    return np.ones((side | 1, side | 1), np.uint8)

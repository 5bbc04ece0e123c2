"""What a camera, a form or a careless pen adds to a digit about 40 pixels tall."""

import cv2
import numpy as np

from digitpad.nn.layers import Rng
from digitpad.vision.ink import at_full_strength
from digitpad.vision.marks import Mark, trim

ROOM = 16  # pixels round the digit


def out_of_focus(mark: Mark, rng: Rng) -> Mark:
    """As the ink finder gives it from a small, soft photo."""
    scale = rng.uniform(13, 26) / mark.box.size
    ink = cv2.resize(np.pad(mark.ink, ROOM), None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    soft = cv2.GaussianBlur(ink.astype(np.float32), (0, 0), rng.uniform(1, 1.9) * scale)
    pressure = cv2.resize(rng.uniform(0.6, 1, (5, 5)), soft.shape[::-1])
    soft = soft * pressure + rng.normal(0, 0.02 * soft.max(), soft.shape)
    soft = soft * (255 / soft.max())
    return at_full_strength(trim((soft * (soft > rng.uniform(40, 70))).astype(np.uint8)))


def worn(mark: Mark, rng: Rng) -> Mark:
    """Written with a pen that skips, so that the strokes fade and break."""
    flow = cv2.resize(rng.normal(0.8, 0.55, (9, 9)), mark.ink.shape[::-1]).clip(0, 1)
    ink = mark.ink * flow
    return trim((ink * (ink > 0.25 * ink.max())).astype(np.uint8))


def with_stray_dot(mark: Mark, rng: Rng) -> Mark:
    ink = np.pad(mark.ink, ROOM)
    for _ in range(rng.choice([1, 1, 2])):
        x, y = rng.integers(4, np.subtract(ink.shape[::-1], 4)).tolist()
        cv2.circle(ink, (x, y), round(mark.pen * rng.uniform(0.4, 0.7)), [255], cv2.FILLED)
    return trim(ink)


def with_bit_of_border(mark: Mark, rng: Rng) -> Mark:
    """A piece of printed line beside, above or below. It is too short or too pale for a stroke."""
    ink = np.pad(mark.ink, ROOM)
    side = np.rot90(ink, int(rng.integers(4)))  # a view, so that the line may be on any side
    is_pale = rng.random() < 0.5
    length = int(rng.uniform(0.4, 1.2) * side.shape[1] if is_pale else rng.integers(5, 17))
    left = rng.integers(ROOM // 2, max(side.shape[1] - ROOM // 2 - length, ROOM))
    top = ROOM - rng.integers(-2 if is_pale else 5, 11)
    line = side[top : top + rng.integers(1, 4), left : left + length]
    np.maximum(line, int(rng.integers(30, 80) if is_pale else rng.integers(120, 256)), out=line)
    return trim(ink)


def stretched(mark: Mark, rng: Rng, turn: float, stretch: float) -> Mark:
    """Turned by `turn` radians, then widened `stretch` times, with a wobble."""
    side = round(1.2 * mark.box.size * max(stretch, 1.2)) + 8
    y, x = np.mgrid[:side, :side] - side / 2
    wobble = cv2.resize(rng.normal(0, 1.5, (5, 5, 2)), (side, side), interpolation=cv2.INTER_CUBIC)
    places = (
        np.dstack([x / stretch, y]) @ cv2.getRotationMatrix2D((0, 0), np.degrees(turn), 1)[:, :2]
    )
    x, y = (places + wobble + np.divide(mark.ink.shape[::-1], 2)).astype(np.float32).T
    ink = cv2.remap(mark.ink, x.T, y.T, cv2.INTER_LINEAR)
    return trim(ink) if ink.any() else mark

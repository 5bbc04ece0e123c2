"""One digit out of a line of writing, in MNIST's form."""

import cv2
import numpy as np

from digitpad.vision.decode import Pixels
from digitpad.vision.ink import at_full_strength
from digitpad.vision.marks import Box, connected_marks, merge
from digitpad.vision.morphology import opening
from digitpad.vision.normalise import to_mnist_form
from digitpad.vision.paper import FAINTEST, quantile, square

SURROUNDINGS = np.array([-0.7, -0.25, 0.7, 0.25])  # in its heights: enough to tell a rule from it
FOOT = 0.3  # of its height: what starts this low is a dot or dash of a rule
MARGIN = np.array([-0.1, -0.1, 0.1, 0.1])


def rules_in(ink: Pixels) -> Pixels:
    """What runs across three quarters of it, or from its top to its bottom."""
    widened = cv2.dilate(ink, square(3))
    return np.maximum(opening(widened, 1, max(ink.shape[1] * 3 // 4, 1)), widened.min(axis=0))


def digit_in_box(grey: Pixels, edges: Pixels) -> Pixels | None:
    """The marks that lie mostly within the left, top, right and bottom, without any rule."""
    height = edges[3] - edges[1]
    left, top, right, bottom = (edges + height * SURROUNDINGS).clip(0).astype(int).tolist()
    if not (part := grey[top:bottom, left:right]).size:
        return None
    ink = cv2.subtract(np.full_like(part, quantile(part, 0.6)), part)
    ink = cv2.subtract(ink, rules_in(ink))
    x1, y1, x2, y2 = (edges + height * MARGIN - [left, top] * 2).clip(0).astype(int).tolist()
    inside = Box(x1, y1, x2 - x1, y2 - y1)
    if (darkest := int(ink[inside.region].max(initial=0))) < FAINTEST:
        return None
    marks = [
        mark
        for mark in connected_marks(ink, 0.2 * darkest, 0.4 * darkest, least=3)
        if inside.shared_columns(mark.box) > 0.7 * mark.box.width
        and inside.shared_rows(mark.box) > 0.7 * mark.box.height
        and mark.box.y < inside.bottom - FOOT * height
    ]
    if not marks or (whole := merge(marks)).box.height < 0.7 * height:  # it touches another
        return None
    return to_mnist_form(at_full_strength(whole))

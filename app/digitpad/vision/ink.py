"""Finding the handwriting in a picture."""

import cv2
import numpy as np

from digitpad.vision.decode import Pixels
from digitpad.vision.leftovers import without_leftovers
from digitpad.vision.marks import Box, Mark, connected_marks, trim, typical
from digitpad.vision.paper import FAINTEST, histogram, remove_paper, to_grey
from digitpad.vision.ruled_lines import erase_rules

THUMBNAIL = 32  # pixels a side; too few to hold a shadow, a ruled line or a speck


def find_ink(pixels: Pixels) -> list[Mark]:
    if max(pixels.shape[:2]) <= THUMBNAIL and (marks := on_flat_paper(to_grey(pixels))) is not None:
        return marks
    strength, noise = remove_paper(pixels)
    firm = max(FAINTEST, 1.5 * noise)
    darkest = int(strength.max())
    erase_rules(strength, max(noise, FAINTEST / 2, 0.12 * darkest))
    firm = max(firm, min(0.3 * darkest, 2 * FAINTEST))  # erased lines leave a trace
    page = Box(0, 0, strength.shape[1], strength.shape[0])

    def marks_up_to(peak: int) -> list[Mark]:
        found = connected_marks(strength, max(noise, 0.17 * peak), max(firm, 0.24 * peak), least=3)
        return without_show_through(found, 0.4 * peak)

    marks = marks_up_to(int(strength.max()))
    writing = without_edges(marks, page)
    if len(writing) < len(marks):  # a dark edge may have set the bar too high for faint ink
        for edge in set(marks) - set(writing):
            strength[edge.box.region][cv2.dilate(edge.ink, np.ones((5, 5), np.uint8)) > 0] = 0
        peak = max([int(mark.ink.max()) for mark in writing or marks])
        writing = without_edges(marks_up_to(peak), page)
    if page.size > THUMBNAIL:
        writing = without_leftovers(writing, page, is_photo(pixels))
    return [at_full_strength(mark) for mark in without_dust(writing, page)]


def is_photo(pixels: Pixels) -> bool:
    """A screen or a scanner's clean-up leaves most of a picture black, white or one other shade."""
    counts = histogram(pixels[:: 1 + len(pixels) // 100])
    return bool(counts[list({0, 255, int(counts.argmax())})].sum() < 0.5 * counts.sum())


def on_flat_paper(grey: Pixels) -> list[Mark] | None:
    """The marks on a background of exactly one shade, with every soft edge kept; else None."""
    paper = int(grey[0, 0])
    lowest, highest, _, _ = cv2.minMaxLoc(grey)
    ink = grey if paper == 0 else cv2.absdiff(grey, np.full_like(grey, paper))
    if paper not in (lowest, highest) or cv2.countNonZero(ink) > 0.5 * ink.size:
        return None
    if highest - lowest < FAINTEST:
        return []
    if highest - lowest < 250:
        ink = cv2.convertScaleAbs(ink, alpha=255 / (highest - lowest))
    if cv2.connectedComponents(ink)[0] == 2:  # the paper and one mark
        return [trim(ink)]
    # Privacy browsers add a grey level or two of noise to a canvas.
    return connected_marks(ink, faint=8, firm=64)


def without_show_through(marks: list[Mark], full: float) -> list[Mark]:
    """Drop marks paler than `full`, unless they stand in line with the writing as a digit would."""
    bold = [mark for mark in marks if mark.ink.max() >= full]
    if len(bold) in (0, 1, len(marks)):
        return bold
    height = typical(bold, [mark.box.height for mark in bold])
    tops, bottoms = np.array([(mark.box.y, mark.box.bottom) for mark in bold]).T

    def is_in_line(box: Box) -> bool:
        shared = np.minimum(bottoms, box.bottom) - np.maximum(tops, box.y)
        fits = box.size < 1.4 * height and box.height > 0.4 * height and box.width > 0.12 * height
        return fits and bool(shared.max() > 0.7 * box.height)

    return bold + [mark for mark in marks if mark.ink.max() < full and is_in_line(mark.box)]


def without_edges(marks: list[Mark], page: Box) -> list[Mark]:
    """Drop what runs off the picture, such as a thumb, when there is writing clear of it."""

    def edges_touched(box: Box) -> int:
        return (box.x == 0) + (box.y == 0) + (box.right == page.width) + (box.bottom == page.height)

    def is_strip(mark: Mark) -> bool:
        """Whether it lies along a whole side of a picture that it is far from filling."""
        box = mark.box
        return edges_touched(box) == 3 and box.width * box.height < 0.15 * page.width * page.height

    inner = [mark for mark in marks if not edges_touched(mark.box)]
    marks = [mark for mark in marks if not is_strip(mark)]
    if not inner:
        return marks
    largest = max(inner, key=lambda mark: mark.area)
    size = largest.box.size
    if size < max(12, 0.02 * page.size) or size < 2.5 * largest.pen:
        return marks

    lefts, tops, rights, bottoms = np.array(
        [(mark.box.x, mark.box.y, mark.box.right, mark.box.bottom) for mark in inner]
    ).T

    def is_clutter(mark: Mark) -> bool:
        box = mark.box
        if not edges_touched(box):
            return False
        if mark.pen > 2.5 * largest.pen + 1:
            return True
        if box.size < 2.5 * size:
            gaps = [lefts - box.right, box.x - rights, tops - box.bottom, box.y - bottoms]
            return bool(np.max(gaps, axis=0).min() > 1.5 * size)
        # A huge thin thing is the outline of the sheet, or a digit of which `largest` is a piece.
        upright = size > 0.15 * page.size and largest.box.height > largest.box.width
        surrounds = box.holds(largest.box) and mark.area < 0.1 * box.width * box.height
        return box.gap(largest.box) > size or (upright and surrounds and edges_touched(box) > 1)

    return [mark for mark in marks if not is_clutter(mark)]


def without_dust(marks: list[Mark], page: Box) -> list[Mark]:
    """Drop marks smaller than a touch of the pen; and all of them, if none is a stroke."""
    strokes = [
        mark
        for mark in marks
        if mark.box.height >= min(8, page.size / 4) or mark.box.width > 0.1 * page.size + 3
    ]
    if not strokes:
        return []
    largest = sorted(strokes, key=lambda mark: mark.box.size)[-20:]
    pen = typical(largest, [mark.pen for mark in largest])
    return [mark for mark in marks if np.count_nonzero(mark.ink) >= 0.4 * pen**2]


def at_full_strength(mark: Mark) -> Mark:
    """Bring faint pencil and black marker to the same level."""
    levels = np.sort(mark.ink[mark.ink > 0], kind="stable")
    full = int(levels[int(0.7 * len(levels))])
    edge = min(int(levels[0]), full // 3) * 0.8  # most of the blur round a stroke
    table = np.clip((np.arange(256) - edge) * 255 / (full - edge), 0, 255).astype(np.uint8)
    return Mark(mark.box, cv2.LUT(mark.ink, table))

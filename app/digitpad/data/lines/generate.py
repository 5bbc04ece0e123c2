"""One made-up line: a text, in some hand, on some form, photographed."""

import math
from random import Random
from typing import NamedTuple

import cv2
import numpy as np

from digitpad.data.lines import texts
from digitpad.data.lines.camera import photograph
from digitpad.data.lines.forms import Form
from digitpad.data.lines.glyphs import Glyphs
from digitpad.data.lines.writing import Writer, Writing, draw_writing, strike_out
from digitpad.nn.layers import Array
from digitpad.vision.strips import HEIGHT, STRETCH, as_strip

FINE = 3  # OpenCV's pens are whole pixels wide, so draw large and shrink
FAINTEST_POINT = 0.3  # of the pen's darkness, before any blur
LEAST_PITCH = 10.5  # pixels a character: two columns of the network's output, and a little


class Line(NamedTuple):
    strip: Array  # (HEIGHT, width)
    text: str
    boxes: Array  # (characters, 4): left, top, right and bottom; NaN where there is no ink


def generate_line(glyphs: Glyphs, width: int, chance: Random) -> Line:
    """A line up to `width` pixels wide."""
    while not (line := attempt_line(glyphs, width, chance)):
        continue
    return line


def attempt_line(glyphs: Glyphs, width: int, chance: Random) -> Line | None:
    """None if a point would be hidden: such labels teach the network to suspect every gap."""
    between = chance.uniform
    # Most are cropped to their writing, as a second look is. The rest are as found in a cell.
    cropped = chance.random() < 0.68
    size = HEIGHT * (between(0.54, 0.78) if cropped else chance.triangular(0.22, 0.9, 0.45))
    writer = Writer(glyphs, chance)
    stretch = STRETCH * chance.lognormvariate(-0.03, 0.13) / writer.width ** (0.4 * cropped)
    writing = fitting_text(writer, width / (size * stretch), width / LEAST_PITCH)
    points = with_a_shaky_hand(writing, chance)
    extent = float(points[:, 0].max()) if len(points) else between(1, 3)

    across = min(size * stretch, (width - between(0, 8)) / max(extent, 0.1))
    spare = width - across * extent
    used = math.ceil(width - spare * between(0, 0.9) * (chance.random() < 0.5))
    left = (used - across * extent) * between(0, 1)
    top = (HEIGHT - size) * (chance.gauss(0.47, 0.12) if cropped else between(0, 1))
    tilt = chance.gauss(0, 0.035) * min(1, 3 / max(extent, 1))
    to_pixels = np.array(
        [[across, size * tilt], [-across * tilt, size], [left, top - size * tilt * extent / 2]]
    )
    seen = (-left / across, -top / size, (used - left) / across, (HEIGHT - top) / size)

    ink, dots, printed = np.zeros((3, HEIGHT * FINE, used * FINE), np.uint8)
    detail = min(size, across * writer.width)  # narrow digits bear less pen and blur
    pen = FINE * detail * min(max(chance.lognormvariate(-2.65, 0.42), 0.03), 0.16)
    placed = points @ to_pixels[:2] + to_pixels[2]
    draw_writing(ink, dots, writing, placed * FINE, pen, chance)
    boxes = boxes_of(writing, placed, pen / FINE)
    add_neighbours(ink, writer, to_pixels * FINE, seen, pen)
    form = Form(
        printed,
        to_pixels * FINE,
        seen,
        extent,
        max(1, round(FINE * size * chance.lognormvariate(-3.0, 0.5))),
        chance,
    )
    gaps = (
        boxes[[i for i, c in enumerate(writing.text) if c == " "], ::2].mean(axis=1) - left
    ) / across
    strength = print_form(form, writing, gaps.tolist())

    ink, dots, printed = (
        cv2.resize(layer, (used, HEIGHT), interpolation=cv2.INTER_AREA).astype(np.float32) / 255
        for layer in (ink, dots, printed)
    )
    darkest = max(float(ink.max()), float(dots.max()), 0.3) ** 0.8  # a fine pen is not a pale one
    ink, dots, printed = ink / darkest, dots / darkest, printed * strength
    # Next to a dash or a dot of a rule, a point would pass for a part of it.
    hidden = ink + 1.5 * cv2.dilate(printed, np.ones((2, 3), np.uint8))
    if not all(stands_out(box, dots - hidden) for box in points_of(writing, boxes)):
        return None
    ink = np.maximum(ink, dots)
    printed += show_through(writer, ink, to_pixels)
    add_dust(printed, size, boxes, chance)
    if chance.random() < (0.15 if writing.printed or not writing.text else 0.04):
        printed += smudge(printed.shape, size, chance)
    grey = photograph(ink, printed, detail, writing.printed, chance)
    if cropped and chance.random() < 0.25:  # a tight picture, filled out with plain paper
        above, below = (size * (between(0, 0.2) + 0.24 * form.runs_down) for _ in range(2))
        paper = np.median(grey[::4, ::4])
        grey[: max(0, round(top - above))] = grey[max(0, round(top + size + below + 1)) :] = paper
    return Line(as_strip(grey), writing.text, boxes)


def points_of(writing: Writing, boxes: Array) -> Array:
    return boxes[[index for index, character in enumerate(writing.text) if character in ".,"]]


def stands_out(box: Array, darkness: Array) -> bool:
    """Whether a point is in the picture, and more than a part of a rule or of a digit."""
    left, top, right, bottom = box.clip(0).astype(int).tolist()
    return bool(darkness[top : bottom + 1, left : right + 1].max(initial=0) > FAINTEST_POINT)


def fitting_text(writer: Writer, room: float, most: float) -> Writing:
    """Writing no wider than `room` digits' heights once squeezed a little, of `most` characters."""
    chance = writer.chance
    in_boxes, struck = chance.random() < 0.16, chance.random() < 0.025
    pitch = 1.4 if in_boxes else 0.62 * writer.width + writer.gap
    count = max(1, round(min(room / pitch * chance.uniform(0.6, 1.1), most, 14)))
    if chance.random() < (0.35 if writer.printed else 0.06):  # with room to spare
        count = min(count, chance.choice([1, 1, 2]))
    while True:
        if in_boxes:
            text = (
                texts.digits(chance, count)
                if chance.random() < 0.85
                else chance.choice(["", texts.number(chance, count).replace(" ", "")])
            )
            if len(text) > 2 and chance.random() < 0.15:
                spot = chance.randrange(1, len(text) - 1)
                text = f"{text[:spot]}?{text[spot + 1 :]}"
            writing = writer.write_in_boxes(text)
        elif writer.printed and chance.random() < 0.15:  # a heading
            writing = writer.write("?")
        elif struck:
            strike_out(writing := writer.write(texts.digits(chance, count)), chance)
        else:
            writing = writer.write(texts.any_text(chance, count))
        extent = float(writing.paths[-1][:, 0].max()) if writing.paths else 0
        if (extent < 1.15 * room and len(writing.text) <= most) or (
            count == 1 and extent < 2 * room
        ):
            return writing
        count = max(1, count - 1)


def with_a_shaky_hand(writing: Writing, chance: Random) -> Array:
    """All the points, bent a little here and there, and slanted."""
    if not writing.paths:
        return np.zeros((0, 2))
    points = np.concatenate(writing.paths)
    if not writing.printed:
        waves = np.array([chance.gauss(0, 3.2) for _ in range(12)]).reshape(2, 6)
        pushes = np.array([chance.gauss(0, 0.014) for _ in range(12)]).reshape(6, 2)
        points = points + np.sin((points + 9) @ waves) @ pushes * chance.uniform(0.3, 1.5)
    upright = writing.printed or writing.pitch
    points[:, 0] += (0.5 - points[:, 1]) * (
        chance.gauss(0, 0.06) if upright else chance.gauss(0.06, 0.17)
    )
    if not writing.pitch:
        points[:, 0] -= points[:, 0].min()
    return points


def boxes_of(writing: Writing, points: Array, pen: float) -> Array:
    """The ink of each character. A space or an empty box lies between its neighbours."""
    boxes = np.full((len(writing.text), 4), np.nan)
    owners = np.repeat(writing.owners, [len(path) for path in writing.paths])
    for index in set(writing.owners) - {-1}:
        own = points[owners == index]
        boxes[index, :2], boxes[index, 2:] = own.min(axis=0) - pen / 2, own.max(axis=0) + pen / 2
    for index in set(range(1, len(boxes) - 1)) - set(writing.owners):
        before, after = boxes[index - 1], boxes[index + 1]
        boxes[index] = before[2], min(before[1], after[1]), after[0], max(before[3], after[3])
    return boxes


def print_form(form: Form, writing: Writing, gaps: list[float]) -> float:
    """Draw some form or none, and return its darkness beside that of the ink."""
    chance = form.chance
    kind = chance.random()
    if writing.pitch:
        form.character_boxes(writing.pitch)
    elif kind < 0.36:
        form.cell(gaps if chance.random() < 0.3 else [])
    elif kind < 0.61:
        form.underline()
    elif kind < 0.73:
        form.ruling(squared=kind < 0.69)
        return chance.triangular(0.08, 0.95, 0.2)
    elif kind < 0.77:
        form.margin()
    return chance.choice(
        [chance.uniform(0.15, 0.8), chance.uniform(0.6, 1.3), chance.uniform(1, 2.8)]
    )


def add_neighbours(
    ink: Array, writer: Writer, to_pixels: Array, seen: tuple[float, ...], pen: float
) -> None:
    """The feet of the line above and the heads of the line below, which are not to be read."""
    chance = writer.chance
    for side in (-1, 1):
        if chance.random() < 0.08:
            showing = chance.uniform(0.08, 0.42)
            y = min(seen[1] - 1 + showing, -1.05) if side < 0 else max(seen[3] - showing, 1.05)
            other = writer.write(texts.any_text(chance, 4))
            points = with_a_shaky_hand(other, chance) + np.array(
                [chance.uniform(seen[0] - 1, seen[2] - 2), y]
            )
            draw_writing(ink, ink, other, points @ to_pixels[:2] + to_pixels[2], pen, chance)


def show_through(writer: Writer, ink: Array, to_pixels: Array) -> Array | float:
    """Writing on the back of the sheet: pale, blurred and mirrored."""
    chance = writer.chance
    if chance.random() > (0.06 if ink.any() else 0.25):
        return 0
    back = np.zeros(ink.shape, np.uint8)
    other = writer.write(texts.any_text(chance, 6))
    points = with_a_shaky_hand(other, chance) + np.array([0, chance.uniform(-0.6, 0.6)])
    draw_writing(back, back, other, points @ to_pixels[:2] + to_pixels[2], 2.5, chance)
    ghost: Array = cv2.GaussianBlur(back[:, ::-1].astype(np.float32), (0, 0), chance.uniform(1, 2))
    return ghost * (chance.uniform(0.04, 0.17) / 255)


def smudge(shape: tuple[int, ...], size: float, chance: Random) -> Array:
    """A stain or the shadow of a crease, which is softer than any stroke of a pen."""
    stain = np.zeros(shape, np.float32)
    x, y = chance.randrange(shape[1]), chance.randrange(shape[0])
    for _ in range(chance.choice([1, 1, 2, 3])):
        end = round(x + size * chance.gauss(0, 0.25)), round(y + size * chance.gauss(0, 0.25))
        cv2.line(stain, (x, y), end, [chance.uniform(0.4, 1)], chance.randint(1, 3))
        x, y = end[0] + chance.randint(-4, 4), end[1] + chance.randint(-4, 4)
    soft: Array = cv2.GaussianBlur(stain, (0, 0), size * chance.uniform(0.09, 0.2))
    return soft * (chance.uniform(0.1, 0.55) / max(float(soft.max()), 0.01))


def add_dust(printed: Array, size: float, boxes: Array, chance: Random) -> None:
    """Specks, and the faint streaks that a camera's filters leave through writing."""
    height, width = printed.shape
    for _ in range(chance.choice([0, 0, 0, 0, 1, 3])):
        y, x = chance.randrange(height), chance.randrange(width)
        if (
            len(boxes)
            and boxes[0, 0] - size / 2 < x < boxes[-1, 2]
            and 0 < y - boxes[0, 1] - 0.3 * size < size
        ):
            continue  # here it would be a faint point
        side = 1 + int(chance.random() * size / 14)
        printed[y : y + side, x : x + side] += chance.uniform(0.1, 0.7 / side)
    for _ in range(chance.choice([0, 0, 0, 0, 0, 1, 3])):
        y, x = chance.randrange(height), chance.randrange(-width, width // 2)
        printed[y : y + chance.randint(1, 2), max(x, 0) :] += chance.uniform(0.03, 0.2)

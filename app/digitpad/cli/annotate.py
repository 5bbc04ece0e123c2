"""`--annotate`: a copy of each picture, with what was read drawn on it."""

import os
from pathlib import Path

import numpy as np
from PIL import Image
from PIL.PngImagePlugin import PngInfo

from digitpad.cli.inputs import Inputs, is_folder
from digitpad.cli.results import starred
from digitpad.reading.results import Reading
from digitpad.reading.tables import TablePage
from digitpad.system.output_kinds import ANNOTATED_PICTURE, ANNOTATION_MARK
from digitpad.system.outputs import is_earlier_output, real_path, replacing
from digitpad.vision.decode import MAX_PIXELS, Source, decode
from digitpad.vision.grids import turned
from digitpad.vision.labels import Label, with_labels

COLOURS = {"ok": "#0a7d3b", "unsure": "#d9480f", "not_a_digit": "#868e96"}


def plan_copies(given: list[Path], inputs: Inputs, folder: Path) -> tuple[Inputs, dict[str, Path]]:
    """The inputs less an earlier run's copies of them, and the path of the copy for each name.

    That path is the picture's own, from the folder that all the given paths share.
    """
    root = os.path.commonpath(
        [os.path.normpath((path if is_folder(path) else path.parent).absolute()) for path in given]
    )
    copies = {}
    for picture in inputs.pictures:
        if not picture.error:
            copy = folder / (os.path.relpath(picture.path, root) + picture.fragment)
            keeps_format = copy.suffix.lower() in ANNOTATED_PICTURE.suffixes
            copies[picture.name] = copy if keeps_format else Path(f"{copy}.png")
    earlier = {
        real_path(copy)
        for name, copy in copies.items()
        if is_earlier_output(copy, ANNOTATED_PICTURE) and real_path(copy) != real_path(Path(name))
    }
    kept = [picture for picture in inputs.pictures if real_path(picture.path) not in earlier]
    copies = {picture.name: copies[picture.name] for picture in kept if not picture.error}
    return Inputs(kept, inputs.passed_over), copies


def annotate(source: Source, reading: Reading, copy: Path) -> None:
    labels = []
    for field in reading.fields:
        x, y, width, height = field.box
        rim = 1 + height // 12  # keeps the outline off the strokes
        left, top, right, bottom = x - rim, y - rim, x + width + rim, y + height + rim
        corners = [(left, top), (right, top), (right, bottom), (left, bottom)]
        labels.append(Label(starred(field.text, field.status), corners, COLOURS[field.status]))
    save_labelled(source, reading.rotation, labels, copy)


def annotate_tables(source: Source, page: TablePage, copy: Path) -> None:
    labels = [
        Label(starred(cell.text, cell.status), within(cell.corners), COLOURS[cell.status], True)
        for table in page.tables
        for row in table.rows
        for cell in row
        if cell.status != "blank"
    ]
    save_labelled(source, page.rotation, labels, copy)


def within(corners: list[tuple[int, int]]) -> list[tuple[int, int]]:
    """Just inside a cell's rules, which would hide an outline drawn on them."""
    offsets = np.subtract(corners, np.mean(corners, axis=0))
    inset = 2 + abs(offsets).min() / 12
    return [(round(x), round(y)) for x, y in corners - inset * np.sign(offsets)]


def save_labelled(source: Source, rotation: int, labels: list[Label], copy: Path) -> None:
    save_marked(with_labels(turned(decode(source, MAX_PIXELS).pixels, rotation), labels), copy)


def save_marked(image: Image.Image, path: Path) -> None:
    """With the mark by which a later run knows that it may replace the file."""
    with replacing(path) as file:
        if path.suffix.lower() == ".png":
            notes = PngInfo()
            notes.add_text("Comment", ANNOTATION_MARK)
            image.save(file, "PNG", pnginfo=notes, compress_level=1)
        else:
            image.save(file, "JPEG", quality=90, comment=ANNOTATION_MARK)

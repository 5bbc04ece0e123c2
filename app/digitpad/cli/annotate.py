"""`read --annotate`: a copy of each picture, with what was read drawn on it."""

import os
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont
from PIL.PngImagePlugin import PngInfo

from digitpad.cli.inputs import Inputs, is_folder
from digitpad.reading.read import Reading
from digitpad.system.output_kinds import ANNOTATED_PICTURE, ANNOTATION_MARK
from digitpad.system.outputs import is_earlier_output, real_path, replacing
from digitpad.vision.decode import MAX_PIXELS, Source, decode

COLOURS = {"ok": "#0a7d3b", "unsure": "#d9480f"}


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
    image = Image.fromarray(decode(source, MAX_PIXELS).pixels).convert("RGB")
    pen = ImageDraw.Draw(image)
    labels = [(str(digit.digit), digit.box, digit.status) for digit in reading.digits]
    labels += [
        (mark.text, mark.box, "unsure" if mark.text == "?" else "ok") for mark in reading.marks
    ]
    size = max([12, *(box[3] // 3 for _, box, _ in labels)])
    font = ImageFont.load_default(size)
    for text, (x, y, width, height), status in labels:
        pen.rectangle((x, y, x + width, y + height), outline=COLOURS[status], width=1 + size // 12)
        doubt = "?" if status == "unsure" and text != "?" else ""
        pen.text((x, max(0, y - 1.2 * size)), text + doubt, COLOURS[status], font)
    save_marked(image, copy)


def save_marked(image: Image.Image, path: Path) -> None:
    """With the mark by which a later run knows that it may replace the file."""
    with replacing(path) as file:
        if path.suffix.lower() == ".png":
            notes = PngInfo()
            notes.add_text("Comment", ANNOTATION_MARK)
            image.save(file, "PNG", pnginfo=notes, compress_level=1)
        else:
            image.save(file, "JPEG", comment=ANNOTATION_MARK)

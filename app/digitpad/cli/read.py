import os
from argparse import ArgumentParser, Namespace
from functools import partial
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

from digitpad.cli import results as many
from digitpad.cli.options import add_json_or_out, add_paths, add_weights, number
from digitpad.digits.classify import Classifier, load
from digitpad.reading.read import Reading, read
from digitpad.system.assets import weights_path
from digitpad.system.outputs import check_outputs, replacing
from digitpad.vision.decode import MAX_PIXELS, decode

COLOURS = {"ok": "#0a7d3b", "unsure": "#d9480f"}
KEPT_FORMATS = {".png": "PNG", ".jpg": "JPEG", ".jpeg": "JPEG"}


def add_options(parser: ArgumentParser) -> None:
    add_paths(parser)
    add_weights(parser)
    add_json_or_out(parser)
    parser.add_argument("--length", type=number(int, 1, 200), metavar="N", help="digits to expect")
    parser.add_argument(
        "--annotate", type=Path, metavar="DIR", help="save the pictures with their boxes"
    )


def run(options: Namespace) -> int:
    files = many.image_files(options.paths)
    copies = copy_paths(options.paths, files, options.annotate) if options.annotate else {}
    check_outputs([options.out, *copies.values()], [*files, weights_path(options.weights)])
    classifier = load(options.weights)

    results = many.each_file(partial(read_file, classifier, options.length, copies), files)
    records = [many.as_record(file, result) for file, result in zip(files, results, strict=True)]
    if options.json:
        many.print_json(records)
    elif options.out:
        rows = [(many.as_cell(r["file"]), r.get("text", ""), r["status"]) for r in records]
        many.save_text(options.out, many.as_csv("file,text,status", rows))
    else:
        for record in records:
            if "text" in record:
                words = [*record["text"].split(), f"({record['status'].replace('_', ' ')})"]
                print(f"{many.shown(record['file'])}:", *words)
    return many.exit_status(records)


def read_file(
    classifier: Classifier, length: int | None, copies: dict[Path, Path], file: Path
) -> Reading:
    reading = read(file, classifier, length)
    if copies:
        annotate(file, reading, copies[file])
    return reading


def copy_paths(given: list[Path], files: list[Path], folder: Path) -> dict[Path, Path]:
    """Each file's place under `folder`: its path from the folder that all the inputs share."""
    root = os.path.commonpath(
        [os.path.normpath((p if p.is_dir() else p.parent).absolute()) for p in given]
    )
    copies = {}
    for file in files:
        copy = folder / os.path.relpath(file, root)
        copies[file] = copy if copy.suffix.lower() in KEPT_FORMATS else Path(f"{copy}.png")
    return copies


def annotate(file: Path, reading: Reading, copy: Path) -> None:
    image = Image.fromarray(decode(file, MAX_PIXELS).pixels).convert("RGB")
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
    with replacing(copy) as output:
        image.save(output, KEPT_FORMATS[copy.suffix.lower()], compress_level=1)

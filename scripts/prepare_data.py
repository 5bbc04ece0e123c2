"""Turn the open handwriting sets, in their publishers' formats, into folders for `--data`.

    python scripts/prepare_data.py SOURCES OUT

SOURCES holds pendigits-orig.tra, scans.zip, quickdraw.zip, symbols.zip and optdigits.zip; the model
card says what is in them.
"""

import argparse
import json
import re
import zipfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from PIL import Image
from tqdm import tqdm

from digitpad.vision.strokes import Strokes, draw


def pen_digits(path: Path) -> Iterator[tuple[str, Strokes]]:
    """UNIPEN text: each `.SEGMENT` ends in its label, and its strokes have y upwards."""
    for segment in path.read_text().split(".SEGMENT")[1:]:
        strokes = [
            np.array(stroke.split(".PEN_UP")[0].split(), float).reshape(-1, 2) * [1, -1]
            for stroke in segment.split(".PEN_DOWN")[1:]
        ]
        yield segment.split('"')[1], strokes


def doodles(path: Path) -> Iterator[tuple[str, Strokes]]:
    """Quick, Draw! raw files: a drawing a line, each stroke as arrays of x, y and time."""
    with zipfile.ZipFile(path) as archive:
        for name in sorted(archive.namelist()):
            for line in archive.read(name).splitlines():
                yield "none", [np.array(s[:2], float).T for s in json.loads(line)["drawing"]]


def save_symbols(path: Path, folder: Path) -> None:
    """Files named `LABEL-NUMBER.png`. Only the digits: its x and plus are too like a crossed 7 to
    teach as non-digits, and its w stays unseen, as a new shape with which to measure teaching."""
    with zipfile.ZipFile(path) as archive:
        for name in archive.namelist():
            if (label := name.split("-")[0]).isdigit():
                archive.extract(name, folder / label)


def save_bitmaps(path: Path, folder: Path) -> None:
    """Text: 32 rows of 32 zeros and ones, then the label."""
    with zipfile.ZipFile(path) as archive:
        text = "".join(archive.read(name).decode() for name in sorted(archive.namelist()))
    for index, (rows, label) in enumerate(re.findall(r"((?:[01]{32}\s+){32})(\d)\s", text)):
        ink = np.array([list(row) for row in rows.split()]) == "1"
        (folder / label).mkdir(parents=True, exist_ok=True)
        Image.fromarray(~np.pad(ink, 8)).save(folder / label / f"{index:05}.png")


def save_drawings(drawings: Iterator[tuple[str, Strokes]], folder: Path) -> None:
    rng = np.random.default_rng(0)
    for index, (label, strokes) in enumerate(tqdm(drawings, desc=folder.name, disable=None)):
        ink = draw(strokes, size=100, pen=rng.uniform(3, 12), margin=14)
        (folder / label).mkdir(parents=True, exist_ok=True)
        Image.fromarray(255 - ink).save(folder / label / f"{index:05}.png")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sources", type=Path)
    parser.add_argument("out", type=Path)
    args = parser.parse_args()
    try:
        save_drawings(pen_digits(args.sources / "pendigits-orig.tra"), args.out / "pen")
        save_drawings(doodles(args.sources / "quickdraw.zip"), args.out / "doodles")
        save_symbols(args.sources / "symbols.zip", args.out / "symbols")
        save_bitmaps(args.sources / "optdigits.zip", args.out / "optdigits")
        with zipfile.ZipFile(args.sources / "scans.zip") as archive:
            archive.extractall(args.out / "scans")
    except OSError as error:
        parser.exit(1, f"{error.filename}: {error.strerror}\n")


if __name__ == "__main__":
    main()

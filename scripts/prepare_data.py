"""Turn the three open handwriting sets, in their publishers' formats, into folders for `--data`.

    python scripts/prepare_data.py SOURCES OUT

SOURCES holds pendigits-orig.tra, scans.zip and quickdraw.zip; the model card says what is in them.
"""

import argparse
import json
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
        with zipfile.ZipFile(args.sources / "scans.zip") as archive:
            archive.extractall(args.out / "scans")
    except OSError as error:
        parser.exit(1, f"{error.filename}: {error.strerror}\n")


if __name__ == "__main__":
    main()

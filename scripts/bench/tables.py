"""12-megapixel photos of tables: digitpad beside img2table with RapidOCR, models already loaded.

python scripts/bench/tables.py CHECK PYTHON

PYTHON has img2table, rapidocr and onnxruntime. It needs an environment of its own, because
img2table brings another build of OpenCV.
"""

import argparse
import io
import json
import math
import re
import subprocess
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps
from timing import PEERS, report

import digitpad
from samples import encode
from table_accuracy import MEASURED_SEED, Score
from table_samples import Cells, TableSample, filled_sheet, generated, photographed

PIXELS = 12_000_000


def enlarged(photo: bytes, path: Path) -> Path:
    image = ImageOps.exif_transpose(Image.open(io.BytesIO(photo))).convert("RGB")
    zoom = math.sqrt(PIXELS / math.prod(image.size))
    image.resize([round(side * zoom) for side in image.size]).save(path, quality=90)
    return path


def flat(check: Path, seed: int) -> TableSample:
    page, cells = filled_sheet(check, np.random.default_rng(seed))
    return encode(page), cells


def ours(parallel: bool, path: Path) -> Cells:
    tables = digitpad.read_tables(path, parallel=parallel).pages[0].tables
    largest = max((table.rows for table in tables), key=lambda r: sum(map(len, r)), default=[])
    return [[cell.text for cell in row] for row in largest]


def as_cell(text: str) -> dict[str, str]:
    """Words count as right whatever their spelling, as our `?` does."""
    return {"text": "?" if re.search(r"[^\W\d]", text) else text.replace(" ", ""), "status": ""}


def compare(
    title: str, readers: dict[str, Callable[[Path], Cells]], photos: list[tuple[Path, Cells]]
) -> None:
    times: dict[str, list[float]] = {name: [] for name in readers}
    scores = {name: Score() for name in readers}
    for read in readers.values():
        read(photos[0][0])
    for path, truth in photos:
        for name, read in readers.items():
            start = time.perf_counter()
            rows = read(path)
            times[name].append(time.perf_counter() - start)
            scores[name].add(truth, [list(map(as_cell, row)) for row in rows])
    report(f"{title}, 12 megapixels, s", times)
    for name, score in scores.items():
        print(
            f"{name}: {score.right_shape} of {score.photos} with the right shape, "
            f"{score.exact_numbers} of {score.numbers} numbers exact"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("check", type=Path)
    parser.add_argument("python")
    options = parser.parse_args()
    sets = {
        "A photo of a table": [
            *photographed(options.check, "tables"),
            *photographed(options.check, "grids", 3),
            *generated(options.check, 3, MEASURED_SEED),
        ],
        # img2table needs straight rules, so only on these do both sides do the whole job.
        "A flat table": [flat(options.check, MEASURED_SEED + number) for number in range(5)],
    }
    command = [options.python, PEERS / "img2table_photos.py"]
    with (
        tempfile.TemporaryDirectory() as folder,
        subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as peer,
    ):

        def theirs(path: Path) -> Cells:
            print(path, file=peer.stdin, flush=True)
            return json.loads(peer.stdout.readline())

        for title, samples in sets.items():
            photos = [
                (enlarged(photo, Path(folder, f"{index}.jpg")), truth)
                for index, (photo, truth) in enumerate(samples)
            ]
            readers = {
                "digitpad": partial(ours, True),
                "img2table with RapidOCR": theirs,
                "digitpad, without `parallel`": partial(ours, False),
            }
            compare(title, readers, photos)


if __name__ == "__main__":
    main()

"""RapidOCR's recogniser on the sets of number_accuracy.py; and its time beside ours.

python scripts/bench/reading.py CHECK accuracy|cell|folder
"""

import argparse
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import cv2
import numpy as np
from rapidocr import RapidOCR
from timing import PEERS, in_turn, report, run, seconds

import digitpad
import samples
from digitpad.system.threads import configure_process
from harness import DIGITPAD
from number_accuracy import as_scored, number_sets


def peer() -> Callable[[bytes, bool], str]:
    threads = {f"EngineConfig.onnxruntime.{kind}_op_num_threads": 1 for kind in ("intra", "inter")}
    engine = RapidOCR(params=threads | {"Global.log_level": "error"})

    def read(file: bytes, crop: bool) -> str:
        picture = cv2.imdecode(np.frombuffer(file, np.uint8), cv2.IMREAD_COLOR)
        if crop:  # the recogniser expects a tight line, which its detector would have found
            grey = picture.min(axis=2)
            ink = cv2.morphologyEx(grey, cv2.MORPH_BLACKHAT, np.ones((31, 31), np.uint8)) > 40
            x, y, width, height = cv2.boundingRect(ink.view(np.uint8))
            room = height // 6
            picture = picture[
                max(y - room, 0) : y + height + room, max(x - room, 0) : x + width + room
            ]
        return "".join(engine(picture, use_det=False, use_cls=False).txts or ()).replace(" ", "")

    return read


def accuracy(check: Path) -> None:
    read = peer()
    for name, questions in number_sets(check, None).items():
        crop = name not in ("cells", "cheques")
        right = [
            as_scored(name, read(file, crop)) == as_scored(name, text) for file, text in questions
        ]
        print(f"| {name} | {len(right):,} | {np.mean(right):.1%} |", flush=True)


def cell(check: Path) -> None:
    files, read = [file for file, _ in samples.labelled(check / "cells.zip", 200)], peer()

    def milliseconds(work: Callable[[bytes], object]) -> float:
        work(files[0])
        start = time.process_time()
        for file in files:
            work(file)
        return 1000 * (time.process_time() - start) / len(files)

    contenders = {
        "digitpad": lambda: milliseconds(digitpad.read),
        "RapidOCR, recognition only": lambda: milliseconds(lambda file: read(file, False)),
    }
    report("`digitpad.read`, one cell, ms of CPU", in_turn(9, contenders))


def folder(check: Path) -> None:
    with tempfile.TemporaryDirectory() as cells:
        for index, (file, _) in enumerate(samples.labelled(check / "cells.zip")):
            Path(cells, f"{index}.jpg").write_bytes(file)
        commands = {
            "digitpad": [*DIGITPAD, "read", cells],
            "RapidOCR, recognition only, batched": [
                sys.executable,
                PEERS / "rapidocr_cells.py",
                cells,
            ],
        }
        contenders = {name: partial(seconds, partial(run, *c)) for name, c in commands.items()}
        report("`digitpad read`, 3,000 cells, whole process, s", in_turn(2, contenders))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("check", type=Path)
    parser.add_argument("part", choices=["accuracy", "cell", "folder"])
    options = parser.parse_args()
    configure_process()
    {"accuracy": accuracy, "cell": cell, "folder": folder}[options.part](options.check)

"""What `digitpad train --from` on a few pictures does to the model's other answers.

For each writer of the check scans, it tunes on 40 scans, and scores the writer's other scans,
doodles and MNIST before and after.
"""

import argparse
import zipfile
from pathlib import Path

import numpy as np

import digitpad
import samples
from digitpad.data.sources import as_dataset
from digitpad.training.scores import evaluate
from digitpad.vision.normalise import normalise


def scans_by_writer(check: Path) -> dict[str, list[samples.Sample]]:
    writers: dict[str, list[samples.Sample]] = {}
    with zipfile.ZipFile(check / "scans.zip") as archive:
        for name in sorted(name for name in archive.namelist() if name.endswith(".png")):
            writer, digit, _ = name.split("/")
            writers.setdefault(writer, []).append((archive.read(name), digit))
    return writers


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("check", type=Path)
    parser.add_argument("--weights", default="best")
    parser.add_argument("--scans", type=int, default=40)
    args = parser.parse_args()
    start, test = digitpad.load(args.weights), digitpad.mnist().test
    doodles = [normalise(image) for image, _ in samples.drawn(args.check, "doodles")]

    def doodles_ok(classifier: digitpad.Classifier) -> float:
        return np.mean([answer.status == "ok" for answer in classifier.predict(doodles)])

    mnist_before, doodles_before = evaluate(start.model, test).accuracy, doodles_ok(start)
    print("| Writer | Their other scans | Doodles `ok` | MNIST test |\n|---|--:|--:|--:|")
    for writer, scans in scans_by_writer(args.check).items():
        labels = np.array([digit for _, digit in scans], np.uint8)
        own = as_dataset(writer, [normalise(image) for image, _ in scans], labels)
        chosen = np.isin(range(len(own)), samples.spread(list(range(len(own))), args.scans))
        tuned = digitpad.train(data=own[chosen], start=start)
        pairs = [
            [evaluate(one.model, own[~chosen]).accuracy for one in (start, tuned)],
            (doodles_before, doodles_ok(tuned)),
            (mnist_before, tuned.scores["mnist_test"]),
        ]
        print("|", writer, *(f"| {before:.2%} to {after:.2%}" for before, after in pairs), "|")


if __name__ == "__main__":
    main()

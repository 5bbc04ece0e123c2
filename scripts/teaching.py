"""Teach five examples of a shape as a 3, and see what is learnt and what else changes.

    python scripts/teaching.py DATA [--weights FILE] [--trials N]

DATA holds check/ and train/symbols.zip. Each trial draws another five examples.
"""

import argparse
import time
import zipfile
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

import samples
from digitpad.data import mnist
from digitpad.digits import likeness
from digitpad.digits.classify import Classifier, Prediction, load, prepare
from digitpad.vision.decode import Source

EXAMPLES = 5
TAUGHT_AS = 3
SYMBOLS = ("w", "x", "plus")
LETTERS = "EHKMNR"


@dataclass
class Pictures:
    """Prepared and answered once, for all the trials."""

    classifier: Classifier
    sources: list[Source]

    def __post_init__(self) -> None:
        inked = [(source, digit) for source in self.sources if (digit := prepare(source))]
        self.sources, self.digits = map(list, zip(*inked, strict=True))
        self.answers = self.classifier.predict(self.digits)
        self.points = likeness.shipped().embed(np.array([each.picture for each in self.digits]))

    def answers_with(self, hand: str) -> list[Prediction]:
        correct = self.classifier.hand_of(hand).correct_at
        return list(map(correct, self.points, self.digits, self.answers, strict=True))

    def changes(self, hand: str) -> tuple[float, float]:
        """The share whose digit or status changes, and the share that changes to `ok`."""
        pairs = zip(self.answers, self.answers_with(hand), strict=True)
        new = [b.status for a, b in pairs if (a.status, a.digit) != (b.status, b.digit)]
        return len(new) / len(self.answers), new.count("ok") / len(self.answers)


def symbols(data: Path, name: str) -> list[bytes]:
    with zipfile.ZipFile(data / "train" / "symbols.zip") as archive:
        return [archive.read(n) for n in sorted(archive.namelist()) if n.startswith(f"{name}-")]


def files(drawn: Iterable[samples.Sample], label: str | None = None) -> list[Source]:
    return [file for file, own in drawn if label in (None, own)]


def ordinary_digits(check: Path, each: int) -> list[Source]:
    test = mnist.load(mnist.locate(), "test").pictures[:each]
    return [*test, *files(samples.drawn(check, "math-digits", each))]


def trial(shape: Pictures, others: list[Pictures], rng: np.random.Generator) -> list[float]:
    """Seconds to teach; the shares learnt and `ok`; then `changes` for each of `others`."""
    chosen = rng.choice(len(shape.sources), EXAMPLES, replace=False)
    start = time.process_time()
    hand = shape.classifier.teach((shape.sources[index], TAUGHT_AS) for index in chosen)
    seconds = time.process_time() - start
    further = [each for index, each in enumerate(shape.answers_with(hand)) if index not in chosen]
    learnt = np.mean([answer.digit == TAUGHT_AS for answer in further])
    ok = np.mean([answer.status == "ok" and answer.digit == TAUGHT_AS for answer in further])
    return [seconds, learnt, ok, *(share for each in others for share in each.changes(hand))]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--weights", default="best")
    parser.add_argument("--trials", type=int, default=6)
    args = parser.parse_args()
    classifier, check = load(args.weights), args.data / "check"
    others = [
        Pictures(classifier, ordinary_digits(check, 700)),
        Pictures(classifier, files(samples.drawn(check, "doodles"))),
    ]
    letters = list(samples.drawn(check, "letters"))
    shapes = {name: symbols(args.data, name) for name in SYMBOLS}
    shapes |= {letter: files(letters, letter) for letter in LETTERS}
    print(
        "| Shape | Pictures | Learnt | Worst trial | `ok` | Digits changed | Doodles changed ",
        end="",
    )
    print("| Either turned `ok` | Teaching |\n|---" + "|--:" * 8 + "|")
    for name, sources in shapes.items():
        shape, rng = Pictures(classifier, sources), np.random.default_rng(0)
        trials = np.array([trial(shape, others, rng) for _ in range(args.trials)])
        seconds, learnt, ok, digits, digits_ok, doodles, doodles_ok = trials.mean(axis=0)
        print(
            f"| {name} | {len(sources)} | {learnt:.1%} | {trials[:, 1].min():.0%} | {ok:.0%} "
            f"| {digits:.2%} | {doodles:.2%} | {(digits_ok + doodles_ok) / 2:.2%} "
            f"| {1000 * seconds:.0f} ms |"
        )


if __name__ == "__main__":
    main()

"""Measure a digit model through the real HTTP path, and print the model card's tables.

python scripts/accuracy.py CHECK [--weights FILE] [--most N]
"""

import argparse
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import httpx

import samples
from digitpad.data import mnist
from harness import running_server

DRAWN = ("tablet-digits", "pen-digits", "math-digits", "doodles", "letters")
NO_DIGITS = ("doodles", "letters", "several digits")


@dataclass
class Answers:
    pairs: list[tuple[dict[str, Any], str]]  # each answer, with the truth

    def __add__(self, other: Answers) -> Answers:
        return Answers(self.pairs + other.pairs)

    def __len__(self) -> int:
        return len(self.pairs)

    def where(self, keep: Any) -> Answers:
        return Answers([pair for pair in self.pairs if keep(*pair)])

    def share(self, keep: Any) -> float:
        return len(self.where(keep)) / max(len(self), 1)

    @property
    def right(self) -> float:
        return self.share(is_right)

    @property
    def ok(self) -> float:
        return self.share(is_ok)

    @property
    def given_a_digit(self) -> float:
        return self.share(lambda answer, _: answer["digit"] is not None)

    @property
    def wrong_among_ok(self) -> float:
        return self.where(is_ok).share(lambda *pair: not is_right(*pair))


def is_right(answer: dict[str, Any], truth: str) -> bool:
    return answer.get("text", str(answer.get("digit"))) == truth


def is_ok(answer: dict[str, Any], _: str) -> bool:
    return answer["status"] == "ok"


def ask(client: httpx.Client, route: str, questions: Iterable[samples.Sample]) -> Answers:
    def post(sample: samples.Sample) -> tuple[dict[str, Any], str]:
        return client.post(route, content=sample[0]).raise_for_status().json(), sample[1]

    with ThreadPoolExecutor(3) as pool:
        return Answers(list(pool.map(post, questions)))


def measure_digits(client: httpx.Client, check: Path, most: int | None) -> dict[str, Answers]:
    test = mnist.load(mnist.locate(), "test")
    rows = samples.spread(list(zip(test.pictures, test.labels, strict=True)), most)
    sets = {"MNIST test": ((samples.encode(picture), str(label)) for picture, label in rows)}
    for name in DRAWN:
        sets[name] = samples.drawn(check, name, most)
    sets |= {"scans": samples.scans(check, most), "photos": samples.photos(check)}
    sets["one-digit cells"] = samples.one_digit_cells(check)
    sets["several digits"] = samples.numbers(check, most)
    return {name: ask(client, "/predict", questions) for name, questions in sets.items()}


def measure_the_pad(client: httpx.Client, check: Path, most: int | None) -> dict[str, Answers]:
    files = {name: name for name in DRAWN} | {"several digits": "numbers"}
    return {
        name: ask(client, "/predict", samples.from_the_pad(check, file, most))
        for name, file in files.items()
    }


def print_table(results: dict[str, Answers]) -> None:
    print("| Set | Images | Right | Answered `ok` | Wrong among `ok` |\n|---|--:|--:|--:|--:|")
    for name, answers in results.items():
        figures = answers.right, answers.ok, answers.wrong_among_ok
        print(f"| {name} | {len(answers):,} |", *(f"{figure:.2%} |" for figure in figures))
    print()


def print_non_digits(results: dict[str, Answers]) -> None:
    print("| Set | Images | Given a digit | Answered `ok` |\n|---|--:|--:|--:|")
    for name, answers in results.items():
        print(f"| {name} | {len(answers):,} | {answers.given_a_digit:.2%} | {answers.ok:.2%} |")
    print()


@contextmanager
def model_to_measure(
    about: str, usual_weights: str
) -> Iterator[tuple[httpx.Client, Path, int | None]]:
    """As the command line asks: a client of the model's server, the check sets, and `--most`."""
    parser = argparse.ArgumentParser(description=about)
    parser.add_argument("check", type=Path)
    parser.add_argument("--weights", default=usual_weights)
    parser.add_argument("--most", type=int, help="images from each set")
    args = parser.parse_args()
    with (
        running_server("--weights", args.weights, "--workers", 2) as server,
        httpx.Client(base_url=server.url, timeout=60) as client,
    ):
        yield client, args.check, args.most


def main() -> None:
    with model_to_measure(__doc__, "best") as (client, check, most):
        digits = measure_digits(client, check, most)
        digits["tablet-digits and scans"] = digits["tablet-digits"] + digits["scans"]
        pad = measure_the_pad(client, check, most)
        sets = digits | {f"{name}, on the pad": answers for name, answers in pad.items()}
        print_table({name: sets[name] for name in sets if not name.startswith(NO_DIGITS)})
        print_non_digits({name: sets[name] for name in sets if name.startswith(NO_DIGITS)})
        real = digits["tablet-digits and scans"] + digits["pen-digits"] + digits["math-digits"]
        print("| Confidence at least | Coverage | Wrong among those |\n|--:|--:|--:|")
        for least in (0.5, 0.9, 0.97, 0.99, 0.995):
            kept = real.where(lambda answer, _, least=least: (answer["confidence"] or 0) >= least)
            print(f"| {least} | {len(kept) / len(real):.2%} | {1 - kept.right:.2%} |")
        print()


if __name__ == "__main__":
    main()

"""Options that several commands share. Only the standard library, so that `--help` is instant."""

import argparse
import math
from collections.abc import Callable
from pathlib import Path
from typing import Any

from digitpad.errors import DigitpadError
from digitpad.system.checks import Number


def number(kind: type, least: float, most: float = math.inf) -> Callable[[str], Any]:
    return checked_by(Number(kind, least, most))


def checked_by(check: Callable[[str], Any]) -> Callable[[str], Any]:
    def parse(text: str) -> Any:
        try:
            return check(text)
        except DigitpadError as error:
            raise argparse.ArgumentTypeError(str(error)) from error

    return parse


def add_paths(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "paths",
        nargs="+",
        type=Path,
        metavar="PATH",
        help="an image, a PDF, a folder, or - for standard input",
    )


def add_json_or_out(
    parser: argparse.ArgumentParser, metavar: str = "FILE.csv", about: str = "write CSV"
) -> None:
    output = parser.add_mutually_exclusive_group()
    output.add_argument("--json", action="store_true", help="print JSON")
    output.add_argument("--out", type=Path, metavar=metavar, help=about)


def add_reading_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--weights", metavar="FILE", help="a line model (default: numbers)")
    add_json_or_out(parser, "FILE", "write a .xlsx or .csv file")
    parser.add_argument(
        "--annotate", type=Path, metavar="DIR", help="save the pictures with what was read"
    )


def add_weights(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--weights", metavar="FILE", help="a file, or a shipped model (default: best)"
    )


def add_mnist(parser: Any) -> None:
    parser.add_argument(
        "--mnist",
        type=Path,
        metavar="DIR",
        help="MNIST's four files, or mnist.npz (default: DIGITPAD_MNIST, else a download)",
    )


def add_report(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--report", type=Path, metavar="FILE.html", help="write a page of charts")

"""The command line. It imports a command only to run it, so that `--help` is instant."""

import argparse
import gc
import math
import os
import sys
from collections.abc import Callable, Sequence
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any, NoReturn

from digitpad import __version__
from digitpad.errors import DigitpadError


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message} (see {self.prog} --help)\n")


def number(kind: type, least: float, most: float = math.inf) -> Callable[[str], Any]:
    def parse(text: str) -> Any:
        try:
            if math.isfinite(value := kind(text)) and least <= value <= most:
                return value
        except (ValueError, OverflowError):
            pass
        noun = "a whole number" if kind is int else "a number"
        bounds = f"from {least:g} to {most:g}" if most < math.inf else f"of at least {least:g}"
        raise argparse.ArgumentTypeError(f"{text!r} is not {noun} {bounds}")

    return parse


def sizes(text: str) -> tuple[int, ...]:
    parts = [] if text in ("0", "none") else text.replace(",", " ").split()
    return tuple(map(number(int, 1, 8192), parts))


def add_serve(command: Parser) -> None:
    def option(flag: str, default: Any, about: str, **details: Any) -> None:
        variable = "DIGITPAD_" + flag[2:].upper().replace("-", "_")
        default = os.environ.get(variable) or default
        command.add_argument(flag, default=default, help=f"{about} [{variable}]", **details)

    option("--host", "127.0.0.1", "address to listen on (default: %(default)s)")
    option("--port", 8000, "(default: %(default)s)", type=number(int, 0, 65535))
    option(
        "--workers",
        None,
        "processes (default: one for each usable CPU, up to 4)",
        type=number(int, 1, 256),
        metavar="N",
    )
    option("--root-path", "", "path prefix, if a proxy passes it on", metavar="PREFIX")
    option(
        "--queue",
        64,
        "pictures that may wait before 503 (default: %(default)s)",
        type=number(int, 1),
        metavar="N",
    )
    option(
        "--body-timeout",
        60,
        "time to send the headers, and again the body (default: %(default)s)",
        type=number(float, 0.1, 3600),
        metavar="SECONDS",
    )
    command.add_argument(
        "--weights",
        action="append",
        type=Path,
        metavar="FILE",
        help="serve this too; the first is the default [DIGITPAD_WEIGHTS]",
    )
    command.add_argument(
        "--cors-origin",
        action="append",
        metavar="ORIGIN",
        help="let this site's pages call the API [DIGITPAD_CORS_ORIGIN]",
    )


def add_train(command: Parser) -> None:
    add = command.add_argument
    add("--recipe", choices=["shallow", "sigmoid", "quick", "best"], help="(default: quick)")
    add_mnist(command)
    add(
        "--data",
        action="append",
        type=Path,
        default=[],
        metavar="PATH",
        help="labelled folders or a Kaggle CSV; may be repeated",
    )
    add("--from", dest="start", metavar="FILE", help="fine-tune these weights")
    add("--seed", type=number(int, 0), default=0, metavar="N", help="(default: 0)")
    add("--out", type=Path, required=True, metavar="FILE", help="where to save the weights")
    add_report(command)
    add = command.add_argument_group("changes to the recipe").add_argument
    add("--hidden", type=sizes, metavar="64,32", help="sizes of the hidden dense layers")
    add("--dense-only", action="store_true", help="leave out the convolutions")
    add("--activation", choices=["relu", "sigmoid"])
    add("--loss", choices=["cross-entropy", "quadratic"])
    add("--optimiser", "--optimizer", choices=["sgd", "momentum", "adam", "muon"])
    add("--schedule", choices=["constant", "cosine", "one-cycle"])
    add("--rate", type=number(float, 1e-12), help="learning rate")
    add("--batch-size", type=number(int, 1), metavar="N")
    add("--epochs", type=number(int, 1), metavar="N")
    add("--l2", type=number(float, 0), help="weight decay")
    add("--dropout", type=number(float, 0, 0.99), metavar="RATE")
    add(
        "--early-stopping",
        type=number(int, 1),
        nargs="?",
        const=3,
        metavar="EPOCHS",
        help="stop after this many epochs with no gain, and keep the best",
    )
    add("--augment", action=argparse.BooleanOptionalAction, help="warp the training images")
    add("--limit", type=number(int, 1), metavar="N", help="train on this many images at most")


def add_evaluate(command: Parser) -> None:
    add_weights(command)
    data = command.add_mutually_exclusive_group()
    add_mnist(data)
    data.add_argument("--data", type=Path, metavar="PATH", help="labelled folders or a Kaggle CSV")
    command.add_argument("--json", action="store_true", help="print JSON")
    add_report(command)


def add_predict(command: Parser) -> None:
    command.add_argument("paths", nargs="+", type=Path, metavar="PATH")
    add_weights(command)
    output = command.add_mutually_exclusive_group()
    output.add_argument("--json", action="store_true", help="print JSON")
    output.add_argument("--out", type=Path, metavar="FILE.csv", help="write CSV")


def add_read(command: Parser) -> None:
    add_predict(command)
    command.add_argument("--length", type=number(int, 1, 200), metavar="N", help="digits to expect")
    command.add_argument(
        "--annotate", type=Path, metavar="DIR", help="save the pictures with their boxes"
    )


def add_weights(command: Parser) -> None:
    command.add_argument(
        "--weights", metavar="FILE", help="a file, or a shipped model (default: best)"
    )


def add_mnist(command: Any) -> None:
    command.add_argument(
        "--mnist",
        type=Path,
        metavar="DIR",
        help="MNIST's four files, or mnist.npz (default: DIGITPAD_MNIST, else a download)",
    )


def add_report(command: Parser) -> None:
    command.add_argument("--report", type=Path, metavar="FILE.html", help="write a page of charts")


COMMANDS = {
    "serve": (add_serve, "run the page and the API"),
    "train": (add_train, "train a network and save its weights"),
    "evaluate": (add_evaluate, "score a weights file"),
    "predict": (add_predict, "read one digit from each image, or each row of a Kaggle CSV"),
    "read": (add_read, "read the numbers in each image"),
}


def import_command(name: str) -> ModuleType:
    """Imports make many objects and no garbage, so the collector need never look at them."""
    gc.disable()
    try:
        return import_module(f"digitpad.cli.{name}")
    finally:
        gc.freeze()
        gc.enable()


def main(arguments: Sequence[str] | None = None) -> NoReturn:
    parser = Parser(prog="digitpad", description="Reads handwritten digits.")
    parser.add_argument("--version", action="version", version=f"digitpad {__version__}")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, (add_options, about) in COMMANDS.items():
        add_options(commands.add_parser(name, help=about, description=about.capitalize() + "."))
    options = parser.parse_args(arguments)
    # Our own threads do the work; idle BLAS threads would only spin and take memory.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    try:
        sys.exit(import_command(options.command).run(options))
    except KeyboardInterrupt:
        parser.exit(130, "digitpad: interrupted\n")
    except BrokenPipeError:  # as in `digitpad predict ... | head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(141)
    except MemoryError:
        sys.exit("digitpad: there is not enough memory for that")
    except OSError as error:
        sys.exit(f"digitpad: {error.filename or 'error'}: {error.strerror}")
    except DigitpadError as error:
        sys.exit(f"digitpad: {error}")

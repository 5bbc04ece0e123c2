"""The command line. It imports a command only to run it, so that `--help` is instant."""

import argparse
import io
import os
import signal
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

from digitpad import __version__
from digitpad.errors import DigitpadError, is_out_of_memory
from digitpad.system.threads import configure_process

INTERRUPTED = 130  # the exit status by which shells know Ctrl-C


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message} (see {self.prog} --help)\n")


# Each is a module of this package, with `add_options(parser)` and `run(options)`.
COMMANDS = {
    "serve": "run the page and the API",
    "train": "train a network and save its weights",
    "evaluate": "score a weights file",
    "predict": "read one digit from each image, or each row of a Kaggle CSV",
    "read": "read the numbers in each image",
    "tables": "read the ruled tables in each image into a spreadsheet",
    "export": "write a model as ONNX, for other runtimes",
}


def parse(arguments: Sequence[str]) -> argparse.Namespace:
    """Only the chosen command is imported and asked for its options."""
    parser = Parser(prog="digitpad", description="Reads handwritten digits.")
    parser.add_argument("--version", action="version", version=f"digitpad {__version__}")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, about in COMMANDS.items():
        command = commands.add_parser(
            name, help=about, description=f"{about[0].upper()}{about[1:]}."
        )
        if name in arguments[:1]:
            module = import_module(f"digitpad.cli.{name}")
            module.add_options(command)
            command.set_defaults(run=module.run)
    return parser.parse_args(arguments)


def interrupt(*_: object) -> NoReturn:
    """The first Ctrl-C tidies up. A second would break off that tidying and hang, so it exits."""
    signal.signal(signal.SIGINT, lambda *_: os._exit(INTERRUPTED))
    raise KeyboardInterrupt


def main(arguments: Sequence[str] | None = None) -> NoReturn:
    # Our own threads do the work; idle BLAS threads would only spin and take memory.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if isinstance(sys.stdout, io.TextIOWrapper):  # a file's name may be outside the code page
        sys.stdout.reconfigure(errors="backslashreplace")
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:  # not in a background job
        signal.signal(signal.SIGINT, interrupt)
    try:
        options = parse(sys.argv[1:] if arguments is None else arguments)
        configure_process()
        sys.exit(options.run(options))
    except KeyboardInterrupt:
        print("digitpad: interrupted", file=sys.stderr)
        sys.exit(INTERRUPTED)
    except BrokenPipeError:  # as in `digitpad predict ... | head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(141)
    except DigitpadError as error:
        sys.exit(f"digitpad: {error}")
    except Exception as error:
        if is_out_of_memory(error):
            sys.exit("digitpad: there is not enough memory for that")
        if isinstance(error, OSError):
            sys.exit(f"digitpad: {error.filename or 'error'}: {error.strerror}")
        raise

import json
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from digitpad.cli.options import add_mnist, add_report, add_weights
from digitpad.cli.progress import progress, say
from digitpad.errors import DigitpadError
from digitpad.system.assets import weights_path
from digitpad.system.output_kinds import REPORT
from digitpad.system.outputs import check_outputs, files_under

if TYPE_CHECKING:  # the functions import what needs NumPy, so that `--help` does not wait for it
    from digitpad.data.dataset import Dataset
    from digitpad.models.model import Model
    from digitpad.training.scores import Evaluation


def add_options(parser: ArgumentParser) -> None:
    add_weights(parser)
    data = parser.add_mutually_exclusive_group()
    add_mnist(data)
    data.add_argument(
        "--data",
        type=Path,
        metavar="PATH",
        help="folders named after digits, a Kaggle CSV, or a folder with a labels.csv",
    )
    parser.add_argument("--json", action="store_true", help="print JSON")
    add_report(parser)


def run(options: Namespace) -> None:
    from digitpad.data import mnist
    from digitpad.data.labelled import labels_file
    from digitpad.models import weights
    from digitpad.training.scores import evaluate

    write_report = report_writer(options.report)
    # Folders named after digits may have a labels.csv of some other kind beside them.
    has_lines = options.data and labels_file(options.data) and not has_digit_folders(options.data)
    path = weights_path(options.weights or ("numbers" if has_lines else None))
    inputs = files_under([options.data or mnist.named(options.mnist), path])
    check_outputs([(options.report, REPORT)], inputs)
    model = weights.load(path)
    if model.task.name == "line":
        print_line_scores(model, path, options)
        return
    model.require("digit", path)
    if options.data:
        data = load_with_progress(options.data)
    else:
        data = mnist.load(mnist.locate(options.mnist), "test")
    if data.missing_digits:
        say(f"Warning: {data.name} has no examples of {data.missing_digits}")
    evaluation = evaluate(model, data)
    write_report(path.stem, model, evaluation)  # first, since `| head` may end us at the print
    summary = evaluation.summary()
    print(json.dumps(summary) if options.json else as_table(summary))


def has_digit_folders(folder: Path) -> bool:
    return any(next(folder.glob(f"{above}[0-9]/"), None) for above in ("", "*/"))


def print_line_scores(model: Model, path: Path, options: Namespace) -> None:
    from digitpad.data.labelled import load_labelled
    from digitpad.reading.reader import Reader
    from digitpad.training.line_scores import evaluate_lines

    if not options.data or options.report:
        raise DigitpadError(
            f"{path.stem} reads lines: give --data a folder with a labels.csv, and no --report"
        )
    evaluation = evaluate_lines(Reader(model, path.stem), load_labelled(options.data))
    print(json.dumps(evaluation.summary()) if options.json else f"Accuracy: {evaluation}")


def load_with_progress(path: Path) -> Dataset:
    from digitpad.data.sources import load_data

    return load_data(path, partial(progress, title="Loading"), say)


def report_writer(path: Path | None) -> Callable[[str, Model, Evaluation], None]:
    from digitpad.training import run as training

    write_report = training.report_writer(path)

    def write(name: str, model: Model, evaluation: Evaluation) -> None:
        write_report(name, model, evaluation)
        if path:
            say(f"Saved {path}")

    return write


def as_table(summary: dict[str, Any]) -> str:
    def percent(share: float | None) -> str:
        return "-" if share is None else f"{share:.2%}"

    names = "".join(f"{name:>6}" for name in summary["per_digit"])
    lines = [
        f"Accuracy: {summary['accuracy']:.2%} of {summary['count']:,} images",
        "",
        f"{'':34}read as",
        f"digit  count   recall precision {names}",
    ]
    for (name, own), row in zip(summary["per_digit"].items(), summary["confusion"], strict=True):
        figures = f"{own['count']:>7}{percent(own['recall']):>9}{percent(own['precision']):>10}"
        lines.append(f"{name:>5}{figures} " + "".join(f"{count:>6}" for count in row))
    return "\n".join(lines)

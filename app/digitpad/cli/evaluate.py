import json
from argparse import Namespace
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from digitpad.cli.progress import say
from digitpad.data import mnist
from digitpad.data.sources import load_data
from digitpad.errors import DigitpadError
from digitpad.models import weights
from digitpad.models.model import Model
from digitpad.system.assets import weights_path
from digitpad.system.outputs import check_outputs, files_under
from digitpad.training.scores import Evaluation, evaluate


def run(options: Namespace) -> None:
    write_report = report_writer(options.report)
    path = weights_path(options.weights)
    model = weights.load(path, "digit")
    place = options.data or mnist.locate(options.mnist)
    check_outputs([options.report], files_under([place, path]))
    evaluation = evaluate(model, load_data(place) if options.data else mnist.load(place, "test"))
    write_report(path.stem, model, evaluation)  # first, since `| head` may end us at the print
    summary = evaluation.summary()
    print(json.dumps(summary) if options.json else as_table(summary))


def report_writer(path: Path | None) -> Callable[[str, Model, Evaluation], None]:
    """Found before the work starts, so that a missing library does not waste a training run."""
    if path is None:
        return lambda *_: None
    if not find_spec("matplotlib"):
        raise DigitpadError("--report needs matplotlib: run `pip install matplotlib`")
    from digitpad.training.report import write_report

    def write(name: str, model: Model, evaluation: Evaluation) -> None:
        write_report(path, name, model, evaluation)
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

from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from dataclasses import Field, fields
from pathlib import Path
from typing import Any

from digitpad.cli.evaluate import load_with_progress, report_writer
from digitpad.cli.options import add_mnist, add_report, checked_by
from digitpad.errors import DigitpadError
from digitpad.system.assets import weights_path
from digitpad.system.checks import OneOf, switch
from digitpad.system.output_kinds import REPORT, WEIGHTS
from digitpad.system.outputs import check_outputs, files_under
from digitpad.training.events import Compared
from digitpad.training.options import DIGIT_RECIPES, NETWORK_OPTIONS, Options, flag

USUAL_PATIENCE = 3  # epochs, for --early-stopping with no number


def add_options(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--recipe", choices=[*DIGIT_RECIPES, "numbers"], help="(default: quick)")
    add_mnist(parser)
    add(
        "--data",
        action="append",
        type=Path,
        default=[],
        metavar="PATH",
        help="digit folders, a Kaggle CSV, or a folder with a labels.csv; may be repeated",
    )
    add("--fonts", type=Path, metavar="DIR", help="fonts for a line model's generated lines")
    add("--from", dest="start", metavar="FILE", help="fine-tune these weights")
    add("--out", type=Path, required=True, metavar="FILE", help="where to save the weights")
    add_report(parser)
    add = parser.add_argument_group("changes to the recipe").add_argument
    for option in fields(Options):
        if option.name != "recipe":
            spellings = dict.fromkeys([option.name, option.name.replace("iser", "izer")])
            add(*map(flag, spellings), default=option.default, **argument(option))


def argument(option: Field[Any]) -> dict[str, Any]:
    """How argparse is to take one of the training options."""
    check, about = option.metadata["check"], {"help": option.metadata["about"]}
    if isinstance(check, OneOf):
        return about | {"choices": check.choices}
    if check is switch:
        return about | {"action": BooleanOptionalAction if option.default is None else "store_true"}
    if option.name == "early_stopping":
        about |= {"nargs": "?", "const": USUAL_PATIENCE}
    return about | {"type": checked_by(check), "metavar": option.metadata["metavar"]}


def run(options: Namespace) -> None:
    from digitpad.cli.watch import watch
    from digitpad.data import mnist
    from digitpad.models import weights
    from digitpad.training.plan import recipe_of
    from digitpad.training.run import CHART_POINTS
    from digitpad.training.run import run as train

    start = weights_path(options.start) if options.start else None
    uses_mnist = options.mnist or not options.data or options.recipe in ("best", "numbers")
    inputs = files_under([*options.data, mnist.named(options.mnist) if uses_mnist else None, start])
    check_outputs([(options.out, WEIGHTS), (options.report, REPORT)], inputs)
    earlier = weights.load(start) if start else None
    if earlier.task.name == "line" if earlier else options.recipe == "numbers":
        from digitpad.cli import train_lines

        train_lines.run(options, earlier)
        return
    if earlier:
        earlier.require("digit", start)
    if options.fonts:
        raise DigitpadError("--fonts is for line models: add --recipe numbers")
    chosen = Options(**{option.name: getattr(options, option.name) for option in fields(Options)})
    if earlier and (fixed := [name for name in NETWORK_OPTIONS if name in chosen.given()]):
        raise DigitpadError(f"--from keeps its network: drop {flag(fixed[0])}")
    recipe_of(chosen, earlier)  # a mistake in it should not wait for the data
    write_report = report_writer(options.report)
    events = train(
        chosen,
        mnist.load_splits(options.mnist) if uses_mnist else None,
        [load_with_progress(path) for path in options.data],
        earlier,
        curve_points=CHART_POINTS if options.report else 1,
    )
    comparisons: list[Compared] = []
    model, evaluation = watch(events, comparisons.append)
    title = "Validation" if "validation" in model.scores else "Training"
    title = evaluation.data.name if uses_mnist else title
    weights.save(model, options.out)
    write_report(options.out.stem, model, evaluation)  # first, since `| head` may end us at a print
    score = f"{title} accuracy: {evaluation.accuracy:.2%} of {len(evaluation.data):,} images"
    print("\n".join(map(str, comparisons)) or score)
    print(f"Saved {options.out}")

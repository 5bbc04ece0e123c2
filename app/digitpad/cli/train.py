from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from dataclasses import fields
from pathlib import Path
from typing import TYPE_CHECKING

from digitpad.cli.evaluate import load_with_progress, report_writer
from digitpad.cli.options import add_mnist, add_report, number
from digitpad.errors import DigitpadError
from digitpad.system.assets import weights_path
from digitpad.system.output_kinds import REPORT, WEIGHTS
from digitpad.system.outputs import check_outputs, files_under

if TYPE_CHECKING:  # the functions import what needs NumPy, so that `--help` does not wait for it
    from digitpad.training.recipes import Recipe

REPORT_POINTS = 12  # on a report's curves, at least, even for a run of one epoch


def add_options(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "--recipe",
        choices=["shallow", "sigmoid", "quick", "best", "numbers"],
        help="(default: quick)",
    )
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
    add("--seed", type=number(int, 0), default=0, metavar="N", help="(default: 0)")
    add("--out", type=Path, required=True, metavar="FILE", help="where to save the weights")
    add_report(parser)
    add = parser.add_argument_group("changes to the recipe").add_argument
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
    add("--augment", action=BooleanOptionalAction, help="warp the training images")
    add("--limit", type=number(int, 1), metavar="N", help="train on this many images at most")


def sizes(text: str) -> tuple[int, ...]:
    parts = [] if text in ("0", "none") else text.replace(",", " ").split()
    return tuple(map(number(int, 1, 8192), parts))


def run(options: Namespace) -> None:
    from digitpad.cli.watch import watch
    from digitpad.data import mnist
    from digitpad.models import weights
    from digitpad.training.scores import evaluate
    from digitpad.training.train import train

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
    recipe = chosen_recipe(options)
    write_report = report_writer(options.report)
    place = mnist.locate(options.mnist) if uses_mnist else None
    test = mnist.load(place, "test") if place else None
    events = train(
        recipe,
        mnist.load(place, "train") if place else None,
        [load_with_progress(path) for path in options.data],
        options.seed,
        earlier,
        exact_epochs=options.epochs is not None,
        curve_points=REPORT_POINTS if options.report else 1,
    )
    model, evaluation = watch(events)
    title = "Validation" if "validation" in model.scores else "Training"
    if test:
        evaluation, title = evaluate(model, test), "MNIST test"
        model.scores["mnist_test"] = evaluation.accuracy
    weights.save(model, options.out)
    write_report(options.out.stem, model, evaluation)  # first, since `| head` may end us at a print
    print(f"{title} accuracy: {evaluation.accuracy:.2%} of {len(evaluation.data):,} images")
    print(f"Saved {options.out}")


def chosen_recipe(options: Namespace) -> "Recipe":
    from digitpad.training.recipes import FINE_TUNING, NETWORK_SETTINGS, RECIPES, Recipe, adjusted

    changes = {
        field.name: value
        for field in fields(Recipe)
        if (value := getattr(options, field.name, None)) is not None
    }
    if options.dense_only:
        changes["convolutions"] = ()
    if options.start and (options.recipe or changes.keys() & NETWORK_SETTINGS):
        raise DigitpadError(
            "--from keeps its network: drop --recipe, --hidden, --activation and --dense-only"
        )
    return adjusted(FINE_TUNING if options.start else RECIPES[options.recipe or "quick"], **changes)

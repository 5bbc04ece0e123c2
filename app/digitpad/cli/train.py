from argparse import Namespace
from dataclasses import fields

from digitpad.cli.evaluate import report_writer
from digitpad.cli.watch import watch
from digitpad.data import mnist
from digitpad.data.sources import load_data
from digitpad.errors import DigitpadError
from digitpad.models import weights
from digitpad.system.assets import weights_path
from digitpad.system.outputs import check_outputs, files_under
from digitpad.training.recipes import FINE_TUNING, NETWORK_SETTINGS, RECIPES, Recipe, adjusted
from digitpad.training.scores import evaluate
from digitpad.training.train import train


def run(options: Namespace) -> None:
    recipe = chosen_recipe(options)
    write_report = report_writer(options.report)
    start = weights_path(options.start) if options.start else None
    uses_mnist = options.mnist or not options.data or recipe.name == "best"
    place = mnist.locate(options.mnist) if uses_mnist else None
    check_outputs([options.out, options.report], files_under([*options.data, place, start]))
    earlier = weights.load(start, "digit") if start else None
    test = mnist.load(place, "test") if place else None
    events = train(
        recipe,
        mnist.load(place, "train") if place else None,
        [load_data(path) for path in options.data],
        options.seed,
        earlier,
        exact_epochs=options.epochs is not None,
        curve_points=12 if options.report else 1,
    )
    model, evaluation = watch(events)
    title = "Validation" if "validation" in model.scores else "Training"
    if test:
        evaluation, title = evaluate(model, test), "MNIST test"
        model.scores["mnist_test"] = evaluation.accuracy
    weights.save(model, options.out)
    print(f"{title} accuracy: {evaluation.accuracy:.2%} of {len(evaluation.data):,} images")
    print(f"Saved {options.out}")
    write_report(options.out.stem, model, evaluation)


def chosen_recipe(options: Namespace) -> Recipe:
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

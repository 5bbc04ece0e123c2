from argparse import Namespace
from dataclasses import fields, replace

from digitpad.cli.evaluate import report_writer
from digitpad.data import mnist
from digitpad.data.sources import load_data
from digitpad.errors import DigitpadError
from digitpad.models import weights
from digitpad.system.assets import weights_path
from digitpad.system.outputs import check_outputs, files_under
from digitpad.training.recipes import FINE_TUNING, RECIPES, USUAL_RATES, Recipe
from digitpad.training.scores import evaluate
from digitpad.training.train import train

MUON_BATCH = RECIPES["quick"].batch_size  # the size that Muon's rates were tuned for


def run(options: Namespace) -> None:
    recipe = chosen_recipe(options)
    write_report = report_writer(options.report)
    start = weights_path(options.start) if options.start else None
    uses_mnist = options.mnist or not options.data or recipe.name == "best"
    place = mnist.locate(options.mnist) if uses_mnist else None
    check_outputs([options.out, options.report], files_under([*options.data, place, start]))
    earlier = weights.load(start) if start else None
    test = mnist.load(place, "test") if place else None
    model, evaluation = train(
        recipe,
        mnist.load(place, "train") if place else None,
        [load_data(path) for path in options.data],
        options.seed,
        earlier,
        exact_epochs=options.epochs is not None,
        curve_points=12 if options.report else 1,
    )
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
    recipe = RECIPES[options.recipe or "quick"]
    if options.start:
        if options.recipe or changes.keys() & {"hidden", "activation", "convolutions"}:
            raise DigitpadError(
                "--from keeps its network: drop --recipe, --hidden, --activation and --dense-only"
            )
        recipe = FINE_TUNING
    if options.optimiser not in (None, recipe.optimiser):
        # Each optimiser has its own scale of rate, and the recipe's was for another.
        changes.setdefault("rate", USUAL_RATES[options.optimiser] * (0.1 if options.start else 1))
        changes["pixel_scale"] = 1
    if (
        (options.optimiser or recipe.optimiser) == "muon"
        and options.batch_size
        and not options.rate
    ):
        # Muon takes a full step however noisy the gradient, so a small batch needs a lower rate.
        share = min(1, options.batch_size / MUON_BATCH)
        changes["rate"] = changes.get("rate", recipe.rate) * share**0.5
    if options.early_stopping:
        changes.setdefault("epochs", max(recipe.epochs, 30))
    if changes:
        changes["description"] = f"The {recipe.name} recipe, with changes"
    return replace(recipe, **changes)

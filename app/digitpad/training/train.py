"""From a recipe and data to a calibrated model."""

import math
from collections.abc import Sequence
from dataclasses import asdict, replace

import numpy as np

from digitpad.cli.progress import say
from digitpad.data.dataset import Dataset, join
from digitpad.errors import DigitpadError
from digitpad.models.weights import NOT_A_DIGIT, Calibration, Model
from digitpad.nn.layers import Dense, Dropout, Rng
from digitpad.nn.network import Network
from digitpad.training.loop import fit
from digitpad.training.recipes import Recipe
from digitpad.training.scores import Evaluation, calibrate, evaluate

FEWEST_STEPS = 200
ENOUGH_TO_CALIBRATE = 500


def train(
    recipe: Recipe,
    mnist: Dataset | None,
    data: Sequence[Dataset] = (),
    seed: int = 0,
    start: Model | None = None,
    exact_epochs: bool = False,
    curve_points: int = 1,
) -> tuple[Model, Evaluation]:
    """The model, and how it did on the validation split (or on training data too small to split).

    A small data set gets more epochs than the recipe says, unless `exact_epochs` is set.
    """
    rng = np.random.default_rng(seed)
    training, validation = gather(recipe, mnist, data, rng)
    if not exact_epochs:
        per_epoch = math.ceil(len(training) / recipe.batch_size)
        recipe = replace(recipe, epochs=max(recipe.epochs, math.ceil(FEWEST_STEPS / per_epoch)))
    classes = 11 if NOT_A_DIGIT in training.labels or NOT_A_DIGIT in validation.labels else 10
    network = reopen(start, classes, recipe.dropout) if start else recipe.build(classes, rng)
    say(f"Network: {network.describe()}")
    history = fit(network, recipe, training, validation, rng, curve_points)

    calibration = start.calibration if start else Calibration()
    if len(validation) >= ENOUGH_TO_CALIBRATE:
        calibration = calibrate(network, validation)
    details = {"seed": seed, "sources": training.name, "training_images": len(training)}
    model = Model(network, calibration, asdict(recipe) | details, history=history)
    evaluation = evaluate(model, validation if len(validation) else training)
    model.scores["validation" if len(validation) else "training"] = evaluation.accuracy
    return model, evaluation


def gather(
    recipe: Recipe, mnist: Dataset | None, data: Sequence[Dataset], rng: Rng
) -> tuple[Dataset, Dataset]:
    """The training and validation sets. No picture is in both, nor one made from the other's."""
    sources = [*([mnist] if mnist else []), *(source.shuffled() for source in data)]
    total = sum(map(len, sources))
    trainings, validations = [], []
    for source in sources:
        say(f"Source: {source.name}, {len(source):,} images")
        training, validation = source.split()
        if recipe.limit:
            training = training[: math.ceil(recipe.limit * len(source) / total)]
        trainings.append(training)
        validations.append(validation)
    training = join(trainings * recipe.repeats)[: recipe.limit]
    validation = join(validations).without(training)
    if not training.pictures.any():
        raise DigitpadError("every training image is blank")
    if recipe.generated:
        from digitpad.data.generate import generate  # brings in OpenCV

        count = min(recipe.generated, len(training))
        say(f"Source: generated styles and non-digits, {count:,} images")
        training = join([training, generate(training, count, rng)])
        # Made-up digits would say nothing about real ones, but made-up non-digits are all there is.
        made_up = generate(validation, len(validation) // 4, rng)
        validation = join([validation, made_up[made_up.labels == NOT_A_DIGIT]])
        if recipe.limit:
            training = training.shuffled()[: recipe.limit]
    say(f"Training on {len(training):,} images, validating on {len(validation):,}")
    return training, validation


def reopen(model: Model, classes: int, dropout: float) -> Network:
    """A trained network, ready for more. Its batch norms are merged away: a few new pictures
    would give them poor statistics."""
    *layers, last = model.network.for_inference().layers
    if not isinstance(last, Dense):
        raise DigitpadError("only a network that ends in a dense layer can be fine-tuned")
    new = max(0, classes - len(last.bias))
    last = Dense(np.pad(last.weights, [(0, new), (0, 0)]), np.pad(last.bias, (0, new)))
    return Network([*layers, Dropout(dropout), last] if dropout else [*layers, last])

"""A trained digit model, trained further on a user's pictures without forgetting the rest."""

import math
from collections.abc import Generator, Sequence
from copy import deepcopy
from dataclasses import asdict, replace

import numpy as np

from digitpad.data.dataset import Dataset, join
from digitpad.data.mnist import score_name
from digitpad.digits.forward import as_batch
from digitpad.errors import DigitpadError
from digitpad.models.model import DIGIT, NOT_A_DIGIT, Model
from digitpad.nn.layers import Dense, Dropout, Rng
from digitpad.nn.network import Network
from digitpad.training.events import Compared, Event, Finished, Notice, TrainingFailed
from digitpad.training.plan import epochs_for
from digitpad.training.recipes import Recipe
from digitpad.training.replay import ReplayCourse, made_up
from digitpad.training.scores import calibrate, evaluate
from digitpad.training.train import ENOUGH_TO_CALIBRATE, classes_in, gather, run_epochs

# Of fewer, a part held back would be too small to tell anything, and might be the only example of
# what the user wants to teach.
FEWEST_TO_SPLIT = 250
# A few images get extra epochs, and more again for each one that the model reads wrongly.
FEWEST_STEPS, STEPS_PER_MISTAKE, ENOUGH_STEPS = 100, 10, 300
NEW_LEAD = 2  # in logits, of a new class on its own examples: about 90% sure
RIDGE = 0.01  # of the mean squared input
MOST_TO_FIT = 2000  # pictures
UNSEEN = 1500  # made-up pictures by which to judge what was kept
MOST_FORGOTTEN = 0.2  # of those. Teaching a letter as a digit rightly costs a few hundredths.


def tune(
    start: Model,
    recipe: Recipe,
    data: Sequence[Dataset],
    test: Dataset | None = None,
    seed: int = 0,
    exact_epochs: bool = False,
    curve_points: int = 1,
) -> Generator[Event]:
    """A whole run, whose last event is `Finished`. `test` is only scored, before and after."""
    rng = np.random.default_rng(seed)
    for source in data:
        yield Notice(f"Source: {source.name}, {len(source):,} images")
    training, validation = gather(recipe, None, data, sum(map(len, data)) >= FEWEST_TO_SPLIT)
    yield Notice(f"Tuning on {len(training):,} images, with made-up ones to keep what it knew")

    # A few pictures fill a batch by appearing several times, each warped in its own way.
    shown = join([training] * max(1, recipe.batch_size // len(training)))
    sample = training[:MOST_TO_FIT]
    mistakes = np.count_nonzero(evaluate(start, sample).answers != sample.labels)
    steps = min(FEWEST_STEPS + STEPS_PER_MISTAKE * int(mistakes), ENOUGH_STEPS)
    recipe = replace(
        recipe,
        epochs=recipe.epochs if exact_epochs else epochs_for(recipe, len(shown), steps),
        smoothing=start.recipe.get("smoothing", 0),  # or it would grow more or less sure of itself
    )
    network = reopen(start, training, recipe.dropout, rng)
    classes = network.shapes(DIGIT.example_shape)[-1][0]
    validation = validation[validation.labels < classes]  # a lone non-digit may be held back
    course = ReplayCourse(start.network, network, recipe, shown, validation, rng, curve_points)
    history = yield from run_epochs(network, course)

    calibration = start.calibration
    # Without non-digits to calibrate on, a model that knows them would learn to accept them.
    if len(validation) >= ENOUGH_TO_CALIBRATE and classes_in(validation) == classes:
        calibration = calibrate(network, validation)
    details = {"seed": seed, "sources": training.name, "training_images": len(training)}
    model = Model(network, calibration, asdict(recipe) | details, history=history)

    unseen = made_up(UNSEEN, rng)
    unseen = unseen[unseen.labels < start.network.shapes(DIGIT.example_shape)[-1][0]]
    kept = compare(start, model, replace(unseen, name="Made-up pictures, not trained on"))
    if kept.after < kept.before - MOST_FORGOTTEN:
        raise TrainingFailed(
            f"tuning made the model forget ({kept.before:.0%} right before, {kept.after:.0%} "
            f"after): check the labels, or try a learning rate below {recipe.rate:g}",
            "rate",
        )
    part, own = ("validation", validation) if len(validation) else ("training", training)
    title = "Your images, held back" if len(validation) else "Your images, all trained on"
    yield (learnt := compare(start, model, replace(own, name=title)))
    model.scores[part] = learnt.after
    yield kept
    evaluation = evaluate(model, test or replace(own, name=f"the {part} split of {own.name}"))
    if test:
        yield Compared(test.name, len(test), evaluate(start, test).accuracy, evaluation.accuracy)
        model.scores[score_name(test)] = evaluation.accuracy
    yield Finished(model, evaluation)


def compare(before: Model, after: Model, data: Dataset) -> Compared:
    return Compared(
        data.name, len(data), evaluate(before, data).accuracy, evaluate(after, data).accuracy
    )


def reopen(model: Model, training: Dataset, dropout: float, rng: Rng) -> Network:
    """A copy of a trained network, ready for more. Its batch norms are merged away: a few new
    pictures would give them poor statistics."""
    *layers, last = deepcopy(model.network).for_inference().layers
    if not isinstance(last, Dense):
        raise DigitpadError("only a network that ends in a dense layer can be fine-tuned")
    if NOT_A_DIGIT in training.labels and len(last.bias) == NOT_A_DIGIT:
        last = with_no_digit_class(Network(layers), last, training, rng)
    return Network([*layers, Dropout(dropout), last] if dropout else [*layers, last])


def with_no_digit_class(earlier: Network, last: Dense, training: Dataset, rng: Rng) -> Dense:
    """`last` with an eleventh neuron. Tuning's steps are too small to grow one from nothing, so it
    is fitted by ridge regression: to lead on the non-digits, and to be average on digits."""
    made = made_up(MOST_TO_FIT, rng)
    non_digits = training[training.labels == NOT_A_DIGIT][:MOST_TO_FIT]
    digits = join([one[one.labels != NOT_A_DIGIT][:MOST_TO_FIT] for one in (training, made)])
    # However few they are, the non-digits weigh a tenth as much as the digits, at least.
    data = join([digits, *[non_digits] * math.ceil(len(digits) / 10 / len(non_digits))])
    inputs = earlier.output(as_batch(data.pictures)).reshape(-1, len(data))
    logits = last.forward(inputs).output
    wanted = np.where(data.labels == NOT_A_DIGIT, logits.max(0) + NEW_LEAD, logits.mean(0))
    inputs = np.vstack([inputs, np.ones(len(data))])
    gram = inputs @ inputs.T
    gram += RIDGE * gram.diagonal().mean() * np.eye(len(gram))
    neuron = np.linalg.solve(gram, inputs @ wanted).astype(np.float32)
    return Dense(np.vstack([last.weights, neuron[:-1]]), np.append(last.bias, neuron[-1]))

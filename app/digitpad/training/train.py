"""From a recipe and labelled digits to a calibrated model."""

import math
from collections import deque
from collections.abc import Generator, Sequence
from contextlib import closing
from copy import deepcopy
from dataclasses import asdict, replace

import numpy as np

from digitpad.data.dataset import Dataset, join
from digitpad.errors import DigitpadError
from digitpad.models.cards import describe
from digitpad.models.model import DIGIT, NOT_A_DIGIT, Calibration, Model
from digitpad.models.weights import check_network
from digitpad.nn.layers import Layer, Rng
from digitpad.nn.network import Network
from digitpad.training.diagnose import check_learnt
from digitpad.training.digit_course import DigitCourse
from digitpad.training.events import (
    EpochEnded,
    Event,
    Figures,
    Finished,
    Notice,
    Snapshot,
    Stepped,
    Tally,
    Validated,
)
from digitpad.training.loop import Descent, descend
from digitpad.training.plan import epochs_for
from digitpad.training.recipes import Recipe
from digitpad.training.scores import calibrate, evaluate

ENOUGH_TO_CALIBRATE = 500
CLOSING_SLOWER = 20  # times: a larger step would undo what the warps taught


def train(
    recipe: Recipe,
    mnist: Dataset | None,
    data: Sequence[Dataset] = (),
    seed: int = 0,
    own: Network | None = None,
    exact_epochs: bool = False,
    curve_points: int = 1,
    snapshots: bool = False,
) -> Generator[Event]:
    """A whole run, whose last event is `Finished`. Close the generator to cancel it.

    It trains a copy of `own`, if that is given, in place of the recipe's network.
    A small data set gets more epochs than the recipe says, unless `exact_epochs` is set. The
    curves get `curve_points` at least, and with `snapshots` about that many bring a `Snapshot`.
    """
    rng = np.random.default_rng(seed)
    for source in [*([mnist] if mnist else []), *data]:
        yield Notice(f"Source: {source.name}, {len(source):,} images")
    training, validation = gather(recipe, mnist, data)
    if recipe.generated:
        count = min(recipe.generated, len(training))
        yield Notice(f"Source: generated styles and non-digits, {count:,} images")
        training, validation = with_generated(training, validation, count, recipe.limit, rng)
    yield Notice(f"Training on {len(training):,} images, validating on {len(validation):,}")
    if missing := training.missing_digits:
        yield Notice(f"Warning: no examples of {missing}, which the model will not learn")

    if not exact_epochs:
        recipe = replace(recipe, epochs=epochs_for(recipe, len(training)))
    classes = classes_in(training, validation)
    network = checked_copy(own, classes) if own else recipe.build(classes, rng)
    yield Notice(f"Network: {describe(network, DIGIT)}")

    before = deepcopy(network)
    course = DigitCourse(network, recipe, training, validation, rng, curve_points)
    history = yield from run_epochs(network, course, curve_points if snapshots else 0)
    check_learnt(before, network, course, history[-1])
    if recipe.closing:
        yield Notice(f"Closing on {min(recipe.closing, len(training)):,} unwarped images")
        settle(network, course, seed + 1)

    calibration = Calibration()
    if len(validation) >= ENOUGH_TO_CALIBRATE:
        calibration = calibrate(network, validation)
    details = {"seed": seed, "sources": training.name, "training_images": len(training)}
    model = Model(network, calibration, asdict(recipe) | details, history=history)
    part, scored = ("validation", validation) if len(validation) else ("training", training)
    evaluation = evaluate(model, replace(scored, name=f"the {part} split of {scored.name}"))
    model.scores[part] = evaluation.accuracy
    yield Finished(model, evaluation)


def settle(network: Network, course: DigitCourse, seed: int) -> None:
    """Warps teach much, but the pictures that the network will meet are not warped."""
    recipe, training = course.recipe, course.training
    gentle = replace(
        recipe, augment=False, epochs=1, rate=recipe.rate / CLOSING_SLOWER, schedule="cosine"
    )
    sample = training[np.random.default_rng(seed).permutation(len(training))[: recipe.closing]]
    last = DigitCourse(network, gentle, sample, course.validation, np.random.default_rng(seed))
    deque(run_epochs(network, last), maxlen=0)


def classes_in(*sets: Dataset) -> int:
    return NOT_A_DIGIT + any(NOT_A_DIGIT in one.labels for one in sets)


def checked_copy(network: Network, classes: int) -> Network:
    wanted = f"the network must turn pictures, (1, 28, 28, batch), into ({classes}, batch) scores"
    if not all(isinstance(layer, Layer) for layer in network.layers):
        raise DigitpadError("each layer must be an instance of a `Layer`, such as `ReLU()`")
    try:
        check_network(network, DIGIT)
    except ValueError as error:
        raise DigitpadError(f"{wanted}: {str(error).splitlines()[0]}") from error
    if network.shapes(DIGIT.example_shape)[-1][0] < classes:
        raise DigitpadError(f"{wanted}, since some are labelled as no digit")
    return deepcopy(network)


def run_epochs(
    network: Network, course: DigitCourse, snapshots: int = 0
) -> Generator[Event, None, list[Figures]]:
    """The loop's events, with the end of each epoch and early stopping. Returns the curves."""
    recipe, per_epoch = course.recipe, course.steps_per_epoch
    descent = Descent(recipe.optimiser, recipe.rate, recipe.schedule, recipe.l2)
    history: list[Figures] = []
    best: tuple[Figures, Network] | None = None
    taken = 0  # the step of the last snapshot
    if snapshots:
        yield Snapshot(0, 0, Model(deepcopy(network)))
    with closing(descend(network, course, descent)) as events:
        for event in events:
            if isinstance(event, Stepped):
                if (event.step - 1) % per_epoch == 0:
                    this_epoch = Tally()
                this_epoch.add(event)
            if not isinstance(event, Validated):
                yield event
                continue
            point, history = event.figures, event.history
            point["epoch"] = event.step / per_epoch
            yield event
            is_due = event.step * snapshots // course.steps > taken * snapshots // course.steps
            if is_due:
                taken = event.step
                yield Snapshot(taken, point["epoch"], Model(deepcopy(network)))
            if event.step % per_epoch:
                continue
            yield EpochEnded(event.step // per_epoch, recipe.epochs, point | this_epoch.figures())
            if recipe.early_stopping and len(course.validation):
                if not best or point["validation_accuracy"] > best[0]["validation_accuracy"]:
                    best = point, deepcopy(network)
                elif point["epoch"] - best[0]["epoch"] >= recipe.early_stopping:
                    break
    if best:
        network.layers = best[1].layers
        yield Notice(f"Early stopping: keeping the weights of epoch {best[0]['epoch']:g}")
    return history


def gather(
    recipe: Recipe, mnist: Dataset | None, data: Sequence[Dataset], split: bool = True
) -> tuple[Dataset, Dataset]:
    """The training and validation sets. No picture is in both."""
    sources = [*([mnist] if mnist else []), *(source.shuffled() for source in data)]
    total = sum(map(len, sources))
    trainings, validations = [], []
    for source in sources:
        training, validation = source.hold_back() if split else (source, source[:0])
        if recipe.limit:
            training = training[: math.ceil(recipe.limit * len(source) / total)]
        trainings.append(training)
        validations.append(validation)
    training = join(trainings * recipe.repeats)[: recipe.limit]
    if not training.pictures.any():
        raise DigitpadError("every training image is blank")
    return training, join(validations).without(training)


def with_generated(
    training: Dataset, validation: Dataset, count: int, limit: int | None, rng: Rng
) -> tuple[Dataset, Dataset]:
    """Both sets with made-up pictures added, each made from that set's own pictures."""
    from digitpad.data.generate import generate  # brings in OpenCV

    training = join([training, generate(training, count, rng)])
    # Validation takes only the made-up non-digits: it has real digits, but no real non-digits.
    made_up = generate(validation, len(validation) // 4, rng)
    validation = join([validation, made_up[made_up.labels == NOT_A_DIGIT]])
    return training.shuffled()[:limit] if limit else training, validation

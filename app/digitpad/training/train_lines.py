"""From a recipe and data to a calibrated line model."""

import math
from collections.abc import Generator, Sequence
from contextlib import closing
from copy import deepcopy
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from random import Random

import numpy as np

from digitpad.data.dataset import Dataset
from digitpad.data.labelled import Labelled
from digitpad.data.lines.glyphs import gather_glyphs
from digitpad.errors import DigitpadError
from digitpad.models.cards import describe
from digitpad.models.line_output import LINE
from digitpad.models.model import Calibration, Model
from digitpad.reading.reader import Reader
from digitpad.training.checkpoint import Checkpoint
from digitpad.training.events import (
    EpochEnded,
    Event,
    Finished,
    Notice,
    TrainingFailed,
    Validated,
)
from digitpad.training.line_course import LineCourse
from digitpad.training.line_recipes import LineRecipe, build_line_network
from digitpad.training.line_scores import (
    LEAST_OK,
    SHARPENING,
    SMALL_WRITING_POWER,
    evaluate_lines,
    fit_least_ok,
    fit_temperature,
)
from digitpad.training.loop import Descent, descend
from digitpad.training.real_lines import RealLines

HELD_OUT = 0.15  # of the real pictures
FEWEST_PICTURES = 10
ENOUGH_TO_CALIBRATE = 30  # held-out pictures; with fewer, the temperature stays as it was
LEAST_ACCURACY = 0.15  # on generated lines, of which answering "blank" to all gets some right


@dataclass(frozen=True)
class Materials:
    """What generated lines are written with, besides our own styles."""

    digits: Sequence[Dataset] = ()
    fonts: Path | None = None


def train_lines(
    recipe: LineRecipe, materials: Materials, seed: int, checkpoint: Path | None = None
) -> Generator[Event]:
    """A new line reader, from generated lines alone."""
    course = yield from prepare(recipe, materials, seed)
    network = build_line_network(np.random.default_rng(seed))
    model = Model(network, recipe=details(recipe, materials, seed), task=LINE)
    resume = Checkpoint(checkpoint, identity=str(model.recipe)) if checkpoint else None
    yield from run_course(model, course, recipe, resume)
    temperature = SHARPENING * fit_temperature(network, course.validation_batches())
    model.calibration = Calibration(temperature, LEAST_OK, small_writing=SMALL_WRITING_POWER)
    model.scores["validation"] = model.history[-1]["validation_accuracy"]
    yield Finished(
        model, f"Validation accuracy: {model.scores['validation']:.2%} of generated lines"
    )


def tune_lines(
    start: Model,
    pictures: Sequence[Labelled],
    recipe: LineRecipe,
    materials: Materials,
    seed: int,
    exact_rate: bool = False,
) -> Generator[Event]:
    """`start`, trained further on a user's pictures. Generated lines keep what it knew.

    Few pictures get a higher rate than the recipe's, unless `exact_rate` is set.
    """
    if len(pictures) < FEWEST_PICTURES:
        raise DigitpadError(f"tuning needs {FEWEST_PICTURES} pictures or more, not {len(pictures)}")
    shuffled = Random(0).sample(pictures, len(pictures))
    held_out, kept = (shuffled[: (count := math.ceil(HELD_OUT * len(pictures)))], shuffled[count:])
    reader = Reader(start, "start")
    yield Notice(f"Source: {len(pictures):,} labelled pictures, of which {count:,} are held out")
    before = evaluate_lines(reader, held_out)
    if not (real := RealLines(kept, reader)):
        raise DigitpadError("tuning needs pictures of one line each")
    if len(real) < len(kept):
        yield Notice(f"Passed over {len(kept) - len(real):,} pictures that are not one short line")

    recipe = recipe.for_pictures(len(real), exact_rate)
    course = yield from prepare(recipe, materials, seed)
    course.real_lines = real.sample
    # Batch norms are merged away: real and generated shards would give them different statistics.
    network = deepcopy(start.network.for_inference())
    model = Model(
        network, recipe=details(recipe, materials, seed) | {"pictures": len(real)}, task=LINE
    )
    yield from run_course(model, course, recipe, None)

    checks = RealLines(held_out, reader)
    enough = len(checks) >= ENOUGH_TO_CALIBRATE
    temperature = (
        fit_temperature(network, checks.batches()) if enough else start.calibration.temperature
    )
    model.calibration = Calibration(temperature, LEAST_OK)
    least_ok = fit_least_ok(evaluate_lines(Reader(model, "tuned"), held_out))
    model.calibration = replace(model.calibration, ok=max(least_ok, start.calibration.ok))
    after = evaluate_lines(Reader(model, "tuned"), held_out)
    model.scores["held_out"] = after.summary()["accuracy"]
    yield Finished(model, f"Before: {before}\nAfter: {after}")


def prepare(
    recipe: LineRecipe, materials: Materials, seed: int
) -> Generator[Event, None, LineCourse]:
    for source in materials.digits:
        yield Notice(f"Source: {source.name}, {len(source):,} images")
    yield Notice(f"Source: about {recipe.generated_lines:,} generated lines")
    rng = np.random.default_rng(seed)
    parts = [source.shuffled().hold_back() for source in materials.digits]
    training, held_back = (
        gather_glyphs([part[i] for part in parts], materials.fonts, rng) for i in (0, 1)
    )
    return LineCourse(recipe.steps, recipe.epoch_steps, recipe.shards, seed, training, held_back)


def run_course(
    model: Model, course: LineCourse, recipe: LineRecipe, checkpoint: Checkpoint | None
) -> Generator[Event]:
    yield Notice(f"Network: {describe(model.network, LINE)}")
    descent = Descent(recipe.optimiser, recipe.rate, recipe.schedule, recipe.l2)
    with closing(course), closing(descend(model.network, course, descent, checkpoint)) as events:
        for event in events:
            yield event
            if isinstance(event, Validated):
                model.history = event.history
                epoch, epochs = (
                    math.ceil(steps / recipe.epoch_steps) for steps in (event.step, recipe.steps)
                )
                yield EpochEnded(epoch, epochs, event.figures)
    if model.history[-1]["validation_accuracy"] < LEAST_ACCURACY:
        raise TrainingFailed(
            "the network learnt to read nothing: train for longer, or at another rate"
        )


def details(recipe: LineRecipe, materials: Materials, seed: int) -> dict[str, object]:
    sources = [f"{source.name} ({len(source):,})" for source in materials.digits]
    return asdict(recipe) | {
        "seed": seed,
        "sources": ", ".join(sources),
        "fonts": bool(materials.fonts),
    }

"""Models from other people's arrays, and for other people's runtimes."""

import math
import os
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from digitpad.data.dataset import Dataset
from digitpad.digits.classify import Classifier
from digitpad.digits.forward import logits_of
from digitpad.errors import DigitpadError
from digitpad.models.dense_arrays import Layout, dense_layers, numbers
from digitpad.models.export import export_onnx
from digitpad.models.model import NOT_A_DIGIT, Model
from digitpad.nn.layers import ACTIVATIONS, Dense, Layer
from digitpad.nn.losses import softmax
from digitpad.nn.network import Network
from digitpad.reading.reader import Reader
from digitpad.system.checks import OneOf
from digitpad.system.output_kinds import ONNX
from digitpad.system.outputs import check_outputs
from digitpad.training.replay import made_up

type PixelRange = tuple[float, float]

USUAL_RANGES: list[PixelRange] = [(0, 1), (0, 255), (-1, 1)]
TRIAL_PICTURES = 800  # about half are digits
# Of those digits, a network trained on MNIST reads about three quarters, and a random one a tenth.
CLEARLY_TRAINED = 0.35
CLEARLY_BETTER = 0.04  # a sigmoid network that is run with ReLU loses only a little more than this
TIMID = 0.2  # mean confidence of a network whose inputs are far smaller than in its training


def from_arrays(
    layers: Any,
    activation: str | Sequence[str] | None = None,
    *,
    pixel_range: PixelRange | None = None,
    layout: Layout | None = None,
    name: str = "mine",
) -> Classifier:
    """A classifier from a dense network's `[(w1, b1), (w2, b2), ...]`, either way round.

    `activation` is relu (the default), sigmoid or tanh, or a list with one for each hidden layer.
    `pixel_range` is the values of paper and of full ink in its training: (0, 1) by default.
    `layout`, "W @ x" or "x @ W", is needed only for a square layer that nothing else settles.
    """
    dense = dense_layers(layers, layout)
    network = assembled(dense, activation or "relu", pixel_range or (0, 1))
    if activation is None or pixel_range is None:
        check_defaults(dense, activation, pixel_range)
    about = {"name": "from-arrays", "description": "A dense network that was trained elsewhere"}
    return Classifier(Model(network, recipe=about), name)


def assembled(
    dense: list[Dense], activation: str | Sequence[str], pixel_range: PixelRange
) -> Network:
    first, *others = dense
    names = [activation] * len(others) if isinstance(activation, str) else activation
    if not isinstance(names, Sequence) or len(names) != len(others):
        raise DigitpadError(f"name one activation, or one for each of {len(others)} hidden layers")
    ends = numbers(pixel_range).ravel().tolist()
    if len(ends) != 2 or math.isclose(*ends):
        raise DigitpadError("pixel_range is the values of paper and of full ink, such as (0, 255)")
    paper, ink = ends
    # W (paper + (ink - paper) x) + b is another dense layer of x, which runs from 0 to 1.
    layers: list[Layer] = [
        Dense(first.weights * (ink - paper), first.bias + paper * first.weights.sum(axis=1))
    ]
    for name, following in zip(names, others, strict=True):
        layers += [ACTIVATIONS[OneOf(tuple(ACTIVATIONS))(str(name).lower())](), following]
    return Network(layers)


def check_defaults(
    dense: list[Dense], activation: str | Sequence[str] | None, pixel_range: PixelRange | None
) -> None:
    """Arrays do not say how they were used, so try each usual way, and refuse a wrong default."""
    trials = [
        (trial_score(assembled(dense, name, ends)), name, ends)
        for ends in ([pixel_range] if pixel_range else USUAL_RANGES)
        for name in ([activation] if activation else ACTIVATIONS)
    ]
    as_given, best = trials[0][0], max(score for score, *_ in trials)
    if best >= max(CLEARLY_TRAINED, as_given + CLEARLY_BETTER):
        _, name, ends = next(trial for trial in trials if trial[0] > best - CLEARLY_BETTER / 2)
        raise DigitpadError(
            f"these weights read trial digits better with activation={name!r}, pixel_range={ends} "
            "than with the defaults: pass the activation and pixel_range of their training"
        )


def trial_score(network: Network) -> float:
    digits = trial_digits()
    chances = softmax(logits_of(network, digits.pictures))
    is_timid = chances.max(axis=0).mean() < TIMID
    return 0 if is_timid else float(np.mean(chances.argmax(axis=0) == digits.labels))


@cache
def trial_digits() -> Dataset:
    pictures = made_up(TRIAL_PICTURES, np.random.default_rng(0))
    return pictures[pictures.labels != NOT_A_DIGIT]


def export(model: Classifier | Reader, path: str | os.PathLike[str]) -> None:
    """Write the model as ONNX. It needs the `onnx` package."""
    if not isinstance(model, Classifier | Reader):
        raise DigitpadError("export takes a model, as `digitpad.load` gives one")
    check_outputs([(Path(path), ONNX)])
    export_onnx(model.model, Path(path))

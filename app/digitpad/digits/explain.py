"""Looking inside: what each layer made of a picture, and which ink speaks for which digit."""

from dataclasses import dataclass
from typing import Any, Literal

import cv2
import numpy as np

from digitpad.digits.classify import Classifier, Prediction, load, prepare
from digitpad.digits.forward import as_batch
from digitpad.errors import DigitpadError
from digitpad.models.model import NOT_A_DIGIT, SIDE
from digitpad.nn.convolution import Convolution
from digitpad.nn.layers import Array, Dense
from digitpad.nn.losses import softmax
from digitpad.nn.network import Network, input_gradient
from digitpad.vision.decode import Source

FADES = 12  # pictures on the way from blank paper to full ink
REACH = 1.5  # pixels over which credit is shared: about the width of a stroke


@dataclass
class LayerView:
    name: str
    """Such as `convolution 2`."""
    kind: Literal["convolution", "dense", "output"]
    """The values of `output` are the chance of each digit, then of none if the network knows it."""
    shape: list[int]
    """Channels, height and width for a convolution; else the number of units."""
    values: list[Any]
    """What the layer passes on, as nested lists of that shape."""


@dataclass
class RunnerUp:
    digit: int
    """0 to 9."""
    evidence: list[list[float]]
    """28 rows, -1 to 1. Positive speaks for this digit, negative against it."""


@dataclass(repr=False)  # its maps would fill screens, so it prints as a prediction does
class Explanation(Prediction):
    input: list[list[float]]
    """The picture that the network saw: 28 rows, 0 to 1, light ink."""
    evidence: list[list[float]]
    """28 rows, -1 to 1. Positive speaks for `evidence_digit`, negative against it."""
    evidence_digit: int | None
    """The digit that was asked for, else the likeliest."""
    runner_up: RunnerUp | None
    """The likeliest other digit."""
    layers: list[LayerView]
    """Each layer of weights, in order. Empty for a blank picture."""


def explain(
    source: Source,
    classifier: Classifier | None = None,
    digit: int | None = None,
    normalize: bool = True,
    hand: str | None = None,
) -> Explanation:
    """The prediction, with the evidence for `digit` (by default the likeliest) and its rival."""
    if digit is not None and digit not in range(10):
        raise DigitpadError("digit must be from 0 to 9")
    classifier = classifier or load()
    prepared = prepare(source, normalize)
    untaught = classifier.predict([prepared])[0]
    prediction = classifier.hand_of(hand).correct(prepared, untaught)
    if prepared is None or prediction.probabilities is None:
        blank = np.zeros((SIDE, SIDE))
        return Explanation(
            **vars(prediction),
            input=rows(blank),
            evidence=rows(blank),
            evidence_digit=None,
            runner_up=None,
            layers=[],
        )
    x = as_batch(prepared.picture[None])
    ranking = np.argsort(np.negative(prediction.probabilities), kind="stable").tolist()
    chosen = ranking[0] if digit is None else digit
    rival = next(other for other in ranking if other != chosen)
    for_chosen, for_rival = evidence(classifier.network, x, [chosen, rival])
    chances = untaught.probabilities or []  # the layers are the network's own, whatever was taught
    if (none := untaught.not_a_digit) is not None:
        chances = [*(share * (1 - none) for share in chances), none]
    output = LayerView("output", "output", [len(chances)], chances)
    return Explanation(
        **vars(prediction),
        input=rows(x[0, :, :, 0]),
        evidence=rows(for_chosen),
        evidence_digit=chosen,
        runner_up=RunnerUp(rival, rows(for_rival)),
        layers=[*hidden_layers(classifier.network, x), output],
    )


def evidence(network: Network, x: Array, digits: list[int]) -> list[Array]:
    """Integrated gradients: fade the ink in, and credit each pixel with the change that it makes
    to a digit's lead over the other digits."""
    steps = network.forward(x * np.linspace(1 / FADES, 1, FADES, dtype=np.float32))
    maps = []
    for digit in digits:
        others = steps[-1].output.copy()
        others[digit] = others[NOT_A_DIGIT:] = -np.inf
        d_lead = -softmax(others)
        d_lead[digit] = 1
        credit = (input_gradient(steps, d_lead) * x).sum(axis=(0, 3))
        credit = shared_along_strokes(credit, x[0, :, :, 0])
        maps.append(credit / (abs(credit).max() or 1))
    return maps


def shared_along_strokes(credit: Array, ink: Array) -> Array:
    """Give each pixel the mean credit of the ink round it, and faint pixels less. A network can do
    without any one pixel, so what counts is a piece of stroke."""
    near_credit, near_ink = (cv2.GaussianBlur(plane, (0, 0), REACH) for plane in (credit, ink))
    shared: Array = np.sqrt(ink) * near_credit / np.maximum(near_ink, 1e-6)
    return shared


def hidden_layers(network: Network, x: Array) -> list[LayerView]:
    """What each layer of weights passes on to the next, after its pooling and activation."""
    steps = network.forward(x)
    weighted = [
        i for i, layer in enumerate(network.layers) if isinstance(layer, Dense | Convolution)
    ]
    views: list[LayerView] = []
    for following in weighted[1:]:
        values = steps[following - 1].output[..., 0]
        kind: Literal["convolution", "dense"] = "convolution" if values.ndim == 3 else "dense"
        number = 1 + sum(view.kind == kind for view in views)
        views.append(LayerView(f"{kind} {number}", kind, list(values.shape), rows(values)))
    return views


def rows(array: Array) -> list[Any]:
    return list(array.astype(float).round(4).tolist())

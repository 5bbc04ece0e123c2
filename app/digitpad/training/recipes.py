"""A recipe is a network's shape and the way to train it."""

from dataclasses import dataclass, fields, replace
from typing import Any, NamedTuple

import numpy as np

from digitpad.errors import DigitpadError
from digitpad.models.model import DIGIT
from digitpad.nn import initialise
from digitpad.nn.convolution import MaxPool
from digitpad.nn.layers import ACTIVATIONS, Dropout, Layer, Rng, Scale
from digitpad.nn.network import Network

USUAL_RATES = {"sgd": 0.1, "momentum": 0.02, "adam": 0.003, "muon": 0.05}


class Conv(NamedTuple):
    filters: int
    size: int
    stride: int = 1
    padding: int = 0
    pool: bool = False


@dataclass(frozen=True)
class Recipe:
    name: str
    description: str
    hidden: tuple[int, ...]
    optimiser: str
    rate: float
    batch_size: int
    epochs: int
    convolutions: tuple[Conv, ...] = ()
    batch_norm: bool = False
    activation: str = "relu"
    spread: str = "he"  # of the first weights
    pixel_scale: float = 1
    loss: str = "cross-entropy"
    smoothing: float = 0  # the share of each target that is spread over the other classes
    schedule: str = "constant"
    l2: float = 0
    dropout: float = 0
    augment: bool = False
    early_stopping: int = 0  # epochs to wait for a better validation score; 0 never stops
    limit: int | None = None  # on the number of training images
    generated: int = 0  # made-up pictures to add
    repeats: int = 1  # times that an epoch shows each real picture; made-up ones appear once
    closing: int = 0  # pictures to show once more at the end, unwarped and in small steps

    def build(self, classes: int, rng: Rng) -> Network:
        activation = ACTIVATIONS[self.activation]
        layers: list[Layer] = [Scale(self.pixel_scale)] if self.pixel_scale != 1 else []
        channels = 1
        for filters, size, stride, padding, pool in self.convolutions:
            layers.append(initialise.convolution(channels, filters, size, rng, stride, padding))
            layers += [initialise.batch_norm(filters)] if self.batch_norm else []
            # Pooling first gives the same result, and leaves the activation a quarter of the work.
            layers += [MaxPool(), activation()] if pool else [activation()]
            channels = filters
        blank = np.zeros((*DIGIT.example_shape, 1), np.float32)
        inputs = Network(layers).output(blank).size if layers else blank.size
        for width in self.hidden:
            layers.append(initialise.dense(inputs, width, rng, self.spread))
            layers += [initialise.batch_norm(width)] if self.batch_norm else []
            layers += [activation(), Dropout(self.dropout)] if self.dropout else [activation()]
            inputs = width
        # Small last weights start every class off equally likely.
        spread = "small" if self.spread == "he" else self.spread
        return Network([*layers, initialise.dense(inputs, classes, rng, spread)])


RECIPES = {
    recipe.name: recipe
    for recipe in [
        Recipe(
            "shallow",
            "The classic first network, trained by plain gradient descent on one batch",
            hidden=(25,),
            spread="small",
            pixel_scale=255,
            optimiser="sgd",
            rate=0.001,
            limit=5000,
            batch_size=5000,
            epochs=1000,
        ),
        Recipe(
            "sigmoid",
            "The network of Nielsen's book: sigmoid neurons and a quadratic cost",
            hidden=(100,),
            activation="sigmoid",
            spread="sqrt",
            loss="quadratic",
            optimiser="sgd",
            rate=3.0,
            batch_size=10,
            epochs=30,
        ),
        Recipe(
            "quick",
            "A small convolutional network that learns MNIST in a second or two",
            convolutions=(Conv(24, 6, stride=2, pool=True), Conv(48, 3)),
            hidden=(96,),
            smoothing=0.1,
            optimiser="muon",
            rate=0.12,
            l2=0.02,
            schedule="one-cycle",
            batch_size=256,
            epochs=1,
        ),
        Recipe(
            "best",
            "A convolutional network trained on many hands, which also knows what is not a digit",
            convolutions=(
                Conv(32, 5, pool=True),
                Conv(48, 3),
                Conv(56, 3, pool=True),
                Conv(192, 3),
            ),
            hidden=(256,),
            batch_norm=True,
            dropout=0.25,
            smoothing=0.05,
            augment=True,
            generated=100_000,
            repeats=2,
            closing=130_000,
            optimiser="muon",
            rate=0.02,
            l2=0.04,
            schedule="one-cycle",
            batch_size=512,
            epochs=34,
        ),
    ]
}

FINE_TUNING = Recipe(
    "fine-tuning",
    "Other weights, trained further in small steps",
    hidden=(),
    augment=True,
    optimiser="adam",
    rate=0.0003,
    schedule="cosine",
    batch_size=32,
    epochs=3,
)

MUON_BATCH = RECIPES["quick"].batch_size  # the size that Muon's rates were tuned for
EARLY_STOPPING_EPOCHS = 30  # the least to allow, or a short recipe would end before it could stop


def adjusted(recipe: Recipe, **changes: Any) -> Recipe:
    """A recipe with some settings changed, and those that depend on them changed to suit."""
    if unknown := changes.keys() - {field.name for field in fields(Recipe)}:
        raise DigitpadError(f"a recipe has no setting called {min(unknown)}")
    implied: dict[str, Any] = {}
    optimiser, rate = changes.get("optimiser", recipe.optimiser), recipe.rate
    if optimiser != recipe.optimiser:
        # Each optimiser has its own scale of rate, and the recipe's was for another.
        rate = USUAL_RATES[optimiser] * (0.1 if recipe is FINE_TUNING else 1)
        implied["pixel_scale"] = 1
    if optimiser == "muon" and "batch_size" in changes:
        # Muon takes a full step however noisy the gradient, so a small batch needs a lower rate.
        rate *= min(1, changes["batch_size"] / MUON_BATCH) ** 0.5
    if changes.get("early_stopping"):
        implied["epochs"] = max(recipe.epochs, EARLY_STOPPING_EPOCHS)
    if changes:
        implied["description"] = f"The {recipe.name} recipe, with changes"
    implied["rate"] = rate
    return replace(recipe, **implied | changes)

"""From a user's options to a recipe, and to an outline of its network before any of it exists."""

import math
from dataclasses import fields, replace
from typing import Any, NamedTuple

from digitpad.errors import DigitpadError
from digitpad.models.model import NOT_A_DIGIT, SIDE, Model
from digitpad.nn.network import Network
from digitpad.training.options import NETWORK_OPTIONS, Options, as_text, convolutions_in
from digitpad.training.recipes import FINE_TUNING, RECIPES, Conv, Recipe, adjusted

FEWEST_STEPS = 200  # in which a network learns a small data set
OWN_LAYERS = replace(
    RECIPES["quick"],
    description="Layers of your own, trained as the quick recipe is",
    convolutions=(),
    hidden=(),
)
SETTINGS = [own.name for own in fields(Options) if hasattr(FINE_TUNING, own.name)]


class Stage(NamedTuple):
    name: str  # as in "conv 12@5x5"
    shape: tuple[int, ...]  # of its output, for one picture
    parameters: int
    multiply_adds: int


def recipe_of(options: Options, start: Model | Network | None = None) -> Recipe:
    """The recipe for a new network, for a user's own, or for tuning a trained model."""
    changes = {name: value for name, value in options.given().items() if name in SETTINGS}
    if options.dense_only or options.convolutions:
        changes["convolutions"] = tuple(
            Conv(filters, size, stride, pool=pool)
            for filters, size, stride, pool in convolutions_in(options.convolutions or "")
        )
    if start:
        fixed = (*NETWORK_OPTIONS, "dropout") if isinstance(start, Network) else NETWORK_OPTIONS
        if given := [name for name in fixed if name in options.given()]:
            raise DigitpadError(f"the network already has its layers: drop {given[0]}")
        return adjusted(OWN_LAYERS if isinstance(start, Network) else FINE_TUNING, **changes)
    recipe = adjusted(RECIPES[options.recipe or "quick"], **changes)
    outline(recipe)  # refuses layers that do not fit
    return recipe


def epochs_for(recipe: Recipe, images: int, steps: int = FEWEST_STEPS) -> int:
    """How many epochs run when the user names no number: more than the recipe's, for few images."""
    return max(recipe.epochs, math.ceil(steps / math.ceil(images / recipe.batch_size)))


def settings_of(recipe: Recipe) -> dict[str, Any]:
    """The value that a recipe has for each option, such as a form would show."""
    layers = ((one.filters, one.size, one.stride, one.pool) for one in recipe.convolutions)
    return {name: getattr(recipe, name) for name in SETTINGS} | {
        "convolutions": as_text(layers),
        "early_stopping": recipe.early_stopping or None,
    }


def outline(recipe: Recipe) -> list[Stage]:
    """Each layer's size by arithmetic alone, so that a vast network costs nothing to ask about."""
    stages = []
    channels, side = 1, SIDE
    per_neuron = 3 if recipe.batch_norm else 1  # a bias, and a batch norm's gain and bias
    for filters, size, stride, padding, pool in recipe.convolutions:
        name, weights = f"conv {filters}@{size}x{size}", filters * channels * size**2
        reach, channels = side, filters
        side = (side + 2 * padding - size) // stride + 1
        if side < (2 if pool else 1):
            what = f"{name} and its pooling" if pool else name
            raise DigitpadError(f"only {reach}x{reach} pixels are left, too few for {what}")
        shape = filters, side, side
        stages.append(Stage(name, shape, weights + per_neuron * filters, weights * side**2))
        if pool:
            side //= 2
            stages.append(Stage("pool", (filters, side, side), 0, 0))
    inputs = channels * side**2
    classes = NOT_A_DIGIT + bool(recipe.generated)  # some made-up pictures are no digit
    for width, extra in [*((width, per_neuron) for width in recipe.hidden), (classes, 1)]:
        stages.append(Stage(f"dense {width}", (width,), (inputs + extra) * width, inputs * width))
        inputs = width
    return stages

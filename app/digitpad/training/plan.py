"""From a user's options to a recipe, and to an outline of its network before any of it exists."""

from dataclasses import fields
from typing import Any, NamedTuple

from digitpad.errors import DigitpadError
from digitpad.models.model import SIDE
from digitpad.training.options import NETWORK_OPTIONS, Options, as_text, convolutions_in
from digitpad.training.recipes import FINE_TUNING, RECIPES, Conv, Recipe, adjusted

SETTINGS = [own.name for own in fields(Options) if hasattr(FINE_TUNING, own.name)]


class Stage(NamedTuple):
    name: str  # as in "conv 12@5x5"
    shape: tuple[int, ...]  # of its output, for one picture
    parameters: int
    multiply_adds: int


def recipe_of(options: Options, tuning: bool = False) -> Recipe:
    changes = {name: value for name, value in options.given().items() if name in SETTINGS}
    if options.dense_only or options.convolutions:
        changes["convolutions"] = tuple(
            Conv(filters, size, stride, pool=pool)
            for filters, size, stride, pool in convolutions_in(options.convolutions or "")
        )
    if tuning and (fixed := [name for name in NETWORK_OPTIONS if name in options.given()]):
        raise DigitpadError(f"tuning keeps its network: drop {fixed[0]}")
    recipe = adjusted(FINE_TUNING if tuning else RECIPES[options.recipe or "quick"], **changes)
    outline(recipe)  # refuses layers that do not fit
    return recipe


def settings_of(recipe: Recipe) -> dict[str, Any]:
    """The value that a recipe has for each option, such as a form would show."""
    layers = ((one.filters, one.size, one.stride, one.pool) for one in recipe.convolutions)
    return {name: getattr(recipe, name) for name in SETTINGS} | {
        "convolutions": as_text(layers),
        "early_stopping": recipe.early_stopping or None,
    }


def outline(recipe: Recipe, classes: int = 10) -> list[Stage]:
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
    for width, extra in [*((width, per_neuron) for width in recipe.hidden), (classes, 1)]:
        stages.append(Stage(f"dense {width}", (width,), (inputs + extra) * width, inputs * width))
        inputs = width
    return stages

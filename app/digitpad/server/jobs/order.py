"""What a client asks of `/train`, what that would build, and whether the server takes it on."""

import math
import shlex
from dataclasses import dataclass, fields
from typing import Any

from fastapi import HTTPException

from digitpad.errors import DigitpadError, TooLarge
from digitpad.server import limits
from digitpad.server.bodies import load_json
from digitpad.system.checks import Number, OneOf, switch
from digitpad.system.threads import usable_cpus
from digitpad.training.options import Options
from digitpad.training.plan import Stage, epochs_for, outline, recipe_of, settings_of
from digitpad.training.recipes import Recipe

FILE_OPTIONS = ("mnist", "data", "fonts", "from", "out", "report")  # of `digitpad train`
MNIST_TRAINING = 57_000  # images, once some are held back for validation
OWN_FIELDS = {
    "name": {"type": "string", "description": "What `?model=` will call the finished model"},
    "replace": {"type": "boolean", "description": "Allow replacing a trained model of that name"},
    "save": {"type": "boolean", "description": "`false` only shows the run, and needs no name"},
}


@dataclass
class Order:
    options: Options
    name: str | None
    replace: bool
    save: bool


@dataclass
class Layer:
    name: str
    """As in `conv 12@5x5`."""
    shape: tuple[int, ...]
    """Of its output, for one picture."""
    parameters: int
    """Its weights and biases."""
    multiply_adds: int
    """Its work on one picture."""


@dataclass
class Plan:
    command: str
    """The `digitpad train` command that gives the same weights."""
    settings: dict[str, Any]
    """The value that each option would have."""
    layers: list[Layer]
    """In order, after the 28x28 input."""
    past_limit: str | None
    """Why `/train` would answer 413, if it would."""


def order_in(body: bytes) -> Order:
    if len(body) > limits.SMALL_BODY:
        raise TooLarge(f"the options are over the limit of {limits.SMALL_BODY:,} bytes")
    if not body:
        raise HTTPException(400, 'the body is empty: send JSON such as {"name": "mine"}')
    if not isinstance(given := load_json(body), dict):
        raise DigitpadError('the JSON must be an object such as {"name": "mine"}')
    for option in FILE_OPTIONS:
        if given.pop(option, None) is not None:
            raise DigitpadError(
                f"`{option}` names a file, which a request may not do: use `digitpad train`"
            )
    name, replace, save = (given.pop(field, None) for field in OWN_FIELDS)
    if not isinstance(name, str | None):
        raise DigitpadError("`name` must be text")
    if not (isinstance(replace, bool | None) and isinstance(save, bool | None)):
        raise DigitpadError("`replace` and `save` must be true or false")
    return Order(Options.of(given), name, replace is True, save is not False)


def plan_of(order: Order) -> Plan:
    options, recipe = order.options, recipe_of(order.options)
    stages = outline(recipe)
    settings = settings_of(recipe) | {"seed": options.seed}
    if options.epochs is None:
        settings["epochs"] = epochs_for(recipe, images_of(recipe))
    words = ["digitpad", "train", *options.arguments(), "--out", f"{order.name or 'mine'}.npz"]
    layers = [Layer(*stage) for stage in stages]
    return Plan(shlex.join(words), settings, layers, past_limit(recipe, stages))


def images_of(recipe: Recipe) -> int:
    every = MNIST_TRAINING * recipe.repeats + recipe.generated
    return min(recipe.limit or every, every)


def past_limit(recipe: Recipe, stages: list[Stage]) -> str | None:
    for what, asked, limit in [
        ("layers", len(stages), limits.MAX_LAYERS),
        ("weights", sum(stage.parameters for stage in stages), limits.MAX_WEIGHTS),
        ("epochs", recipe.epochs, limits.MAX_EPOCHS),
        ("MiB for each step", step_bytes(recipe, stages) >> 20, limits.MAX_STEP_BYTES >> 20),
    ]:
        if asked > limit:
            return f"that is over the server's limit of {limit:,} {what}: use `digitpad train`"
    return None


def step_bytes(recipe: Recipe, stages: list[Stage]) -> int:
    """Roughly: every shard's gradients, and the values of the shards that are being worked on."""
    from digitpad.training.digit_course import BATCH_NORM_SAMPLE, shard_size_for

    shard = shard_size_for(bool(recipe.convolutions), sum(stage.multiply_adds for stage in stages))
    shards = math.ceil(min(recipe.batch_size, images_of(recipe)) / shard)
    # Each layer's outputs, and its inputs, which a convolution copies once for each patch.
    values = [math.prod(stage.shape) + stage.multiply_adds // stage.shape[0] for stage in stages]
    in_hand = 2 * sum(values) * shard * usable_cpus()  # forward and back
    measuring = max(values) * BATCH_NORM_SAMPLE if recipe.batch_norm else 0
    return 4 * (shards * sum(stage.parameters for stage in stages) + max(in_hand, measuring))


def order_schema() -> dict[str, Any]:
    """The body as JSON Schema."""
    properties: dict[str, Any] = dict(OWN_FIELDS)
    for option in fields(Options):
        check = option.metadata["check"]
        kind: dict[str, Any] = {"type": "boolean" if check is switch else "string"}
        if isinstance(check, OneOf):
            kind["enum"] = check.choices
        elif isinstance(check, Number):
            kind = {"type": "integer" if check.kind is int else "number", "minimum": check.least}
            kind |= {"maximum": check.most} if math.isfinite(check.most) else {}
        elif option.name == "hidden":
            kind = {"type": "array", "items": {"type": "integer", "minimum": 1}}
        properties[option.name] = kind | {"description": option.metadata["about"]}
    return {"type": "object", "properties": properties, "additionalProperties": False}

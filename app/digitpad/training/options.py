"""What a user may ask of a training run, whether by command, from Python or from the page.

Only the standard library, so that `--help` is instant.
"""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, fields
from typing import Any

from digitpad.errors import DigitpadError
from digitpad.system.checks import Number, OneOf, switch

DIGIT_RECIPES = ("shallow", "sigmoid", "quick", "best")
NETWORK_OPTIONS = ("recipe", "hidden", "convolutions", "dense_only", "activation")
WIDEST_LAYER = 8192  # neurons; ten times as many as a picture has pixels
MOST_FILTERS = 1024
NO_LAYERS = ("", "0", "none")


def sizes(given: Any) -> tuple[int, ...]:
    """From "64,32", [64, 32] or 64."""
    if isinstance(given, str):
        given = [] if given.strip().lower() in NO_LAYERS else given.replace(",", " ").split()
    return tuple(
        map(Number(int, 1, WIDEST_LAYER), given if isinstance(given, Iterable) else [given])
    )


def convolutions_in(text: Any) -> list[tuple[int, int, int, bool]]:
    """The filters, size, stride and pooling of each layer in a text such as "24@6/2,pool,48@3"."""
    example = "write FILTERS@SIZE, then /STRIDE and ,pool if wanted, as in 24@6/2,pool,48@3"
    if not isinstance(text, str):
        raise DigitpadError(example)
    words = [] if text.strip().lower() in NO_LAYERS else text.lower().replace(",", " ").split()
    layers: list[tuple[int, int, int, bool]] = []
    for word in words:
        if word == "pool" and layers and not layers[-1][3]:
            layers[-1] = (*layers[-1][:3], True)
        elif found := re.fullmatch(r"(\d+)@(\d+)(?:x\2)?(?:/(\d+))?", word):
            filters, side = Number(int, 1, MOST_FILTERS), Number(int, 1, 28)
            layers.append((filters(found[1]), side(found[2]), side(found[3] or 1), False))
        else:
            raise DigitpadError(f"{word!r:.40} is not a convolution: {example}")
    return layers


def as_text(convolutions: Iterable[tuple[int, int, int, bool]]) -> str:
    """What `convolutions_in` reads."""
    words = [
        f"{filters}@{size}{f'/{stride}' * (stride > 1)}{',pool' * pool}"
        for filters, size, stride, pool in convolutions
    ]
    return ",".join(words) or "none"


def option(check: Callable[[Any], Any], about: str, metavar: str = "N", default: Any = None) -> Any:
    return field(default=default, metadata={"check": check, "about": about, "metavar": metavar})


@dataclass(frozen=True)
class Options:
    """None leaves a setting as the recipe has it. Each value is checked, and may be text."""

    recipe: str | None = option(OneOf(DIGIT_RECIPES), "where to start (default: quick)")
    seed: int = option(Number(int, 0), "for every random choice (default: 0)", default=0)
    hidden: tuple[int, ...] | None = option(sizes, "sizes of the hidden dense layers", "64,32")
    convolutions: str | None = option(
        lambda text: as_text(convolutions_in(text)),
        "FILTERS@SIZE/STRIDE of each convolution, and where to pool",
        "24@6/2,pool,48@3",
    )
    dense_only: bool = option(switch, "leave out the convolutions", default=False)
    activation: str | None = option(OneOf(("relu", "sigmoid", "tanh")), "after each hidden layer")
    loss: str | None = option(OneOf(("cross-entropy", "quadratic")), "what training lowers")
    optimiser: str | None = option(
        OneOf(("sgd", "momentum", "adam", "muon")), "how gradients become changes"
    )
    schedule: str | None = option(
        OneOf(("constant", "cosine", "one-cycle")), "how the learning rate changes"
    )
    rate: float | None = option(Number(float, 1e-12), "learning rate", "RATE")
    batch_size: int | None = option(Number(int, 1), "images in each step")
    epochs: int | None = option(Number(int, 1), "passes over the data")
    l2: float | None = option(Number(float, 0), "weight decay", "L2")
    dropout: float | None = option(Number(float, 0, 0.99), "share of neurons to silence", "RATE")
    early_stopping: int | None = option(
        Number(int, 1), "stop after this many epochs with no gain, and keep the best", "EPOCHS"
    )
    augment: bool | None = option(switch, "warp the training images")
    limit: int | None = option(Number(int, 1), "train on this many images at most")

    def __post_init__(self) -> None:
        for own in fields(self):
            given = getattr(self, own.name)
            try:
                value = own.default if given is None else own.metadata["check"](given)
            except DigitpadError as error:
                raise DigitpadError(f"{own.name}: {error}") from None
            object.__setattr__(self, own.name, value)
        if self.dense_only and self.convolutions not in (None, "none"):
            raise DigitpadError("a network cannot be dense only and have convolutions")

    @classmethod
    def of(cls, given: Mapping[str, Any]) -> Options:
        """From keywords or JSON. Names may be spelt as on the command line."""
        names = [own.name for own in fields(cls)]
        values: dict[str, Any] = {}
        for spelling, value in given.items():
            name = spelling.replace("-", "_").replace("optimizer", "optimiser")
            if name not in names:
                raise DigitpadError(f"there is no option {name!r:.40}: use {', '.join(names)}")
            if name in values:
                raise DigitpadError(f"{name} is given twice")
            values[name] = value
        return cls(**values)

    def given(self) -> dict[str, Any]:
        """Those that differ from their defaults."""
        return {f.name: value for f in fields(self) if (value := vars(self)[f.name]) != f.default}

    def arguments(self) -> list[str]:
        """The same options as the words of `digitpad train`."""
        words = []
        for name, value in self.given().items():
            if isinstance(value, bool):
                words.append(flag(name if value else f"no_{name}"))
            elif isinstance(value, tuple):
                words += [flag(name), ",".join(map(str, value)) or "none"]
            else:
                words += [flag(name), str(value)]
        return words


def flag(name: str) -> str:
    return f"--{name.replace('_', '-')}"

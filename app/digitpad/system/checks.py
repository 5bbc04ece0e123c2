"""Checks of one value that a user typed or passed. Each returns it, or says what is wrong."""

import math
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any

from digitpad.errors import DigitpadError


@dataclass(frozen=True)
class Number:
    """Checks a number, or the text of one."""

    kind: type
    least: float
    most: float = math.inf

    def __call__(self, given: Any) -> Any:
        is_number = isinstance(given, Integral if self.kind is int else Real)
        try:
            if (isinstance(given, str) or is_number) and not isinstance(given, bool):
                value = self.kind(given)
                if math.isfinite(value) and self.least <= value <= self.most:
                    return value
        except ValueError, OverflowError:
            pass
        noun = "a whole number" if self.kind is int else "a number"
        bounds = f"from {self.least:g} to {self.most:g}"
        bounds = bounds if self.most < math.inf else f"of at least {self.least:g}"
        raise DigitpadError(f"{given!r:.40} is not {noun} {bounds}")


@dataclass(frozen=True)
class OneOf:
    choices: tuple[str, ...]

    def __call__(self, given: Any) -> str:
        if not isinstance(given, str) or given not in self.choices:
            raise DigitpadError(f"{given!r:.40} is not one of {', '.join(self.choices)}")
        return given


def switch(given: Any) -> bool:
    if not isinstance(given, bool):
        raise DigitpadError(f"{given!r:.40} is not true or false")
    return given

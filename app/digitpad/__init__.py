"""Reads handwritten digits.

>>> import digitpad
>>> digitpad.load().classify("seven.png").digit
7
"""

from importlib import import_module
from typing import TYPE_CHECKING

from digitpad.errors import DigitpadError

if TYPE_CHECKING:
    from digitpad.digits.classify import Classifier, Prediction
    from digitpad.digits.explain import Explanation, explain
    from digitpad.reading.read import read
    from digitpad.reading.reader import Reader, load
    from digitpad.reading.results import Field, Reading
    from digitpad.vision.documents import pages_of, select_page

__version__ = "1.1.0"
__all__ = [
    "Classifier",
    "DigitpadError",
    "Explanation",
    "Field",
    "Prediction",
    "Reader",
    "Reading",
    "explain",
    "load",
    "pages_of",
    "read",
    "select_page",
]
_HOMES = ("vision.documents", "reading.reader", "reading.read", "digits.classify", "digits.explain")


def __getattr__(name: str) -> object:
    """Import on first use, so that `digitpad --help` does not wait for NumPy and OpenCV."""
    if name in __all__:
        for module in _HOMES:
            if found := getattr(import_module(f"digitpad.{module}"), name, None):
                return found
    raise AttributeError(f"module 'digitpad' has no attribute {name!r}")

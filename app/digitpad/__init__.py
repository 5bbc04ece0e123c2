"""Reads handwritten digits.

>>> import digitpad
>>> digitpad.load().classify("seven.png").digit
7
"""

from importlib import import_module
from typing import TYPE_CHECKING

from digitpad.errors import DigitpadError

if TYPE_CHECKING:
    from digitpad.api.exchange import export, from_arrays
    from digitpad.api.training import mnist, train
    from digitpad.digits.classify import Classifier, Prediction
    from digitpad.digits.explain import Explanation, explain
    from digitpad.nn.gradient_check import check_gradients
    from digitpad.nn.network import Network
    from digitpad.reading.read import read
    from digitpad.reading.reader import Reader, load
    from digitpad.reading.results import Field, Reading
    from digitpad.reading.tables import Tables, read_tables
    from digitpad.vision.documents import pages_of, select_page
    from digitpad.vision.strokes import from_strokes

__version__ = "2.0.0"
__all__ = [
    "Classifier",
    "DigitpadError",
    "Explanation",
    "Field",
    "Network",
    "Prediction",
    "Reader",
    "Reading",
    "Tables",
    "check_gradients",
    "explain",
    "export",
    "from_arrays",
    "from_strokes",
    "load",
    "mnist",
    "pages_of",
    "read",
    "read_tables",
    "select_page",
    "train",
]
_HOMES = {
    "api.exchange": ("export", "from_arrays"),
    "api.training": ("mnist", "train"),
    "digits.classify": ("Classifier", "Prediction"),
    "digits.explain": ("Explanation", "explain"),
    "nn.gradient_check": ("check_gradients",),
    "nn.network": ("Network",),
    "reading.read": ("read",),
    "reading.reader": ("Reader", "load"),
    "reading.results": ("Field", "Reading"),
    "reading.tables": ("Tables", "read_tables"),
    "vision.documents": ("pages_of", "select_page"),
    "vision.strokes": ("from_strokes",),
}


def __getattr__(name: str) -> object:
    """Import on first use, so that `digitpad --help` does not wait for NumPy and OpenCV."""
    for module, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"digitpad.{module}"), name)
    raise AttributeError(f"module 'digitpad' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__

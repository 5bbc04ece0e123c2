"""The line network, and one look that it takes at a band of a picture."""

import os
from functools import cache
from typing import Any, Literal, NamedTuple, overload

from digitpad.digits.classify import Classifier
from digitpad.errors import DigitpadError
from digitpad.models import weights
from digitpad.models.line_output import ALPHABET, BOX_UNIT, LINE, column_centres
from digitpad.models.model import BOX_ROWS, Model
from digitpad.nn.layers import Array
from digitpad.nn.losses import softmax
from digitpad.system.assets import SHIPPED, weights_path
from digitpad.vision.decode import Pixels
from digitpad.vision.strips import HEIGHT, Band, cut_strip


class Look(NamedTuple):
    band: Band
    probabilities: Array  # (classes, columns)
    boxes: Array  # (4, columns): the left, top, right and bottom of what each column names
    places: Array  # (columns,): the x of each column. Boxes and places are in the picture's pixels.


class Reader:
    """A line model, ready to read. Any number of threads may share one."""

    def __init__(self, model: Model, name: str) -> None:
        model.require("line", name)
        rows = model.network.shapes(model.task.example_shape)[-1][0]
        if model.task != LINE or rows != 1 + len(ALPHABET) + BOX_ROWS:
            raise DigitpadError(f"{name} is for other strips or characters than digitpad reads")
        self.model, self.name = model, name
        self.network = model.network.for_inference()

    def look(self, grey: Pixels, band: Band) -> Look:
        output = self.network.output(cut_strip(grey, band)[None, :, :, None])[:, 0, :, 0]
        logits = output[:-BOX_ROWS].astype(float) / self.model.calibration.temperature
        centres = column_centres(output.shape[1], HEIGHT)
        (across, _, left), (rise, down, top) = band.to_picture.tolist()
        boxes = centres + BOX_UNIT * output[-BOX_ROWS:].astype(float)
        boxes[::2] = left + across * boxes[::2]
        boxes[1::2] = top + down * boxes[1::2] + rise * centres[0]
        return Look(band, softmax(logits), boxes, left + across * centres[0])


@overload
def load(
    name_or_path: Literal["best", "quick", "sigmoid", "shallow"] | None = None,
) -> Classifier: ...
@overload
def load(name_or_path: str | os.PathLike[str]) -> Any: ...
def load(name_or_path: str | os.PathLike[str] | None = None) -> Classifier | Reader:
    """A weights file or a shipped model: a `Reader` if it is for lines, else a `Classifier`."""
    path = weights_path(name_or_path)
    model = weights.load(path)
    return (Reader if model.task.name == "line" else Classifier)(model, path.stem)


def load_reader(name_or_path: str | os.PathLike[str] | None = None) -> Reader:
    """A line model. For none, or for a model of single digits, the shipped one."""
    named = None if name_or_path is None else load(name_or_path)
    return named if isinstance(named, Reader) else shipped_reader()


@cache
def shipped_reader() -> Reader:
    return Reader(weights.load(SHIPPED["numbers"]), "numbers")

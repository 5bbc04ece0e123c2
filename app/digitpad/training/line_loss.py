"""The line reader's loss: CTC for the text, and a distance for each character's box."""

from collections.abc import Sequence

import numpy as np

from digitpad.data.lines.generate import Line
from digitpad.models.line_output import BOX_UNIT, as_classes, column_centres
from digitpad.models.model import BOX_ROWS
from digitpad.nn.ctc import ctc
from digitpad.nn.layers import Array
from digitpad.vision.strips import HEIGHT

BOX_WEIGHT = 0.15  # the text matters most
BOX_TOLERANCE = 0.25  # an error beyond this pulls no harder (Huber's loss), as for a long word


def line_loss(output: Array, lines: Sequence[Line]) -> tuple[float, Array]:
    """The mean CTC loss of (rows, 1, columns, batch), and the gradient of both losses."""
    logits, predicted = output[:-BOX_ROWS, 0], output[-BOX_ROWS:, 0]
    loss, d_logits, alignment = ctc(logits, [as_classes(line.text) for line in lines])

    # A column answers for a character's box as far as the alignment puts that character there.
    occupancy = alignment.of_characters
    boxes = np.full((BOX_ROWS, *occupancy.shape[1:]), np.nan)
    for example, line in enumerate(lines):
        boxes[:, : len(line.boxes), example] = line.boxes.T
    wanted = (boxes[:, None] - column_centres(len(occupancy), HEIGHT)[..., None, None]) / BOX_UNIT
    pull = np.nan_to_num((predicted[:, :, None] - wanted) / BOX_TOLERANCE).clip(-1, 1)
    d_boxes = BOX_WEIGHT / len(lines) * (pull * occupancy).sum(axis=2)
    return loss, np.concatenate([d_logits, d_boxes], dtype=output.dtype)[:, None]

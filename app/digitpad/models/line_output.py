"""What a line network's output means.

It has one column for every `COLUMN` pixels of the strip. A column holds a logit for the blank and
for each character, and then the box of the character that it names.
"""

import numpy as np

from digitpad.models.model import Task
from digitpad.nn.layers import Array

ALPHABET = "0123456789.,-/:+? "
LINE = Task("line", 32, None, ALPHABET)
COLUMN = 4
BOX_UNIT = 8  # pixels


def as_classes(text: str, alphabet: str = ALPHABET) -> list[int]:
    return [1 + alphabet.index(character) for character in text]


def column_centres(columns: int, height: int) -> Array:
    """The x, y, x and y that each column's box is measured from, as (4, columns)."""
    x, y = (np.arange(columns) + 0.5) * COLUMN, np.full(columns, height / 2)
    return np.array([x, y, x, y], np.float32)

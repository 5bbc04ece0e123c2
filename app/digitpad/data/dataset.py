"""Labelled 28x28 pictures, and the split into training and validation."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from digitpad.nn.layers import Array

VALIDATION_SHARE = 0.05


@dataclass(frozen=True)
class Dataset:
    name: str
    pictures: Array  # (count, 28, 28), 0 to 255, light ink
    labels: Array  # (count,), a digit or NOT_A_DIGIT
    several: Array = field(default_factory=lambda: np.empty(0, bool))
    """(count,), true where the normaliser saw more than one character. By default, nowhere."""

    def __post_init__(self) -> None:
        if not len(self.several):
            object.__setattr__(self, "several", np.zeros(len(self), bool))

    def __len__(self) -> int:
        return len(self.labels)

    def __getitem__(self, which: Any) -> Dataset:
        return Dataset(self.name, self.pictures[which], self.labels[which], self.several[which])

    def __repr__(self) -> str:
        return f"<{self.name}: {len(self):,} images>"

    @property
    def images(self) -> Array:
        """`pictures`, by the name that the Python API documents."""
        return self.pictures

    @property
    def missing_digits(self) -> str:
        """Those with no example, as in "5, 6"."""
        return ", ".join(str(digit) for digit in range(10) if digit not in self.labels)

    def shuffled(self) -> Dataset:
        """In a fixed random order, so that every run holds back the same images."""
        return self[np.random.default_rng(0).permutation(len(self))]

    def hold_back(self) -> tuple[Dataset, Dataset]:
        """The first images for training, and the last for validation."""
        held_back = max(round(VALIDATION_SHARE * len(self)), min(len(self) // 5, 50))
        return self[: len(self) - held_back], self[len(self) - held_back :]

    def without(self, other: Dataset) -> Dataset:
        """Those images that have no exact copy in `other`."""
        unseen = {picture.tobytes(): index for index, picture in enumerate(self.pictures)}
        for picture in other.pictures:
            unseen.pop(picture.tobytes(), None)
        return self[sorted(unseen.values())]


def join(parts: Sequence[Dataset]) -> Dataset:
    return Dataset(
        ", ".join(dict.fromkeys(part.name for part in parts)),
        np.concatenate([part.pictures for part in parts]),
        np.concatenate([part.labels for part in parts]),
        np.concatenate([part.several for part in parts]),
    )

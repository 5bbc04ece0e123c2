"""What a run leaves on disk, so that any worker can replay it: its events, the network at each
frame, and test digits for each cell of its confusion matrix."""

import re
import secrets
import shutil
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np

from digitpad.models import weights
from digitpad.models.folder import ModelFolder, SavedModel
from digitpad.models.model import Model
from digitpad.nn.layers import Array

RUNS = ".runs"  # inside the models folder
RUN_ID = "[0-9a-f]{16}"
UNSAVED_KEPT = 8  # the latest runs that left no model: more than the page charts at once
FLOAT16_MAX = float(np.finfo(np.float16).max)


@dataclass
class Tiles:
    """Small pictures of one size."""

    shape: tuple[int, ...]
    """Pictures, rows and columns."""
    values: bytes
    """One byte for each pixel, in base64."""

    @classmethod
    def of(cls, pictures: Array) -> Tiles:
        return cls(pictures.shape, pictures.tobytes())


@dataclass(frozen=True)
class Record:
    path: Path

    @classmethod
    def new(cls, folder: ModelFolder) -> Record:
        record = cls(folder.path / RUNS / secrets.token_hex(8))
        record.path.mkdir(parents=True)
        return record

    @classmethod
    def find(cls, folder: ModelFolder, run: object) -> Record | None:
        if not (isinstance(run, str) and re.fullmatch(RUN_ID, run)):
            return None
        return cls(path) if (path := folder.path / RUNS / run).is_dir() else None

    @classmethod
    def of(cls, folder: ModelFolder, saved: SavedModel) -> Record | None:
        return cls.find(folder, saved.model.recipe.get("run"))

    @property
    def run(self) -> str:
        return self.path.name

    def add_event(self, event: bytes) -> None:
        with (self.path / "events.jsonl").open("ab") as file:
            file.write(event + b"\n")

    def events(self) -> list[bytes]:
        return (self.path / "events.jsonl").read_bytes().split(b"\n")[:-1]  # whole lines only

    def add_frame(self, frame: int, model: Model) -> None:
        """A weights file for each frame would take as long to compress as a quick run to train.
        So there is one, for the layers, and each frame is its bare numbers at half precision."""
        network = model.network.for_inference()
        if frame == 0:
            weights.save(Model(network), self.path / "layers.npz")
        numbers = np.concatenate([parameter.ravel() for parameter in network.parameters])
        partial = self.path / "partial.npy"
        np.save(partial, numbers.clip(-FLOAT16_MAX, FLOAT16_MAX).astype(np.float16))
        partial.replace(self.path / f"{frame}.npy")

    def model_at(self, frame: int) -> Model:
        numbers = np.load(self.path / f"{frame}.npy")
        model = deepcopy(layers_in(self.path / "layers.npz"))
        for parameter in model.network.parameters:
            own, numbers = np.split(numbers, [parameter.size])
            parameter[...] = own.reshape(parameter.shape)
        return model

    def add_digits(self, pictures: Array, labels: Array, answers: Array) -> None:
        np.savez(self.path / "digits.npz", pictures=pictures, labels=labels, answers=answers)

    def digits(self, label: int, answer: int) -> Tiles:
        with np.load(self.path / "digits.npz") as kept:
            in_cell = (kept["labels"] == label) & (kept["answers"] == answer)
            return Tiles.of(kept["pictures"][in_cell])

    def delete(self) -> None:
        shutil.rmtree(self.path, ignore_errors=True)


@lru_cache(maxsize=UNSAVED_KEPT)
def layers_in(path: Path) -> Model:
    return weights.load(path)


def delete_old_records(folder: ModelFolder) -> None:
    """A record stays as long as its model does."""
    wanted = {Record.of(folder, saved) for saved in folder.all()}
    with suppress(OSError):
        paths = sorted((folder.path / RUNS).iterdir(), key=lambda path: path.stat().st_mtime)
        records = [record for path in paths if (record := Record.find(folder, path.name))]
        for record in [record for record in records if record not in wanted][:-UNSAVED_KEPT]:
            record.delete()

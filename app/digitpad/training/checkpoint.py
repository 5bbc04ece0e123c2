"""Everything that a run has done so far, in a file, so that a long one can stop and go on."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from digitpad.errors import DigitpadError
from digitpad.models.npz import read_npz
from digitpad.nn.layers import Array
from digitpad.nn.network import Network
from digitpad.nn.optimisers import Optimiser
from digitpad.system.outputs import replacing
from digitpad.training.events import Figures, Tally


@dataclass
class Run:
    network: Network
    optimisers: list[Optimiser]
    settings: str  # only a run with the same ones may resume from this
    step: int = 0  # steps done
    history: list[Figures] = field(default_factory=list)
    tally: Tally = field(default_factory=Tally)  # since the last point of `history`

    def arrays(self) -> Iterator[tuple[str, Array]]:
        """Every array that training changes, by name."""
        for index, layer in enumerate(self.network.layers):
            for name, value in vars(layer).items():
                if isinstance(value, np.ndarray):
                    yield f"layer {index}.{name}", value
        for index, optimiser in enumerate(self.optimisers):
            for name, value in optimiser.state.items():
                yield f"optimiser {index}.{name}", value


@dataclass(frozen=True)
class Checkpoint:
    path: Path
    every: int = 200  # steps
    identity: str = ""  # what else decides the weights, such as the seed and the data

    def save(self, run: Run) -> None:
        progress = {
            "settings": [run.settings, self.identity],
            "step": run.step,
            "history": run.history,
            "tally": vars(run.tally),
        }
        arrays: dict[str, Any] = dict(run.arrays())
        with replacing(self.path) as file:
            np.savez(file, checkpoint=np.array(json.dumps(progress)), **arrays)

    def restore(self, run: Run) -> None:
        """Bring a new run to where the saved one stopped, if there is one."""
        if not self.path.exists():
            return
        saved, own = read_npz(self.path), dict(run.arrays())
        try:
            progress = json.loads(str(saved.pop("checkpoint")))
            same = progress["settings"] == [run.settings, self.identity]
            done = int(progress["step"]), list(progress["history"]), Tally(**progress["tally"])
        except (KeyError, TypeError, ValueError) as error:
            raise DigitpadError(f"{self.path} is not a training checkpoint") from error
        if not same or shapes(saved) != shapes(own):
            raise DigitpadError(
                f"{self.path} is the checkpoint of a run with other settings or data: "
                "delete it to start afresh"
            )
        for name, array in own.items():
            array[...] = saved[name]
        run.step, run.history, run.tally = done


def shapes(arrays: dict[str, Array]) -> dict[str, tuple[int, ...]]:
    return {name: array.shape for name, array in arrays.items()}

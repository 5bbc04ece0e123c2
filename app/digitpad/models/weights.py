"""The weights file: one `.npz` of float32 arrays, and a JSON header that describes them."""

import json
import math
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from digitpad.errors import DigitpadError
from digitpad.models.npz import read_npz
from digitpad.nn.convolution import Convolution, MaxPool
from digitpad.nn.layers import Array, BatchNorm, Dense, Dropout, Layer, ReLU, Scale, Sigmoid
from digitpad.nn.network import SIDE, Network
from digitpad.system.outputs import replacing

FORMAT_VERSION = 1
NOT_A_DIGIT = 10  # the class after the digits, in networks that have eleven outputs

# A file can name these and nothing else.
LAYERS: dict[str, type[Layer]] = {
    "batch_norm": BatchNorm,
    "convolution": Convolution,
    "dense": Dense,
    "dropout": Dropout,
    "max_pool": MaxPool,
    "relu": ReLU,
    "scale": Scale,
    "sigmoid": Sigmoid,
}


@dataclass(frozen=True)
class Calibration:
    temperature: float = 1.0  # divides the logits, so that 90% sure means right 90% of the time
    ok: float = 0.9  # the least confidence that is safe to use unchecked
    not_a_digit: float = 0.9  # the least chance of the eleventh class at which no digit is given


@dataclass
class Model:
    network: Network
    calibration: Calibration = field(default_factory=Calibration)
    recipe: dict[str, Any] = field(default_factory=dict)
    scores: dict[str, float] = field(default_factory=dict)
    history: list[dict[str, float]] = field(default_factory=list)  # learning curves


def layer_name(layer: Layer) -> str:
    for name, kind in LAYERS.items():
        if type(layer) is kind:
            return name
    raise DigitpadError(
        f"to save a {type(layer).__name__} layer, name it in nn/weights.py's LAYERS"
    )


def save(model: Model, path: Path) -> None:
    arrays: dict[str, Any] = {}
    architecture = []
    for index, layer in enumerate(model.network.layers):
        settings = {"type": layer_name(layer)}
        for name, value in vars(layer).items():
            if isinstance(value, np.ndarray):
                arrays[f"{index}.{name}"] = value.astype(np.float32)
            else:
                settings[name] = value
        architecture.append(settings)
    header = {
        "format_version": FORMAT_VERSION,
        "architecture": architecture,
        "calibration": vars(model.calibration),
        "recipe": model.recipe,
        "scores": model.scores,
        "history": model.history,
    }
    with replacing(path) as file:
        np.savez_compressed(file, header=np.array(json.dumps(header, allow_nan=False)), **arrays)


def load(path: Path) -> Model:
    arrays = read_npz(path)
    if "header" not in arrays:
        raise DigitpadError(f"{path} is not a digitpad weights file: it has no header")
    try:
        header = json.loads(str(arrays.pop("header")))
        if (version := header["format_version"]) > FORMAT_VERSION:
            raise DigitpadError(
                f"{path} is in weights format {version}, newer than this digitpad reads "
                f"({FORMAT_VERSION}): upgrade digitpad"
            )
        return assemble(header, arrays)
    except DigitpadError:
        raise
    except Exception as error:  # whatever a wrong header or a wrong shape set off
        cause = f"it lacks {error}" if isinstance(error, KeyError) else str(error).split("\n")[0]
        raise DigitpadError(f"{path} is a damaged weights file: {cause[:120]}") from error


def assemble(header: dict[str, Any], arrays: dict[str, Array]) -> Model:
    if not all(array.dtype == np.float32 and np.isfinite(array).all() for array in arrays.values()):
        raise ValueError("its weights are not all finite float32 numbers")
    layers = []
    for index, settings in enumerate(header["architecture"]):
        prefix = f"{index}."
        own = {k.removeprefix(prefix): a for k, a in arrays.items() if k.startswith(prefix)}
        kind = LAYERS[settings.pop("type")]
        if not all(isinstance(value, int | float) for value in settings.values()):
            raise ValueError("a layer's settings are not all numbers")
        layers.append(kind(**settings, **own))
    network = Network(layers)
    with np.errstate(all="ignore"):
        logits = network.logits(np.full((2, SIDE, SIDE), 255, np.uint8))
    if logits.shape not in [(10, 2), (11, 2)] or not np.isfinite(logits).all():
        raise ValueError("its network does not turn a 28x28 picture into ten or eleven scores")
    calibration = Calibration(**header["calibration"])
    if not all(1e-3 < value < math.inf for value in vars(calibration).values()):
        raise ValueError("its calibration is not positive")
    return Model(
        network,
        calibration,
        dict(header["recipe"]),
        {name: float(score) for name, score in header["scores"].items()},
        [{name: float(value) for name, value in point.items()} for point in header["history"]],
    )

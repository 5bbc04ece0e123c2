"""The weights file: one `.npz` of float32 arrays, and a JSON header that describes them."""

import json
import math
from pathlib import Path
from typing import Any

import numpy as np

from digitpad.errors import DigitpadError
from digitpad.models.model import BOX_ROWS, DIGIT, READS, Calibration, Model, Task, TaskName
from digitpad.models.npz import read_npz
from digitpad.nn.convolution import Convolution, MaxPool
from digitpad.nn.layers import Array, BatchNorm, Dense, Dropout, Layer, ReLU, Scale, Sigmoid, Tanh
from digitpad.nn.network import Network
from digitpad.system.outputs import replacing

FORMAT_VERSION = 2  # format 1 names no task: all of its networks read one digit
MAX_SIDE = 512  # of a declared input, since loading runs the network on a picture of that size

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
    "tanh": Tanh,
}


def layer_name(layer: Layer) -> str:
    for name, kind in LAYERS.items():
        if type(layer) is kind:
            return name
    raise DigitpadError(
        f"to save a {type(layer).__name__} layer, name it in models/weights.py's LAYERS"
    )


def save(model: Model, path: Path) -> None:
    arrays: dict[str, Any] = {}
    architecture = []
    for index, layer in enumerate(model.network.layers):
        settings: dict[str, Any] = {"type": layer_name(layer)}
        for name, value in vars(layer).items():
            if isinstance(value, np.ndarray):
                arrays[f"{index}.{name}"] = value.astype(np.float32)
            else:
                settings[name] = value
        architecture.append(settings)
    header = {
        "format_version": FORMAT_VERSION,
        "task": model.task.name,
        "input": {"height": model.task.height, "width": model.task.width},
        "alphabet": model.task.alphabet,
        "architecture": architecture,
        "calibration": vars(model.calibration),
        "recipe": model.recipe,
        "scores": model.scores,
        "history": model.history,
    }
    with replacing(path) as file:
        np.savez_compressed(file, header=np.array(json.dumps(header, allow_nan=False)), **arrays)


def load(path: Path, task: TaskName | None = None) -> Model:
    """The model in a file. Given a `task`, a model for any other is refused."""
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
        model = assemble(header, arrays)
    except DigitpadError:
        raise
    except Exception as error:  # whatever a wrong header or a wrong shape set off
        cause = f"it lacks {error}" if isinstance(error, KeyError) else str(error).split("\n")[0]
        raise DigitpadError(f"{path} is a damaged weights file: {cause[:120]}") from error
    if task:
        model.require(task, path)
    return model


def assemble(header: dict[str, Any], arrays: dict[str, Array]) -> Model:
    if not all(array.dtype == np.float32 and np.isfinite(array).all() for array in arrays.values()):
        raise ValueError("its weights are not all finite float32 numbers")
    layers = []
    for index, settings in enumerate(header["architecture"]):
        prefix = f"{index}."
        own = {k.removeprefix(prefix): a for k, a in arrays.items() if k.startswith(prefix)}
        kind = LAYERS[settings.pop("type")]
        layers.append(kind(**{name: setting(value) for name, value in settings.items()}, **own))
    network = Network(layers)
    task = declared_task(header)
    check_network(network, task)
    calibration = Calibration(**header["calibration"])
    if not all(1e-3 < value < math.inf for value in vars(calibration).values()):
        raise ValueError("its calibration is not positive")
    return Model(
        network,
        calibration,
        dict(header["recipe"]),
        {name: float(score) for name, score in header["scores"].items()},
        [{name: float(value) for name, value in point.items()} for point in header["history"]],
        task,
    )


def setting(value: object) -> float | tuple[int, int]:
    """A layer's setting is a number, or a pair such as (rows, columns), which JSON makes a list."""
    match value:
        case int() | float():
            return value
        case [int(first), int(second)]:
            return first, second
    raise ValueError("a layer's settings are not all numbers or pairs of whole numbers")


def declared_task(header: dict[str, Any]) -> Task:
    if header["format_version"] < 2:
        return DIGIT
    size, alphabet = header["input"], header["alphabet"]
    task = Task(header["task"], size["height"], size["width"], alphabet)
    if task.name not in READS:
        raise ValueError(f"its task is not one of {', '.join(READS)}")
    any_width = task.name == "line" and task.width is None
    sides = [task.height] if any_width else [task.height, task.width]
    if not all(type(side) is int and 0 < side <= MAX_SIDE for side in sides):
        raise ValueError(f"its input's sides are not whole numbers from 1 to {MAX_SIDE}")
    if not isinstance(alphabet, str) or not 0 < len(alphabet) == len(set(alphabet)):
        raise ValueError("its alphabet is not a string of different characters")
    return task


def check_network(network: Network, task: Task) -> None:
    """Run the network on the input that it declares, and see that it scores its alphabet."""
    _, height, width = task.example_shape
    characters, batch = len(task.alphabet), 2
    for tried in [width] if task.width else [width, width + height]:
        with np.errstate(all="ignore"):
            logits = network.output(np.ones((1, height, tried, batch), np.float32))
        if task.name == "digit":
            wanted = f"{characters} or {characters + 1} scores"
            fits = logits.shape in [(characters, batch), (characters + 1, batch)]
        else:
            wanted = f"columns of {characters + 1} scores"
            rows, *others = logits.shape[:2] + logits.shape[3:]
            fits = rows - (characters + 1) in (0, BOX_ROWS) and others == [1, batch]
        if not (fits and logits.size and np.isfinite(logits).all()):
            raise ValueError(f"its network does not turn a {height}x{tried} picture into {wanted}")

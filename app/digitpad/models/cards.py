"""What a user is told about a model."""

from dataclasses import dataclass
from typing import Any

from digitpad.models.model import Model, Task, TaskName
from digitpad.nn.convolution import Convolution, MaxPool
from digitpad.nn.layers import Dense
from digitpad.nn.network import Network


@dataclass
class ModelCard:
    name: str
    """What to pass as `model`."""
    task: TaskName
    """`digit` for one digit in a picture, `line` for whole numbers."""
    default: bool
    """Whether this model does its task when none is named."""
    description: str
    """One sentence from its recipe."""
    alphabet: str
    """The characters that it can answer."""
    architecture: str
    """Its input and its layers, in order."""
    parameters: int
    """The number of weights and biases."""
    multiply_adds: int
    """The work of one digit, or of a line four times as wide as it is high."""
    file_bytes: int
    """The size of its weights file."""
    scores: dict[str, float]
    """Accuracy from 0 to 1, by data set."""
    calibration: dict[str, float]
    """The temperature that divides its logits, and the thresholds of its statuses."""
    recipe: dict[str, Any]
    """The settings and data that it was trained with."""


def card_of(model: Model, name: str, default: bool, file_bytes: int) -> ModelCard:
    return ModelCard(
        name=name,
        task=model.task.name,
        default=default,
        description=str(model.recipe.get("description", "")),
        alphabet=model.task.alphabet,
        architecture=describe(model.network, model.task),
        parameters=model.network.size,
        multiply_adds=model.network.count_multiply_adds(model.task.example_shape),
        file_bytes=file_bytes,
        scores=model.scores,
        calibration=vars(model.calibration),
        recipe=model.recipe,
    )


def describe(network: Network, task: Task) -> str:
    """As in "28x28, conv 12@5x5, pool, dense 10"."""
    words = [f"{task.height}x{task.width}" if task.width else f"{task.height} high"]
    for layer in network.layers:
        if isinstance(layer, Convolution):
            filters, _, rows, columns = layer.weights.shape
            words.append(f"conv {filters}@{rows}x{columns}")
        elif isinstance(layer, Dense):
            words.append(f"dense {len(layer.bias)}")
        elif isinstance(layer, MaxPool):
            words.append("pool")
    return ", ".join(words)

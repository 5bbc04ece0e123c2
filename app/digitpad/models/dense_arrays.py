"""A dense network's weights as tutorials keep them, turned into layers of ours."""

from collections.abc import Iterable, Mapping
from typing import Any, Literal

import numpy as np

from digitpad.errors import DigitpadError
from digitpad.models.model import NOT_A_DIGIT, SIDE
from digitpad.nn.layers import Array, Dense

type Layout = Literal["W @ x", "x @ W"]  # a neuron's weights are a row, or a column

LAYOUTS: tuple[Layout, ...] = ("W @ x", "x @ W")
WANTED = "pass [(w1, b1), (w2, b2), ...]: each layer's weights and biases, from first to last"


def dense_layers(given: Any, layout: Layout | None = None) -> list[Dense]:
    if layout not in (None, *LAYOUTS):
        raise DigitpadError(f"layout must be {LAYOUTS[0]!r} or {LAYOUTS[1]!r}")
    pairs = paired(given)
    matrices = oriented([matrix for matrix, _ in pairs], layout)
    if (outputs := len(matrices[-1])) not in (NOT_A_DIGIT, NOT_A_DIGIT + 1):
        raise DigitpadError(f"the last layer has {outputs} outputs, and needs one for each digit")
    layers = []
    for number, (matrix, (_, bias)) in enumerate(zip(matrices, pairs, strict=True), 1):
        bias = np.zeros(len(matrix), np.float32) if bias is None else bias
        if bias.size not in (1, len(matrix)) or is_matrix(bias):
            raise DigitpadError(
                f"layer {number} has {len(matrix)} neurons, but its biases have the shape "
                f"{bias.shape}: pass one for each neuron"
            )
        layers.append(Dense(matrix.copy(), np.resize(bias, len(matrix))))
    return layers


def paired(given: Any) -> list[tuple[Array, Array | None]]:
    """From pairs, or from a list or a mapping of arrays, such as `w1, b1, w2, b2`."""
    if isinstance(given, str | bytes) or not isinstance(given, Iterable):
        raise DigitpadError(WANTED)
    items = list(given.values() if isinstance(given, Mapping) else given)
    if items and all(isinstance(item, tuple | list) and len(item) == 2 for item in items):
        pairs = [(numbers(w), None if b is None else numbers(b)) for w, b in items]
    else:
        arrays = [numbers(item) for item in items]
        matrices = [array for array in arrays if is_matrix(array)]
        biases: list[Array | None] = [array for array in arrays if not is_matrix(array)]
        if len(biases) not in (0, len(matrices)):
            raise DigitpadError(f"{len(matrices)} matrices have {len(biases)} biases: {WANTED}")
        pairs = list(zip(matrices, biases or [None] * len(matrices), strict=True))
    if not pairs:
        raise DigitpadError(f"there are no weights: {WANTED}")
    for number, (matrix, _) in enumerate(pairs, 1):
        if matrix.ndim != 2:
            raise DigitpadError(
                f"layer {number}'s weights have the shape {matrix.shape}, "
                f"and a dense layer's are a matrix: {WANTED}"
            )
    return pairs


def numbers(given: Any) -> Array:
    try:
        with np.errstate(over="ignore"):
            array = np.asarray(given).astype(np.float32)
    except (TypeError, ValueError, RuntimeError) as error:
        raise DigitpadError(f"one item is not an array of numbers: {WANTED}") from error
    if not np.isfinite(array).all():
        raise DigitpadError("some weights are NaN or infinite: their training may have diverged")
    return array


def is_matrix(array: Array) -> bool:
    """Not one number, a row or a column."""
    return array.size != max(array.shape, default=1)


def oriented(matrices: list[Array], layout: Layout | None) -> list[Array]:
    """Each as (outputs, inputs). A square one fits either way, so it follows the others."""
    own_layouts: list[Layout | None] = []
    inputs = SIDE**2
    for number, matrix in enumerate(matrices, 1):
        rows, columns = matrix.shape
        if inputs not in matrix.shape:
            hint = "pass its biases apart" if inputs + 1 in matrix.shape else "check their order"
            raise DigitpadError(
                f"layer {number} gets {inputs} inputs, but its weights are {rows}x{columns}: {hint}"
            )
        own_layouts.append(None if rows == columns else "W @ x" if columns == inputs else "x @ W")
        inputs = rows + columns - inputs
    seen = {own for own in own_layouts if own}
    if None in own_layouts and not layout and len(seen) != 1:
        raise DigitpadError(
            f"layer {own_layouts.index(None) + 1} is square, and the others do not show which way "
            f"round: pass layout={LAYOUTS[0]!r} or layout={LAYOUTS[1]!r}"
        )
    return [
        matrix if (own or layout or min(seen)) == "W @ x" else matrix.T
        for matrix, own in zip(matrices, own_layouts, strict=True)
    ]

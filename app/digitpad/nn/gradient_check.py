"""The oracle for every derivative: nudge one number and see what changes."""

from collections.abc import Callable
from copy import deepcopy

import numpy as np
from numpy.testing import assert_allclose

from digitpad.nn.layers import Array, Layer, Step

NUDGE = 1e-6  # far above float64's rounding, and too small for a curve to bend in


def finite_differences(function: Callable[[], float], array: Array) -> Array:
    """The gradient of `function()` with respect to `array`, which is changed and put back."""
    if array.dtype != np.float64:
        raise TypeError(f"a nudge would be lost in the rounding of {array.dtype}: use float64")
    gradient = np.zeros_like(array)
    for index in np.ndindex(array.shape):
        value = array[index]
        array[index] = value + NUDGE
        above = function()
        array[index] = value - NUDGE
        gradient[index] = (above - function()) / (2 * NUDGE)
        array[index] = value
    return gradient


def check_gradients(layer: Layer, x: Array, training: bool = False) -> None:
    """Raise AssertionError if a layer's derivatives differ from finite differences at `x`."""
    layer, x = in_float64(layer), np.array(x, np.float64)

    def forward() -> Step:  # the same random choices each time
        return layer.forward_training(x, np.random.default_rng(1)) if training else layer.forward(x)

    step = forward()
    dy = np.random.default_rng(2).normal(size=step.output.shape)  # all ones would hide mixed axes
    claims = [step.input_gradient(dy), *step.parameter_gradients(dy)]
    if len(claims) != 1 + len(layer.parameters):
        raise AssertionError("the layer must give one gradient for each of its `parameters`")
    for index, (claim, array) in enumerate(zip(claims, [x, *layer.parameters], strict=True)):
        measured = finite_differences(lambda: float(np.vdot(forward().output, dy)), array)
        which = f"the gradient of parameter {index - 1}" if index else "input_gradient"
        fault = f"{type(layer).__name__}: {which} is wrong"
        assert_allclose(claim, measured, rtol=1e-5, atol=1e-6, err_msg=fault, strict=True)


def in_float64(layer: Layer) -> Layer:
    copy = deepcopy(layer)
    for name, value in vars(copy).items():
        if isinstance(value, np.ndarray) and value.dtype.kind == "f":
            vars(copy)[name] = value.astype(np.float64)
    return copy

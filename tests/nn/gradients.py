"""The oracle for every derivative: nudge one number and see what changes."""

import numpy as np
from numpy.testing import assert_allclose


def finite_differences(function, array, nudge=1e-6):
    """The gradient of `function()` with respect to `array`, which is changed and put back."""
    assert array.dtype == np.float64
    gradient = np.zeros_like(array)
    for index in np.ndindex(array.shape):
        value = array[index]
        array[index] = value + nudge
        above = function()
        array[index] = value - nudge
        gradient[index] = (above - function()) / (2 * nudge)
        array[index] = value
    return gradient


def check_gradients(layer, x, training=False):
    """Compare a layer's derivatives with finite differences, for a random upstream gradient."""

    def forward():  # the same random choices each time
        return layer.forward_training(x, np.random.default_rng(1)) if training else layer.forward(x)

    step = forward()
    dy = np.random.default_rng(2).normal(size=step.output.shape)
    gradients = [step.input_gradient(dy), *step.parameter_gradients(dy)]
    for gradient, array in zip(gradients, [x, *layer.parameters], strict=True):
        expected = finite_differences(lambda: np.vdot(forward().output, dy), array)
        assert_allclose(gradient, expected, rtol=1e-5, atol=1e-6, strict=True)

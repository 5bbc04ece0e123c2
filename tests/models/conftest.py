import numpy as np
import pytest

from digitpad.models.model import Calibration, Model, Task
from digitpad.nn import initialise
from digitpad.nn.convolution import MaxPool
from digitpad.nn.network import Network


@pytest.fixture
def line_model():
    rng = np.random.default_rng(0)
    first, last = initialise.convolution(1, 2, 3, rng), initialise.convolution(2, 4, 3, rng)
    task = Task("line", 8, None, "01.")
    return Model(Network([first, MaxPool(), last]), Calibration(1.5, 0.8), task=task)

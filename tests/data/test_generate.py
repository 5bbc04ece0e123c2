import numpy as np
import pytest

from digitpad.data.dataset import Dataset, join
from digitpad.data.generate import generate
from digitpad.models.model import NOT_A_DIGIT


@pytest.mark.parametrize("real", [0, 1, 100])
def test_any_number_of_real_pictures_will_do(few, real):
    doodles = Dataset("doodles", few.pictures[:real].mT, np.full(real, NOT_A_DIGIT, np.uint8))
    source = join([few[:real], doodles])
    made, again = (generate(source, 400, np.random.default_rng(0)) for _ in range(2))
    assert len(made) == 400
    assert set(made.labels) == set(range(11))
    assert made.pictures.any(axis=(1, 2)).all()
    assert np.array_equal(made.pictures, again.pictures)

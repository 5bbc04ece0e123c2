from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from digitpad.data.dataset import Dataset, join
from digitpad.training.recipes import RECIPES
from digitpad.training.train import gather, with_generated


def distinct(data):
    return {picture.tobytes() for picture in data.pictures}


@given(st.integers(1, 70_000))
def test_a_split_keeps_every_image_once(count):
    training, validation = Dataset("numbered", np.arange(count), np.arange(count)).hold_back()
    assert join([training, validation]).labels.tolist() == list(range(count))
    assert len(training) >= 0.8 * count
    assert len(validation) or count < 5


@pytest.mark.parametrize(
    "changes", [{}, {"limit": 300}, {"repeats": 3}, {"generated": 50}], ids=str
)
def test_no_picture_is_on_both_sides_even_when_sources_repeat_each_other(few, changes):
    recipe = replace(RECIPES["quick"], **changes)
    copies = join([few[:300], few[:300], few[-20:]])
    training, validation = gather(recipe, few, [copies])
    if recipe.generated:
        rng = np.random.default_rng(0)
        training, validation = with_generated(training, validation, recipe.generated, None, rng)
    assert len(validation) > 20
    assert not distinct(training) & distinct(validation)
    assert len(training) == changes.get("limit", len(training))


def test_data_sorted_by_label_is_validated_on_every_digit(few):
    in_order = few[np.argsort(few.labels, kind="stable")]
    _, validation = gather(RECIPES["quick"], None, [in_order])
    assert len(set(validation.labels)) >= 9

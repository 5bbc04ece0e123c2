import pytest

from digitpad.reading.results import Field
from digitpad.reading.upright import upright_turn


@pytest.mark.parametrize(
    ("texts", "tried"),
    [("2574", []), ("10", []), ("1906", [180]), ("? ? 0", [90, 180, 270])],
)
def test_only_turns_that_could_win_are_read(texts, tried):
    fields = [Field(text, "ok", 0.99, (0, 0, 1, 1), 0, []) for text in texts.split()]
    asked = []
    assert upright_turn(fields, lambda degrees: asked.append(degrees) or []) == 0
    assert asked == tried

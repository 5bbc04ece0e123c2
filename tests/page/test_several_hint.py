import re
from functools import partial

import numpy as np
from playwright.sync_api import expect

LETTERS = {
    "A": [[(0, 1), (0.5, 0), (1.1, 1)], [(0.2, 0.6), (0.9, 0.6)]],
    "K": [[(0, 0), (0, 1)], [(0.7, 0), (0.1, 0.5), (0.8, 1)]],
    "M": [[(0, 1), (0.2, 0), (0.6, 0.9), (1, 0), (1.2, 1)]],
    "W": [[(0, 0), (0.3, 1), (0.6, 0.2), (0.9, 1), (1.2, 0)]],
}


def hint_for(visitor, draw):
    visitor.requests.clear()
    draw()
    visitor.settle()
    assert "read" in visitor.called()
    return visitor.page.locator("#several")


def test_a_letter_is_not_counted_as_digits(visitor):
    for letter, shape in LETTERS.items():
        strokes = visitor.on_screen([np.array(stroke) for stroke in shape])
        expect(hint_for(visitor, partial(visitor.trace, strokes)), letter).to_be_hidden()
        expect(visitor.prediction, letter).not_to_contain_text(re.compile(r"\d"))
        visitor.click("Clear")


def test_ten_is_two_digits_and_not_a_zero(visitor):
    expect(hint_for(visitor, lambda: visitor.write("10"))).to_contain_text("2 digits")
    expect(visitor.prediction).not_to_contain_text(re.compile(r"\d"))

import gzip
import json

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.page.browser import PHONE, chromium_only
from tests.page.handwriting import written

REPLAYS = 200
POINTS_PER_DIGIT = 14


def thinned(strokes):
    """Only the points that shape the digit most, since each mouse movement takes a frame."""
    kept = [{0, len(stroke) - 1} for stroke in strokes]

    def error(which, at):
        before = strokes[which][max(other for other in kept[which] if other <= at)]
        after = strokes[which][min(other for other in kept[which] if other >= at)]
        run, offset = after - before, strokes[which][at] - before
        return np.hypot(*(offset - run * np.clip(offset @ run / (run @ run or 1), 0, 1)))

    points = [(which, at) for which, stroke in enumerate(strokes) for at in range(len(stroke))]
    while sum(map(len, kept)) < POINTS_PER_DIGIT:
        worst, which, at = max((error(*point), *point) for point in points)
        if worst < 15:  # of 1000
            break
        kept[which].add(at)
    return [stroke[sorted(chosen)] for stroke, chosen in zip(strokes, kept, strict=True)]


def test_real_handwriting_at_random_sizes_and_places(visitor, check, capsys):
    with gzip.open(check / "tablet-digits.jsonl.gz") as lines:
        drawings = [json.loads(line) for line in lines]
    random = np.random.default_rng(0)
    right = 0
    for index in random.choice(len(drawings), REPLAYS, replace=False):
        strokes = thinned([np.array(stroke, float) for stroke in drawings[index]["strokes"]])
        size, place = random.uniform(0.2, 0.9), random.uniform(0.15, 0.85, 2)
        visitor.trace(visitor.on_screen(strokes, size, place))
        visitor.settle()
        right += visitor.prediction.text_content() == drawings[index]["label"]
        visitor.page.keyboard.press("c")
    with capsys.disabled():
        print(f"\nTablet digits replayed with the mouse: {right} of {REPLAYS} right")
    assert right >= 0.97 * REPLAYS


def test_the_answer_comes_before_the_pen_lifts(visitor):
    (stroke,) = visitor.on_screen(written("7"))
    visitor.page.mouse.move(*stroke[0])
    visitor.page.mouse.down()
    for point in stroke[1:]:
        visitor.page.mouse.move(*point)
    expect(visitor.prediction).to_have_text("7")
    expect(visitor.page.locator("#bars .highest .label")).to_have_text("7")
    expect(visitor.page.locator("#announcer")).to_be_empty()
    visitor.page.mouse.up()
    expect(visitor.page.locator("#announcer")).to_contain_text("7")


@chromium_only("the pointer moves by whole pixels")
def test_the_posted_picture_is_in_mnist_form_whatever_the_size(visitor):
    visitor.write("7", size=0.9)
    large = visitor.last_posted()
    assert np.array_equal(visitor.pixels("#seen")[..., 0] > 136, large > 127)
    visitor.click("Clear")
    visitor.write("7", size=0.15, place=(0.9, 0.1))
    assert np.abs(visitor.last_posted() - large).max() <= 8
    assert large.any(axis=1).sum() == 20
    assert large[:, 14][:10].sum() / 255 == pytest.approx(2.2, abs=0.15)  # across the top bar
    centre = (np.indices(large.shape) * large).sum(axis=(1, 2)) / large.sum()
    assert centre == pytest.approx([14, 14], abs=0.5)


def test_a_finger_draws_without_scrolling_and_a_second_is_ignored(visit):
    visitor = visit(**PHONE)
    touch = visitor.touch
    (stroke,) = visitor.on_screen(written("7"))
    upwards, palm = stroke[::-1], stroke[-1] + 50
    touch("touchStart", upwards[0])
    touch("touchStart", upwards[0], palm)
    for point in upwards[1:]:
        touch("touchMove", point, palm)
    touch("touchEnd")
    expect(visitor.prediction).to_have_text("7")
    expect(visitor.ink).to_have_count(1)
    assert visitor.page.evaluate("scrollY") == 0


def test_ink_lands_under_the_pointer_at_a_pixel_ratio_of_one_and_a_half(visit):
    visitor = visit(device_scale_factor=1.5)
    (stroke,) = visitor.on_screen(written("7"), size=0.4, place=(0.9, 0.8))
    visitor.trace([stroke])
    expect(visitor.prediction).to_have_text("7")
    box = visitor.ink.bounding_box()
    middle = [box["x"] + box["width"] / 2, box["y"] + box["height"] / 2]
    assert middle == pytest.approx((stroke.min(axis=0) + stroke.max(axis=0)) / 2, abs=1)


@chromium_only("the pointer moves by whole pixels")
def test_a_drawing_can_be_finished_after_a_resize(visitor):
    visitor.trace(visitor.on_screen(written("4"))[:1])
    visitor.page.set_viewport_size({"width": 340, "height": 700})
    visitor.trace(visitor.on_screen(written("4"))[1:])
    visitor.settle()
    resized = visitor.last_posted()
    expect(visitor.ink).to_have_count(2)
    visitor.click("Clear")
    visitor.write("4")
    assert np.abs(visitor.last_posted() - resized).max() <= 8


def test_undo_takes_back_a_stroke_and_a_clear(visitor):
    visitor.write("4")
    visitor.page.locator("#clear").click()
    expect(visitor.ink).to_have_count(0)
    expect(visitor.prediction).to_be_empty()
    expect(visitor.page.locator("#bars .highest")).to_have_count(0)
    visitor.click("Undo")
    expect(visitor.prediction).to_have_text("4")
    visitor.click("Undo")
    expect(visitor.ink).to_have_count(1)
    expect(visitor.prediction).not_to_have_text("4")


def test_keys(visitor):
    press = visitor.page.keyboard.press
    visitor.write("4")
    for clear, undo in [("c", "z"), ("Escape", "Control+z"), ("Delete", "Backspace")]:
        press(clear)
        expect(visitor.ink).to_have_count(0)
        press(undo)
        expect(visitor.ink).to_have_count(2)
    press("Control+c")
    expect(visitor.ink).to_have_count(2)
    for key, panel in [("i", "#inside"), ("w", "#why"), ("m", "#compare")]:
        press(key)
        expect(visitor.page.locator(panel)).to_have_attribute("open", "")
    press("n")
    expect(visitor.page.locator("#number-pad")).to_be_visible()
    press("c")  # clears the pad on show, not the hidden one
    press("d")
    expect(visitor.ink).to_have_count(2)


@pytest.mark.parametrize("view", ["digit", "number"])
def test_a_phone_needs_no_sideways_scrolling_and_the_pad_stays_put(visit, server, view):
    visitor = visit(f"{server}/#{view}", **PHONE)
    before = visitor.pad.bounding_box()
    visitor.write("30")
    assert visitor.pad.bounding_box() == before
    assert visitor.page.evaluate("document.documentElement.scrollWidth") <= 360


def test_unsure_answers_are_put_in_words(visitor):
    said = visitor.page.evaluate(
        """async () => {
            const { verdict } = await import("./static/common/words.js");
            const probabilities = [0, 0.6, 0, 0, 0.1, 0, 0, 0.3, 0, 0];
            return ["ok", "unsure", "not_a_digit"]
                .map(status => verdict({ status, digit: 1, probabilities }));
        }"""
    )
    assert said == ["that's a 1", "probably 1, maybe 7", "that doesn't look like a digit"]


def test_a_slipped_click_is_no_digit_and_a_stray_dot_changes_nothing(visitor):
    box = visitor.pad.bounding_box()
    visitor.trace([np.array([[40, 40], [40, 42]]) + np.array([box["x"], box["y"]])])
    visitor.settle()
    expect(visitor.page.locator("#words")).to_have_text("keep going…")
    expect(visitor.prediction).to_be_empty()
    visitor.write("3", size=0.2)
    with_dot = visitor.last_posted()
    visitor.click("Clear")
    visitor.write("3", size=0.2)
    assert np.array_equal(visitor.last_posted(), with_dot)

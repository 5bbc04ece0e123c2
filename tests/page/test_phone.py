"""Small screens and fingers."""

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.page.browser import PHONE
from tests.page.handwriting import encoded, image_file, table_picture, written

SMALL_WINDOWS = [(375, 553), (667, 375), (844, 390), (740, 340), (640, 400)]


def middle(locator):
    box = locator.bounding_box()
    return np.array([box["x"] + box["width"] / 2, box["y"] + box["height"] / 2])


def swipe(visitor, points):
    visitor.touch("touchStart", points[0])
    for point in points[1:]:
        visitor.touch("touchMove", point)
    visitor.touch("touchEnd")


@pytest.mark.parametrize(
    ("view", "answer"), [("digit", "#prediction"), ("number", "#number-text button")]
)
def test_pad_answer_clear_and_messages_fit_a_small_window(visit, server, view, answer):
    visitor = visit(f"{server}/#{view}", **PHONE)

    def assert_in_every_window(*selectors):
        for width, height in SMALL_WINDOWS:
            visitor.page.set_viewport_size({"width": width, "height": height})
            for selector in selectors:
                expect(visitor.view.locator(selector).first).to_be_in_viewport(ratio=0.9)
            assert visitor.page.evaluate("document.documentElement.scrollWidth") <= width

    visitor.write("7")
    assert_in_every_window(".pad", ".clear", answer)
    visitor.page.context.set_offline(True)
    visitor.write("1", place=(0.1, 0.5))
    assert_in_every_window(".pad", ".clear", ".trouble")


@pytest.mark.parametrize("view", ["digit", "number"])
def test_a_pinch_draws_nothing(visit, server, view):
    visitor = visit(f"{server}/#{view}", **PHONE)
    centre, apart = middle(visitor.pad), np.array([12, 6])
    visitor.touch("touchStart", centre - apart)
    visitor.touch("touchStart", centre - apart, centre + apart)
    for spread in range(2, 7):
        visitor.touch("touchMove", centre - spread * apart, centre + spread * apart)
    visitor.touch("touchEnd")
    expect(visitor.pad).to_have_attribute("data-holds", "nothing")
    swipe(visitor, visitor.on_screen(written("7"))[0])
    expect(visitor.ink).to_have_count(1)


def test_a_tap_just_after_a_quick_stroke_counts(visit):
    visitor = visit(**PHONE)
    start, clear = middle(visitor.pad) - [0, 100], middle(visitor.page.locator("#clear"))
    for _ in range(5):
        swipe(visitor, [start + np.array([0, 40 * step]) for step in range(6)])
        swipe(visitor, [clear])
        expect(visitor.ink).to_have_count(0)


def test_a_finger_on_a_photo_scrolls_the_page(visit):
    visitor = visit(**PHONE)
    visitor.choose_file(image_file("3"))
    expect(visitor.prediction).to_have_text("3")
    swipe(visitor, [middle(visitor.pad) - [0, 20 * step] for step in range(6)])
    visitor.page.wait_for_function("() => scrollY > 0")
    expect(visitor.pad).to_have_attribute("data-holds", "image")


def test_a_long_number_stays_on_one_line_with_the_warning_and_copy_by_the_picture(visit, server):
    phone = visit(f"{server}/#number", **PHONE)
    phone.choose_file(image_file("7034" * 5, size=(2800, 260)))
    expect(phone.fields).to_have_count(1)
    number = phone.fields.bounding_box()
    size = phone.fields.evaluate("field => parseFloat(getComputedStyle(field).fontSize)")
    assert number["height"] < 2 * size
    assert number["x"] + number["width"] <= 360
    picture = phone.view.locator(".mount").bounding_box()
    for near in [phone.words, phone.page.locator("#copy")]:
        assert 0 < near.bounding_box()["y"] - picture["y"] - picture["height"] < 90


def test_a_table_is_corrected_by_touch(visit, server):
    phone = visit(f"{server}/#table", **PHONE)
    phone.choose_file(encoded(table_picture([["70", "34", "47", "30", "43"] * 2] * 3)))
    phone.fields.last.tap()
    expect(phone.checker).to_be_in_viewport(ratio=0.99)
    expect(phone.entry).not_to_be_focused()  # or a keyboard would cover the page
    assert middle(phone.fields.last)[1] < phone.checker.bounding_box()["y"]
    assert phone.page.evaluate("document.documentElement.scrollWidth") <= 360
    phone.entry.fill("48")
    phone.page.get_by_role("button", name="Accept").tap()
    expect(phone.fields.last).to_have_text("48")

"""Correcting an answer, and what becomes of the examples."""

import zipfile

import numpy as np
from playwright.sync_api import expect

from digitpad.data.sources import load_data
from tests.page.browser import PHONE, chromium_only
from tests.page.handwriting import image_file

ZIGZAG = [np.array([(0, 0), (2, 8), (4, 2), (6, 8), (8, 0)])]
ANOTHER_ZIGZAG = [np.array([(0, 1), (2.5, 8), (4, 3), (6, 7.6), (8.4, 0)])]


def draw(visitor, strokes):
    visitor.page.keyboard.press("c")
    visitor.trace(visitor.on_screen(strokes))
    visitor.settle()


def teach(visitor, choice):
    visitor.click("Not right? Teach it")
    visitor.page.locator("#choices").get_by_role("button", name=choice, exact=True).click()
    visitor.settle()


def test_a_correction_holds_at_once_after_a_reload_and_until_it_is_removed(visitor):
    page, tiles = visitor.page, visitor.page.locator("#taught li")
    expect(page.locator("#correct, #choices, #taught").locator("visible=true")).to_have_count(0)
    draw(visitor, ZIGZAG)
    teach(visitor, "5")
    teach(visitor, "3")  # a change of mind
    expect(visitor.prediction).to_have_text("3")
    expect(tiles).to_have_text(["3"])

    page.reload()
    draw(visitor, ANOTHER_ZIGZAG)
    expect(visitor.prediction).to_have_text("3")
    expect(page.locator("#certainty")).to_contain_text("as you taught")
    visitor.toggle("inside")
    page.locator("#inside select").select_option("quick")
    expect(page.locator("#certainty")).to_contain_text("as you taught · model quick")

    visitor.click("Remove this example of a 3")
    expect(page.locator("#certainty")).not_to_contain_text("as you taught")
    visitor.click("Put back 1")
    expect(visitor.prediction).to_have_text("3")
    visitor.click("Remove all")
    assert page.evaluate("localStorage.length") == 0


def test_an_image_and_no_digit_are_taught_and_download_as_training_data(visitor, tmp_path):
    visitor.choose_file(image_file("X"))
    teach(visitor, "8")
    expect(visitor.prediction).to_have_text("8")
    visitor.write("7")
    seen = visitor.pixels("#seen")[..., 0]
    teach(visitor, "No digit")
    expect(visitor.page.locator("#bars .highest .label")).to_have_text("none")
    zipfile.ZipFile(visitor.download("Download")).extractall(tmp_path)
    data = load_data(tmp_path / "my-hand")
    assert data.labels.tolist() == [8, 10]
    assert np.corrcoef(data.pictures[1].ravel(), seen.ravel())[0, 1] > 0.98


@chromium_only("a request cannot be passed on with its body")
def test_a_hand_for_other_weights_is_taught_again(visitor, server):
    def from_other_weights(route):
        route.fulfill(response=route.fetch(url=f"{server}/teach?model=quick"))

    draw(visitor, ZIGZAG)
    visitor.page.route("**/teach", from_other_weights, times=2)
    visitor.page.keyboard.type("e3")
    expect(visitor.prediction).to_have_text("3")
    assert visitor.called().count("teach") == 3


def test_on_a_phone_that_stores_nothing(visit):
    phone = visit(**PHONE)
    phone.page.evaluate("() => { Storage.prototype.setItem = () => { throw new Error() } }")
    before = phone.pad.bounding_box()
    draw(phone, ZIGZAG)
    assert phone.pad.bounding_box() == before
    phone.click("Not right? Teach it")
    expect(phone.page.locator("#choices")).to_be_in_viewport(ratio=0.99)
    phone.page.keyboard.press("Escape")
    expect(phone.ink).to_have_count(1)
    teach(phone, "3")
    expect(phone.prediction).to_have_text("3")
    expect(phone.page.locator(".verdict")).to_be_in_viewport(ratio=0.99)
    expect(phone.page.locator("#taught")).to_contain_text("Download them to keep them")

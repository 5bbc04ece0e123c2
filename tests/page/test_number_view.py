import numpy as np
import pytest
from playwright.sync_api import expect

from tests.page.handwriting import image_file, placed, written


@pytest.fixture
def writer(visit, server):
    return visit(f"{server}/#number", permissions=["clipboard-read", "clipboard-write"])


def text(visitor):
    return visitor.page.locator("#number-text")


def assert_boxes_surround(visitor, digits):
    """`digits` are single strokes, in the window's coordinates."""
    boxes = visitor.pad.locator(".boxes .digit").all()
    for box, stroke in zip((box.bounding_box() for box in boxes), digits, strict=True):
        corner = np.array([box["x"], box["y"]])
        far_corner = corner + np.array([box["width"], box["height"]])
        gaps = np.concatenate([stroke.min(axis=0) - corner, far_corner - stroke.max(axis=0)])
        assert (gaps > 0).all()
        assert (gaps < 0.2 * box["height"]).all()


def test_a_drawn_number_is_read_and_boxed(writer):
    strokes = writer.on_screen(written("707"), size=0.5, place=(0.8, 0.3))
    writer.trace(strokes)
    writer.settle()
    expect(text(writer)).to_have_text("707")
    assert_boxes_surround(writer, strokes)
    expect(writer.page.locator("#announcer")).to_contain_text("7 0 7")


def test_a_decimal_point_is_kept_and_a_digit_shows_its_probabilities(writer):
    writer.write("7.4")
    expect(text(writer)).to_have_text("7.4")
    expect(writer.pad.locator(".boxes .mark")).to_have_count(1)
    text(writer).get_by_role("button").last.click()
    expect(writer.page.locator("#chosen-digit .highest .label")).to_have_text("4")
    expect(writer.pad.locator(".boxes .digit").last).to_contain_class("chosen")


@pytest.mark.parametrize("plain_http", [False, True])
def test_two_lines_are_copied_as_two_lines(writer, plain_http):
    lower = [stroke + np.array([0, 1.6]) for stroke in written("47")]
    writer.trace(writer.on_screen(written("70") + lower, size=0.8))
    writer.settle()
    writer.page.evaluate("window.clipboard = navigator.clipboard; clipboard.writeText('')")
    if plain_http:
        writer.page.evaluate("delete Navigator.prototype.clipboard")
    writer.click("Copy")
    expect(writer.page.locator("#copy")).to_have_text("Copied")
    assert writer.page.evaluate("clipboard.readText()").splitlines() == ["70", "47"]


def test_a_length_that_does_not_match_is_flagged(writer):
    writer.write("70")
    writer.page.get_by_label("Digits expected").fill("9")
    expect(writer.page.locator("#number-words")).to_contain_text("9 expected")
    expect(writer.page.locator("#number-answer")).not_to_have_attribute("data-status", "ok")


def test_an_unsure_digit_is_marked_and_chosen(writer):
    def doubt_the_second(route):
        reading = route.fetch().json()
        for at, digit in enumerate(reading["digits"]):
            digit["status"] = "unsure" if at == 1 else "ok"
        route.fulfill(json=reading | {"status": "unsure"})

    writer.page.route("**/read", doubt_the_second)
    writer.choose_file(image_file("707"))
    expect(text(writer).locator(".unsure")).to_have_text("0")
    expect(writer.pad.locator(".boxes .unsure.chosen")).to_have_count(1)
    expect(writer.page.locator("#chosen-digit")).to_contain_text("Digit 2 of 3: probably 0")


@pytest.mark.parametrize(("kind", "displayed"), [("JPEG", "img"), ("TIFF", ".no-preview")])
def test_a_photo_is_boxed_even_if_the_browser_cannot_display_it(writer, kind, displayed):
    width, height = 480, 240
    writer.choose_file(image_file("707", kind, (width, height)))
    expect(text(writer)).to_have_text("707")
    expect(writer.pad.locator(displayed)).to_be_visible()
    pad = writer.pad.bounding_box()
    scale = pad["height"] / height
    corner = np.array([pad["x"] + (pad["width"] - width * scale) / 2, pad["y"]])
    in_file = placed(written("707"), (width, height), 0.6, (0.5, 0.5))
    assert_boxes_surround(writer, [corner + stroke * scale for stroke in in_file])
    writer.pad.locator(".boxes .digit").nth(1).click()
    expect(writer.page.locator("#chosen-digit .highest .label")).to_have_text("0")
    writer.click("Clear")
    expect(text(writer)).to_be_empty()
    expect(writer.pad.locator(".boxes rect")).to_have_count(0)


def test_a_phone_offers_its_camera(visit, server):
    phone = visit(f"{server}/#number", has_touch=True, is_mobile=True)
    with phone.page.expect_file_chooser() as chooser:
        phone.click("Photo")
    assert chooser.value.element.get_attribute("capture") == "environment"


@pytest.mark.parametrize("drawn", [True, False])
def test_several_digits_on_the_digit_pad_are_carried_over(visitor, drawn):
    if drawn:
        visitor.write("70", size=0.8)
    else:
        visitor.choose_file(image_file("70"))
    visitor.click("Read it as a number")
    expect(visitor.page.locator("#number-pad")).to_be_visible()
    expect(text(visitor)).to_have_text("70")
    visitor.page.go_back()
    expect(visitor.page.locator("#pad")).to_be_visible()

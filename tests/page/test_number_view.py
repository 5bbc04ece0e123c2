import numpy as np
import pytest
from playwright.sync_api import expect

from tests.page.handwriting import encoded, image_file, picture, placed, written

COPY_AS_A_SPREADSHEET_DOES = """([text, picture]) => navigator.clipboard.write([new ClipboardItem({
    "text/plain": new Blob([text], { type: "text/plain" }),
    "image/png": new Blob([new Uint8Array(picture)], { type: "image/png" }),
})])"""


def text(visitor):
    return visitor.page.locator("#number-text")


def boxes(visitor):
    return visitor.view.locator(".boxes rect:visible")


def assert_box_surrounds(visitor, strokes):
    """`strokes` are in the window's coordinates."""
    box, points = boxes(visitor).bounding_box(), np.concatenate(strokes)
    corner = np.array([box["x"], box["y"]])
    far_corner = corner + np.array([box["width"], box["height"]])
    gaps = np.concatenate([points.min(axis=0) - corner, far_corner - points.max(axis=0)])
    assert (gaps > 0).all()
    assert (gaps < 0.2 * box["height"]).all()


def click_box(visitor, across, down):
    box = boxes(visitor).bounding_box()
    visitor.page.mouse.click(box["x"] + across * box["width"], box["y"] + down * box["height"])


def test_a_drawn_number_is_read_and_boxed(writer):
    strokes = writer.on_screen(written("707"), size=0.5, place=(0.8, 0.3))
    writer.trace(strokes)
    writer.settle()
    expect(text(writer)).to_have_text("707")
    assert_box_surrounds(writer, strokes)
    expect(writer.page.locator("#announcer")).to_contain_text("7 0 7")


def test_a_decimal_point_is_kept(writer):
    writer.write("7.4")
    expect(text(writer)).to_have_text("7.4")


def test_clicking_a_box_on_ink_chooses_it_and_only_the_baseline_takes_a_point(writer):
    writer.write("4730")
    strokes = writer.ink.count()
    click_box(writer, 0.5, 0.5)
    expect(writer.entry).to_have_value("4730")
    expect(writer.entry).to_be_focused()
    expect(writer.ink).to_have_count(strokes)
    click_box(writer, 0.47, 0.9)
    expect(writer.ink).to_have_count(strokes + 1)
    expect(writer.checker).to_be_hidden()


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


@pytest.mark.parametrize("change", ["stroke", "length"])
def test_a_pending_reading_cannot_be_copied_and_claims_no_confidence(writer, change):
    writer.write("70", place=(0.2, 0.5))
    writer.hold("read")
    if change == "stroke":
        writer.trace(writer.on_screen(written("7"), place=(0.7, 0.5)))
    else:
        writer.page.get_by_label("Digits expected").fill("3")
    expect(writer.words).to_have_text("Reading…")
    expect(text(writer)).to_have_css("opacity", "0.3")
    expect(boxes(writer)).to_have_count(0)
    for button in ["Copy", "Excel", "CSV"]:
        expect(writer.page.get_by_role("button", name=button)).to_be_disabled()


def test_a_wrong_length_marks_the_number_until_it_is_mended(writer):
    answer = writer.page.locator("#number-answer")
    writer.choose_file(image_file("70"))
    writer.page.get_by_label("Digits expected").fill("9")
    expect(writer.words).to_contain_text("2 digits, but 9 expected")
    expect(answer).to_have_attribute("data-status", "unsure")
    expect(writer.fields).to_have_class("unsure")
    expect(boxes(writer)).to_contain_class("unsure")
    writer.click("Next doubtful")
    expect(writer.checker).to_contain_text("doubtful")
    expect(writer.checker).not_to_contain_text("%")
    writer.entry.press("Enter")
    expect(writer.fields).to_have_class("checked")
    expect(answer).to_have_attribute("data-status", "unsure")
    writer.correct(writer.fields, "123456789")
    expect(answer).to_have_attribute("data-status", "ok")


def test_a_length_out_of_range_is_put_in_words(writer):
    length = writer.page.get_by_label("Digits expected")
    writer.choose_file(image_file("70"))
    length.fill("200")
    expect(writer.words).to_contain_text("200 expected")
    length.fill("201")
    expect(writer.words).to_have_text("Digits expected must be a whole number from 1 to 200.")
    expect(writer.fields).to_have_text("70")
    expect(writer.page.get_by_role("alert")).to_have_count(0)


@pytest.mark.parametrize("kind", ["JPEG", "TIFF"])
def test_a_photo_is_shown_and_boxed_even_if_the_browser_cannot_decode_it(writer, kind):
    size = (480, 240)
    writer.choose_file(image_file("707", kind, size))
    expect(text(writer)).to_have_text("707")
    shown = writer.view.locator(".paper canvas").bounding_box()
    corner, scale = np.array([shown["x"], shown["y"]]), shown["width"] / size[0]
    in_file = placed(written("707"), size, 0.6, (0.5, 0.5))
    assert_box_surrounds(writer, [corner + stroke * scale for stroke in in_file])
    click_box(writer, 1.05, 0.5)  # a near miss counts, so that tiny boxes can be chosen
    expect(writer.entry).to_have_value("707")
    writer.click("Clear")
    expect(text(writer)).to_be_empty()
    expect(writer.checker).to_be_hidden()
    expect(boxes(writer)).to_have_count(0)


def test_backspace_on_a_chosen_number_edits_it_and_never_removes_the_photo(writer):
    writer.choose_file(image_file("707"))
    writer.fields.click()
    for key in ["End", "Backspace", "Enter"]:
        writer.page.keyboard.press(key)
    expect(writer.fields).to_have_text("70")
    writer.page.locator("h1").click()
    for key in ["Backspace", "Delete", "Escape"]:
        writer.page.keyboard.press(key)
    expect(writer.fields).to_have_text("70")
    expect(writer.view.locator(".paper canvas")).to_be_visible()


def test_a_question_mark_can_be_typed_or_pasted_over(writer):
    writer.choose_file(image_file("70   X", size=(900, 240)))
    expect(writer.fields).to_have_text(["70", "?"])
    writer.correct(writer.fields.last, "kg")
    assert writer.copied() == "70 kg"

    writer.page.evaluate(COPY_AS_A_SPREADSHEET_DOES, ["lb", list(image_file("7"))])
    writer.fields.last.click()
    writer.entry.press("ControlOrMeta+V")
    expect(writer.entry).to_have_value("lb")
    assert writer.called().count("picture") == 1


def test_a_correction_stays_with_its_ink_until_that_ink_changes(writer):
    strokes = writer.on_screen(written("707      30"), size=0.9)
    writer.trace(strokes[:2])
    writer.settle()
    writer.correct(writer.fields, "76")
    writer.trace(strokes[3:])
    expect(writer.fields).to_have_text(["76", "30"])
    writer.trace(strokes[2:3])
    expect(writer.fields).to_have_text(["707", "30"])
    expect(writer.fields.first).to_have_class("unsure")
    writer.click("Undo")
    expect(writer.fields).to_have_text(["76", "30"])
    expect(writer.view.locator(".kept")).to_contain_text("stay in this browser")
    writer.page.reload()
    expect(writer.fields).to_have_text(["76", "30"])
    expect(writer.ink).to_have_count(len(strokes) - 1)

    writer.trace(strokes[2:3])
    expect(writer.fields).to_have_text(["707", "30"])
    whole_stroke = writer.ink.last.get_attribute("d")
    writer.stored_records("number")
    writer.page.reload()
    expect(writer.ink.last).to_have_attribute("d", whole_stroke)


def test_each_page_of_a_document_is_a_row_of_the_csv(writer):
    pages = encoded(picture("707"), "PDF", save_all=True, append_images=[picture("30")])
    writer.choose_file(pages, "meters.pdf")
    expect(writer.fields).to_have_text("707")
    writer.correct(writer.fields, "0707")
    writer.page.get_by_role("button", name="meters.pdf, page 2").click()
    writer.correct(writer.fields, "30")
    assert writer.download("CSV").read().decode().splitlines() == [
        "file,text,status",
        '"meters.pdf#page=1","0707","ok"',
        '"meters.pdf#page=2","30","ok"',
    ]


def test_a_long_strip_in_a_document_is_read_at_its_full_size(writer):
    strip = picture("707", size=(3600, 240))
    document = encoded(strip, "TIFF", save_all=True, append_images=[picture("30")])
    writer.choose_file(document, "strips.tif")
    expect(writer.page.get_by_role("button", name="strips.tif, page 2")).to_be_visible()
    writer.settle()
    assert writer.uploads_of(document) == ["picture?page=1", "read?page=1", "picture?page=2"]


def test_rotate_overrules_the_servers_turn(writer):
    writer.choose_file(image_file("4737"))
    expect(writer.fields).to_have_text("4737")
    writer.click("Rotate")
    writer.settle()
    expect(writer.view.locator(".paper canvas")).to_have_js_property("width", 240)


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
    expect(visitor.page.locator("#number-view")).to_be_visible()
    expect(text(visitor)).to_have_text("70")
    visitor.page.go_back()
    expect(visitor.page.locator("#pad")).to_be_visible()

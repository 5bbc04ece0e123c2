import io

import pytest
from PIL import ExifTags, Image
from playwright.sync_api import expect

from tests.page.browser import chromium_only
from tests.page.handwriting import encoded, image_file, picture

HAND_OVER = """([bytes, how]) => {
    const files = new DataTransfer();
    files.items.add(new File([new Uint8Array(bytes)], "digit.png", { type: "image/png" }));
    const options = { bubbles: true, cancelable: true, dataTransfer: files, clipboardData: files };
    const Kind = how === "drop" ? DragEvent : ClipboardEvent;
    document.querySelector("#pad").dispatchEvent(new Kind(how, options));
}"""


def test_a_chosen_image_is_shown_and_read_each_time(visitor):
    for _ in range(2):
        visitor.choose_file(image_file("3"))
        expect(visitor.prediction).to_have_text("3")
        expect(visitor.pad.locator("img")).to_be_visible()
        assert visitor.pixels("#seen").max() > 200
        visitor.click("Clear")
        expect(visitor.pad.locator("img")).to_be_hidden()


@pytest.mark.parametrize(
    "how", ["drop", pytest.param("paste", marks=chromium_only("a script cannot paste a file"))]
)
def test_drop_and_paste(visitor, how):
    visitor.page.evaluate(HAND_OVER, [list(image_file("4")), how])
    expect(visitor.prediction).to_have_text("4")


def test_drawing_replaces_an_image_and_undo_brings_it_back(visitor):
    visitor.choose_file(image_file("3"))
    expect(visitor.prediction).to_have_text("3")
    visitor.write("7")
    expect(visitor.prediction).to_have_text("7")
    visitor.click("Undo")
    expect(visitor.prediction).to_have_text("3")


def test_empty_paper_gives_no_digit(visitor):
    paper = io.BytesIO()
    Image.new("L", (200, 200), 240).save(paper, "PNG")
    visitor.toggle("why")
    visitor.choose_file(paper.getvalue())
    expect(visitor.page.locator("#words")).to_have_text("no ink found")
    expect(visitor.prediction).to_be_empty()
    expect(visitor.page.locator("#evidence")).to_be_hidden()


def test_a_file_that_is_no_image_takes_the_last_answer_away(visitor):
    visitor.write("7")
    visitor.choose_file(b"a shopping list", "<b>list</b>.png")
    expect(visitor.page.get_by_role("alert")).to_contain_text("“<b>list</b>.png” isn't a picture")
    expect(visitor.pad).to_contain_text("<b>list</b>.png")
    expect(visitor.prediction).to_be_empty()


@pytest.mark.parametrize("view", ["digit", "table"])
def test_file_messages_are_for_people_and_offer_no_vain_retry(visit, server, view):
    visitor = visit(f"{server}/#{view}")
    for name, contents, said in [
        ("data.json", b'{"rows": []}', "isn't a picture or a PDF. Try a JPEG, PNG or PDF file."),
        ("nothing.png", b"", "is empty."),
        ("half.png", image_file("3")[:200], "can't be read: the image is damaged or cut short."),
        ("long.png", encoded(Image.new("1", (30_001, 1))), "is too large. Try a smaller picture"),
    ]:
        visitor.choose_file(contents, name)
        expect(visitor.page.get_by_role("alert")).to_contain_text(f"“{name}” {said}")
        expect(visitor.page.get_by_role("button", name="Try again")).to_have_count(0)


@pytest.mark.parametrize(("view", "text"), [("digit", "7"), ("number", "707")])
def test_a_webp_with_an_exif_rotation_is_shown_upright(visit, server, view, text):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    visitor = visit(f"{server}/#{view}")
    visitor.choose_file(encoded(picture(text).rotate(90, expand=True), "WEBP", exif=exif))
    expect(visitor.prediction if view == "digit" else visitor.fields).to_have_text(text)
    shown = visitor.view.locator(".pad img:visible, .paper canvas")
    expect(shown).to_have_js_property("naturalWidth" if view == "digit" else "width", 480)

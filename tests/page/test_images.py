import io

import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.page.handwriting import image_file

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


@pytest.mark.parametrize("how", ["drop", "paste"])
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


def test_a_file_that_is_no_image_shows_the_servers_reason(visitor):
    visitor.write("7")
    with visitor.page.expect_response("**/explain*") as refusal:
        visitor.choose_file(b"a shopping list", "<b>list</b>.png")
    expect(visitor.page.get_by_role("alert")).to_have_text(refusal.value.json()["detail"])
    expect(visitor.pad).to_contain_text("<b>list</b>.png")
    expect(visitor.prediction).to_be_empty()

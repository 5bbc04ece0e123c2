"""From a photographed table, through the checking, to what is copied and downloaded."""

import csv
import io
import json
import zipfile

import numpy as np
import openpyxl
import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.page.browser import Visitor
from tests.page.handwriting import CELL, encoded, image_file, table_picture

MARKS = [["70", "34", "407"], ["43", "", "30"], ["37", "X", "74"]]
MORE = [["X", "X"], ["47", "73"], ["30", "40"]]


def as_read(rows):
    """A cell of words shows its picture, and no text."""
    return [text.replace("X", "") for row in rows for text in row]


def cell(visitor, row, column):
    return visitor.view.locator(".grid tbody tr").nth(row).get_by_role("button").nth(column)


@pytest.fixture
def marker(clerk):
    clerk.choose_file(encoded(table_picture(MARKS)), "marks.png")
    expect(clerk.fields).to_have_text(as_read(MARKS))
    return clerk


def test_from_a_two_page_pdf_through_a_correction_to_a_workbook(clerk):
    pdf = encoded(table_picture(MARKS), "PDF", save_all=True, append_images=[table_picture(MORE)])
    clerk.choose_file(pdf, "scan.pdf")
    expect(clerk.fields).to_have_text(as_read(MARKS))
    clerk.page.get_by_role("button", name="scan.pdf, page 2").click()
    expect(clerk.fields).to_have_text(as_read(MORE))
    clerk.correct(cell(clerk, 2, 0), "12.5")

    first, second = openpyxl.load_workbook(clerk.download("Excel"))
    assert [first.title, second.title] == ["scan page 1", "scan page 2"]
    assert list(first.values)[:2] == [(70, 34, 407), (43, None, 30)]
    assert list(second.values)[1:] == [(47, 73), (12.5, 40)]
    assert second["A3"].fill.fill_type is None
    assert clerk.uploads_of(pdf) == ["picture?page=1", "picture?page=2"]


def test_a_cell_of_words_shows_its_picture_here_and_in_the_workbook(marker):
    expect(cell(marker, 2, 1).locator("canvas")).to_be_visible()
    with zipfile.ZipFile(marker.download("Excel")) as book:
        (name,) = [name for name in book.namelist() if name.startswith("xl/media/")]
        shown = Image.open(book.open(name)).convert("L")
    assert shown.getpixel((shown.width // 2, shown.height // 2)) < 128  # where the strokes cross


def test_next_doubtful_goes_through_every_page_by_keyboard(clerk):
    press, type_ = clerk.page.keyboard.press, clerk.page.keyboard.type

    def doubt_one_cell(route):
        answer = route.fetch().json()
        rows = answer["pages"][0]["tables"][0]["rows"]
        for one in (one for row in rows for one in row):
            one["status"] = {"": "blank", "?": "not_a_digit"}.get(one["text"], "ok")
        rows[1][0] |= {"status": "unsure", "alternatives": [{"text": "4.3", "confidence": 0.2}]}
        route.fulfill(json=answer)

    clerk.page.route("**/tables*", doubt_one_cell)
    clerk.choose_files(
        {"a.png": encoded(table_picture(MARKS)), "b.png": encoded(table_picture(MORE))}
    )
    expect(clerk.view.locator(".standing")).to_contain_text("1 to check on other pages")
    press("Enter")
    expect(clerk.checker).to_contain_text("Row 2, column 1")
    expect(clerk.entry).to_have_value("43")
    assert clerk.checker.locator("canvas").bounding_box()["height"] > CELL[1]
    press("ArrowDown")
    expect(clerk.entry).to_have_value("4.3")
    press("Enter")
    expect(clerk.checker).to_contain_text("not read as a number")  # the cross among the marks
    press("Enter")
    expect(clerk.entry).to_have_value("47")
    type_("41\n")
    expect(clerk.checker).to_be_hidden()
    expect(cell(clerk, 1, 0)).to_be_focused()
    press("Control+Enter")  # only the headings are left
    expect(clerk.checker).to_contain_text("Row 1, column 1")
    type_("weight\n")
    press("Escape")

    rows = list(csv.reader(io.TextIOWrapper(clerk.download("CSV"))))
    assert rows[0] == ["file", "table", "row", "column", "text", "status"]
    assert rows[4] == ["a.png", "1", "2", "1", "4.3", "ok"]
    assert [row[4] for row in rows if row[0] == "b.png"] == ["weight", "?", "41", "73", "30", "40"]


def test_a_page_with_no_table_has_a_row_of_the_csv(clerk):
    empty = Image.new("L", (400, 300), 255)
    clerk.choose_files({"a.png": encoded(table_picture(MORE)), "b.png": encoded(empty)})
    rows = list(csv.reader(io.TextIOWrapper(clerk.download("CSV"))))
    assert rows[-1] == ["b.png", "", "", "", "", "blank"]


def test_arrows_move_in_the_grid_and_typing_is_no_shortcut(marker):
    cell(marker, 0, 0).focus()
    for key in ["ArrowDown", "ArrowRight"]:
        marker.page.keyboard.press(key)
    marker.page.keyboard.type("cancelled")
    assert marker.copied().splitlines() == ["70\t34\t407", "43\tcancelled\t30", "37\t?\t74"]
    marker.click("Undo")
    expect(cell(marker, 1, 1)).to_be_empty()


def test_no_text_becomes_a_formula_or_is_altered_in_silence(marker):
    typed = ["=1+1", "04", '"=A1"']
    for column, text in enumerate(typed):
        marker.correct(cell(marker, 0, column), text)
    marker.correct(cell(marker, 1, 0), "-5")
    marker.correct(cell(marker, 1, 1), "<b>+</b>")

    rows = list(csv.reader(marker.copied().splitlines(), delimiter="\t"))
    assert rows[:2] == [["'=1+1", "04", '"=A1"'], ["-5", "<b>+</b>", "30"]]
    markup = marker.copied("text/html")
    assert "<b>" not in markup
    assert "<td>-5</td>" in markup
    assert "mso-number-format" in markup.partition(">04</td>")[0].rpartition("<td")[2]

    written = [row["text"] for row in csv.DictReader(io.TextIOWrapper(marker.download("CSV")))]
    assert written[:4] == ["'=1+1", "04", '"=A1"', "-5"]
    expect(marker.view.locator(".exit-note")).to_contain_text("may change texts such as 04")
    expect(marker.view.locator(".exit-note")).to_contain_text("apostrophe")

    first_row = openpyxl.load_workbook(marker.download("Excel")).active[1]
    assert [(one.value, one.data_type) for one in first_row] == [(text, "s") for text in typed]


def test_checked_fields_download_as_a_folder_to_train_on(marker, cli, tmp_path):
    marker.correct(cell(marker, 0, 2), "407")
    marker.correct(cell(marker, 1, 1), "")
    marker.correct(cell(marker, 2, 1), "not here")
    with zipfile.ZipFile(marker.download("Checked fields")) as folder:
        folder.extractall(tmp_path)
        labels = list(csv.DictReader(io.TextIOWrapper(folder.open("labels.csv"))))
        crops = [Image.open(folder.open(label["file"])).convert("L") for label in labels]
    assert [label["text"] for label in labels] == ["407", "", "?"]
    assert all(crop.size == pytest.approx(CELL, abs=12) for crop in crops)
    assert [np.asarray(crop)[15:-15, 15:-15].min() < 128 for crop in crops] == [True, False, True]
    scored = cli("evaluate", "--weights", "numbers", "--data", tmp_path, "--json")
    assert json.loads(scored.stdout)["count"] == 3


def test_corrections_survive_a_reload_and_a_second_tab_until_they_are_cleared(marker):
    def reload(visitor):
        visitor.stored_records("table")
        visitor.page.reload()

    marker.correct(cell(marker, 0, 0), "71")
    marker.stored_records("table")
    other = Visitor(marker.page.context.new_page(), marker.page.url)
    other.correct(cell(other, 0, 1), "35")
    other.stored_records("table")
    marker.correct(cell(marker, 0, 2), "408")
    marker.requests.clear()
    reload(marker)
    expect(marker.view.locator(".results .checked")).to_have_text(["71", "35", "408"])
    expect(marker.view.locator(".paper canvas")).to_be_visible()
    assert marker.called() == []
    marker.click("Clear")
    assert marker.stored_records("table") == 0
    marker.click("Undo")
    reload(marker)
    expect(cell(marker, 0, 0)).to_have_text("71")


def test_rotating_and_cropping_read_again_and_lose_no_correction(marker):
    shown = marker.view.locator(".paper canvas")
    height = table_picture(MARKS).height
    marker.correct(cell(marker, 1, 2), "31")
    marker.page.keyboard.press("Escape")
    marker.click("Rotate")
    marker.settle()
    expect(shown).to_have_js_property("width", height)
    for _ in range(3):
        marker.click("Rotate")
    expect(cell(marker, 1, 2)).to_have_text("31")

    marker.click("Crop")
    for _ in range(18):  # the top left corner, down to just above the second row
        marker.page.keyboard.press("ArrowDown")
    marker.page.keyboard.press("Enter")
    expect(shown).to_have_js_property("height", round(0.64 * height))
    expect(marker.fields).to_have_text(["43", "", "31", "37", "", "74"])
    marker.click("Undo")
    expect(marker.fields).to_have_count(9)


def test_a_correction_in_a_tilted_table_touches_no_neighbour(clerk):
    paper = table_picture([["70", "34"], ["43", "30"], ["37", "74"]], cell=(900, 70))
    clerk.choose_file(encoded(paper.rotate(8, Image.Resampling.BICUBIC, True, fillcolor=255)))
    expect(clerk.fields).to_have_count(6)
    before = clerk.fields.evaluate_all("fields => fields.map(field => field.className)")
    clerk.correct(cell(clerk, 1, 0), "48")
    expect(clerk.fields).to_have_class([*before[:2], "checked", *before[3:]])
    with zipfile.ZipFile(clerk.download("Checked fields")) as folder:
        crop = Image.open(folder.open(folder.namelist()[-1]))
    assert crop.size == pytest.approx((900, 70), abs=12)


def test_a_sideways_photo_is_shown_as_it_was_read(clerk):
    upright = table_picture(MARKS)
    clerk.choose_file(encoded(upright.rotate(90, expand=True)))
    expect(clerk.fields).to_have_text(as_read(MARKS))
    shown = clerk.view.locator(".paper canvas")
    expect(shown).to_have_js_property("width", upright.width)
    box = shown.bounding_box()
    shown.click(position={"x": 0.8 * box["width"], "y": 0.3 * box["height"]}, force=True)
    expect(clerk.entry).to_have_value("407")
    assert np.abs(clerk.pixels("#table-view .paper canvas")[..., 0] - upright).mean() < 3


def test_progress_is_shown_and_one_bad_file_spoils_no_other(clerk):
    held = clerk.hold("tables")
    with clerk.page.expect_request("**/tables*"):
        clerk.choose_files({"marks.png": encoded(table_picture(MARKS)), "notes.txt": b"milk"})
    expect(clerk.words).to_have_text("Reading page 1 of 2…")
    expect(clerk.page.get_by_role("progressbar")).to_be_visible()
    held[0].continue_()
    expect(clerk.view.locator(".more")).to_contain_text("1 page could not be read")
    assert openpyxl.load_workbook(clerk.download("Excel")).sheetnames == ["marks"]
    expect(clerk.view.locator(".exit-note")).to_contain_text("nothing from 1 page")
    clerk.page.get_by_role("button", name="notes.txt").click()
    expect(clerk.page.get_by_role("alert")).to_contain_text("“notes.txt” isn't a picture")
    clerk.click("Remove")
    expect(clerk.fields).to_have_text(as_read(MARKS))


def test_a_drag_crops_and_a_grid_that_is_cut_short_is_said_to_be(marker):
    marker.click("Crop")
    box = marker.view.locator(".cropper").bounding_box()
    corner, size = np.array([box["x"], box["y"]]), np.array([box["width"], box["height"]])
    marker.trace([corner + size * [(0.08, 0.15), (0.5, 0.5), (0.8, 0.85)]])
    marker.click("Read this part")
    expect(marker.view.locator(".results .warning")).to_contain_text("edge")
    expect(marker.view.locator(".outcome")).to_have_attribute("data-status", "unsure")


def test_a_failed_reading_can_be_tried_again(clerk):
    clerk.page.context.set_offline(True)
    clerk.choose_file(encoded(table_picture(MARKS)))
    expect(clerk.page.get_by_role("alert")).to_contain_text("The server isn't answering")
    clerk.page.context.set_offline(False)
    clerk.click("Try again")
    expect(clerk.fields).to_have_text(as_read(MARKS))


def test_no_table_is_said_plainly_and_the_number_view_is_offered(clerk):
    clerk.choose_file(image_file("707"))
    expect(clerk.words).to_have_text("No ruled table was found on this page.")
    clerk.click("Read it as numbers")
    expect(clerk.page.locator("#number-text")).to_have_text("707")

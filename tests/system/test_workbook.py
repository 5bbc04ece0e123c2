import io

import openpyxl
import pytest
from PIL import Image

from digitpad.system.workbook import WORKBOOK, Sheet, SheetCell, as_thumbnail, write_workbook


def opened(*sheets):
    return openpyxl.load_workbook(io.BytesIO(write_workbook(sheets)))


def cell_of(text):
    return opened(Sheet("t", [[SheetCell(text)]])).active["A1"]


@pytest.mark.parametrize(
    ("text", "value", "shown_as"),
    [
        ("0", 0, "General"),
        ("-12.5", -12.5, "General"),
        ("12.50", 12.5, "0.00"),
        ("0.00001", 0.00001, "0.00000"),
        ("123456789012345", 123456789012345, "0"),
    ],
)
def test_plain_numbers_are_numbers_that_look_as_written(text, value, shown_as):
    cell = cell_of(text)
    assert (cell.value, cell.data_type, cell.number_format) == (value, "n", shown_as)


@pytest.mark.parametrize(
    "text",
    [
        *("04", "12-5", "+41", "7/10", "1,234", "1234567890123456", "-0", "5.", ".5", "1e5", "٣"),
        *("12:30", "12\n", " 7", "=1+1", "{=A1}", "http://x.example", "<r><t>x</t></r>", "?"),
    ],
)
def test_all_else_stays_text(text):
    cell = cell_of(text)
    assert (cell.value, cell.data_type, cell.hyperlink) == (text, "s", None)


def test_doubts_are_coloured_and_words_have_their_picture():
    picture = as_thumbnail(Image.new("L", (900, 300)))
    rows = [[SheetCell("?", picture=picture), SheetCell("7", doubtful=True), SheetCell("8")]]
    sheet = opened(Sheet("t", rows, "lines are missing")).active
    assert [cell.fill.fill_type for cell in sheet[1]] == [None, "solid", None]
    assert [(image.anchor._from.row, image.anchor._from.col) for image in sheet._images] == [(0, 0)]
    assert "lines are missing" in sheet["A1"].comment.text


def test_merging_hides_nothing():
    rows = [
        [SheetCell("1", span=(1, 2)), SheetCell("")],
        [SheetCell("2", span=(1, 2)), SheetCell("typed in")],
        [SheetCell("3", span=(9, 9))],
    ]
    sheet = opened(Sheet("t", rows)).active
    assert list(map(str, sheet.merged_cells.ranges)) == ["A1:B1"]
    assert list(sheet.values) == [(1, None), (2, "typed in"), (3, None)]


def test_any_name_gives_a_sheet_of_its_own():
    names = ["a/b:[c]", "A B  C", "", "'", "History", "x" * 40 + " page 2", "x" * 40 + " page 2"]
    titles = opened(*(Sheet(name, []) for name in names)).sheetnames
    assert len({title.lower() for title in titles}) == len(names)
    assert titles[-1].endswith(" page 2 (2)") and max(map(len, titles)) == 31


def test_only_a_workbook_that_nobody_has_saved_since_is_an_earlier_output():
    ours = write_workbook([Sheet("t", [[SheetCell("1")]])])
    book, edited = openpyxl.load_workbook(io.BytesIO(ours)), io.BytesIO()
    book.properties.lastModifiedBy = "a clerk"
    book.save(edited)
    files = [io.BytesIO(ours), edited, io.BytesIO(b"no zip")]
    assert list(map(WORKBOOK.recognises, files)) == [True, False, False]

import subprocess
import sys

import cv2
import numpy as np
import pytest
from PIL import Image

from digitpad.errors import DigitpadError
from digitpad.reading.tables import NO_TABLE, Cell, read_tables, table_status
from digitpad.vision.grids import turned
from table_samples import MARKS, printed_document, printed_table
from tests.pictures import ink_of


def texts(table):
    return [[cell.text for cell in row] for row in table.rows]


EXPECTED = [["?" if text.isalpha() else text for text in row] for row in MARKS]


def test_the_shape_is_kept_with_its_empty_and_merged_cells():
    result = read_tables(printed_table(MARKS, merged=[(0, 1, 1, 2)]))
    (table,) = result.pages[0].tables
    assert texts(table) == EXPECTED
    assert [cell.span for cell in table.rows[0]] == [(1, 1), (1, 2), (0, 0)]
    assert (table.rows[2][1].status, table.rows[0][0].status) == ("blank", "not_a_digit")
    assert (result.message, table.doubt) == (None, None)


@pytest.mark.parametrize("degrees", [90, 180, 270])
def test_a_turned_page_is_read_upright_with_the_same_boxes(degrees):
    picture = printed_table(MARKS, merged=[(0, 1, 1, 2)])
    upright, page = (read_tables(turned(picture, -turn)).pages[0] for turn in (0, degrees))
    assert (page.rotation, page.height, page.width) == (degrees, *picture.shape)
    assert texts(page.tables[0]) == EXPECTED
    boxes = [[cell.box for row in each.tables[0].rows for cell in row] for each in (upright, page)]
    assert abs(np.subtract(*boxes)).max() <= 2


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks safely")
def test_cells_are_read_the_same_in_parallel_and_the_program_is_left_as_it_was(tmp_path):
    cells = [[str(23 * row + 7 * column) for column in range(6)] for row in range(6)]
    Image.fromarray(turned(printed_table(cells), 180)).save(path := tmp_path / "table.png")
    program = """
import multiprocessing, os, sys, threading, cv2, digitpad
from digitpad.system.threads import one_blas_thread, usable_cpus
one_blas_thread()  # more would round differently
def read(parallel): return digitpad.read_tables(sys.argv[1], parallel=parallel)
forks = []
os.register_at_fork(before=lambda: forks.append(1))
cv2.setNumThreads(3)
alone = read(False)
assert alone.pages[0].rotation == 180 and not forks
assert read(True) == alone and (forks or usable_cpus() == 1)
assert (cv2.getNumThreads(), threading.active_count()) == (3, 1)
cv2.setNumThreads(1)
with multiprocessing.get_context("fork").Pool(1) as pool:  # whose workers may have no children
    assert pool.apply(read, [True]) == alone
"""
    subprocess.run([sys.executable, "-W", "error", "-c", program, path], check=True, timeout=120)


def test_a_given_rotation_is_kept():
    picture = printed_table(MARKS)
    assert read_tables(turned(picture, 90), rotation=0).pages[0].rotation == 0
    assert texts(read_tables(turned(picture, 90), rotation=270).pages[0].tables[0]) == EXPECTED
    with pytest.raises(DigitpadError, match="rotation"):
        read_tables(picture, rotation=45)


def test_boxes_are_in_pixels_of_a_photo_that_was_shrunk():
    picture = Image.fromarray(printed_table(MARKS))
    small, large = (
        read_tables(picture.resize((zoom * picture.width, zoom * picture.height))).pages[0]
        for zoom in (1, 6)
    )
    assert abs(np.divide(large.tables[0].box, 6) - small.tables[0].box).max() < 3


def test_a_page_without_a_table_is_named():
    result = read_tables(printed_document([MARKS, None, MARKS[1:]]))
    assert [(page.page, len(page.tables)) for page in result.pages] == [(1, 1), (2, 0), (3, 1)]
    assert (result.status, result.message) == ("unsure", f"{NO_TABLE} on page 2")
    nothing = read_tables(printed_document([None]))
    assert (nothing.status, nothing.message) == ("blank", NO_TABLE)


def test_a_doubtful_grid_makes_the_table_unsure():
    result = read_tables(printed_table(MARKS[1:])[:-130])
    assert (result.status, result.pages[0].tables[0].status) == ("unsure", "unsure")
    assert "edge" in result.pages[0].tables[0].doubt


@pytest.mark.parametrize(
    ("rows", "status"),
    [
        ("??? ?11 ?1_", "ok"),
        ("??? ?11 ?1?", "unsure"),
        ("11 1*", "unsure"),
        ("?? __", "not_a_digit"),
    ],
)
def test_headings_are_no_doubt_but_words_among_numbers_are(rows, status):
    statuses = {"?": "not_a_digit", "1": "ok", "_": "blank", "*": "unsure"}
    cells = [[Cell("", statuses[c], 1, (), [], [], (1, 1)) for c in row] for row in rows.split()]
    assert table_status(cells) == status


def test_a_fibre_in_an_empty_cell_is_no_number():
    picture = printed_table(MARKS)
    cv2.line(picture, (370, 316), (369, 324), 215, 2)
    assert texts(read_tables(picture).pages[0].tables[0]) == EXPECTED


@pytest.mark.parametrize("text", ["7", "38", "1.5"])
@pytest.mark.parametrize("darkness", [0.15, 0.2, 0.3])
def test_pencil_among_bold_entries_is_read_or_flagged(text, darkness):
    picture = printed_table(MARKS)
    ink = cv2.GaussianBlur(np.pad(ink_of(text, 24, pen=0.1), 4), (0, 0), 1.3)
    picture[300 : 300 + len(ink), 340 : 340 + ink.shape[1]] = 255 * (1 - darkness * ink / ink.max())
    cell = read_tables(picture).pages[0].tables[0].rows[2][1]
    assert cell.text == text or cell.status == "unsure"

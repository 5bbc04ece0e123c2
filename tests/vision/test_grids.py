import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from digitpad.vision.grids import find_grids, turned, with_dark_ink
from digitpad.vision.grids.grid import BROKEN, CUT
from table_samples import Sheet, generated, photo_of, photographed


def sheet_of(rows=6, columns=4, **ruling):
    sheet = Sheet.blank(np.resize([120, 170, 140], columns), [64] * rows)
    sheet.rule(**ruling)
    return sheet


def filled(sheet, first_row=0):
    for row, column in np.ndindex(len(sheet.ys) - 1, len(sheet.xs) - 1):
        if row >= first_row:
            sheet.print(row, column, str(17 * row + 31 * column + 2))
    return sheet.paper


def found_in_photo(page, seed=0):
    return [
        (grid.shape, grid.doubt) for grid in find_grids(photo_of(page, np.random.default_rng(seed)))
    ]


def as_grey(data):
    return cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_GRAYSCALE)


def test_corners_lie_on_the_rules_at_any_scale():
    sheet = sheet_of()
    for zoom in (1, 4):
        (grid,) = find_grids(cv2.resize(filled(sheet), None, fx=zoom, fy=zoom))
        expected = np.dstack(np.meshgrid(sheet.xs, sheet.ys)) + 1
        assert abs(grid.nodes / zoom - expected).max() < 2


@pytest.mark.parametrize(
    "ruling", [{}, {"shade": 170, "thickness": 1}, {"thickness": 9}, {"open_border": True}], ids=str
)
@pytest.mark.parametrize("columns", [2, 5])
def test_a_photo_gives_the_shape(ruling, columns):
    assert found_in_photo(filled(sheet_of(7, columns, **ruling)), columns) == [((7, columns), None)]


@pytest.mark.parametrize("period", [6, 16])
def test_dotted_and_dashed_rules(period):
    sheet = sheet_of()
    sheet.paper[np.indices(sheet.paper.shape).sum(axis=0) % period >= 0.6 * period] = 255
    assert found_in_photo(filled(sheet)) == [((6, 4), None)]


def test_a_steep_tilt():
    page = Image.fromarray(filled(sheet_of())).rotate(30, Image.BICUBIC, True, fillcolor=255)
    assert found_in_photo(np.asarray(page)) == [((6, 4), None)]


def test_shaded_rows_and_a_dark_heading():
    sheet = sheet_of()
    sheet.shade(0, 30)
    sheet.shade(3, 140)
    (grid,) = find_grids(photo_of(filled(sheet, first_row=1), np.random.default_rng(1)))
    assert grid.shape == (6, 4) and len(grid.cells) == 24


def test_thin_rules_along_shaded_rows():
    sheet = sheet_of(9, shade=190, thickness=1)
    for row in (0, 3, 8):
        sheet.shade(row, 170)
    assert found_in_photo(filled(sheet)) == [((9, 4), None)]


def test_light_rules_on_a_dark_ground():
    page = filled(sheet_of())
    (grid,) = find_grids(255 - page)
    cell = grid.cells[5]
    assert abs(with_dark_ink(cell.crop(255 - page)).astype(int) - cell.crop(page)).max() < 2
    assert (with_dark_ink(cell.crop(page)) == cell.crop(page)).all()


def test_merged_cells_stand_in_their_first_position_in_every_turn():
    page = sheet_of(merged=[(0, 0, 2, 1), (0, 1, 1, 3)]).paper
    (grid,) = find_grids(page)
    merged = {(cell.row, cell.column): cell.span for cell in grid.cells if cell.span != (1, 1)}
    assert merged == {(0, 0): (2, 1), (0, 1): (1, 3)} and not grid.doubt
    for degrees in (90, 180, 270):
        (found,), derived = find_grids(turned(page, degrees)), grid.turned(degrees, page.shape)
        assert sorted(found.blocks) == sorted(derived.blocks)
        assert abs(found.nodes - derived.nodes).max() < 2


@pytest.mark.parametrize("row", [0, 5])
@pytest.mark.parametrize("place", [0, 20, 64])
def test_a_merged_row_hangs_on_one_broken_rule_where_the_sides_are_open(row, place):
    sheet = sheet_of(columns=5, open_border=True, merged=[(row, 0, 1, 4)])
    x, y = sheet.xs[4], sheet.ys[row] + place
    sheet.paper[y - 12 : y + 12, x - 12 : x + 12] = 255
    page = filled(sheet)
    assert [grid.shape for grid in find_grids(page)] == [(6, 5)]
    assert [grid.shape for grid in find_grids(turned(page, 90))] == [(5, 6)]


def test_a_line_under_an_open_table_is_no_row_of_it():
    sheet = sheet_of(columns=5, open_border=True)
    sheet.paper[sheet.ys[-1] + 64 : sheet.ys[-1] + 66, sheet.xs[0] : sheet.xs[-1]] = 0
    assert [grid.shape for grid in find_grids(filled(sheet))] == [(6, 5)]


def test_several_tables_come_in_reading_order():
    page = np.full((1300, 1400), 255, np.uint8)
    for shape, (x, y) in {(3, 3): (0, 20), (4, 2): (700, 0), (5, 6): (0, 600)}.items():
        table = filled(sheet_of(*shape))
        page[y : y + table.shape[0], x : x + table.shape[1]] = table
    assert [grid.shape for grid in find_grids(page)] == [(3, 3), (4, 2), (5, 6)]


def test_a_table_that_the_edge_cuts_is_doubtful():
    sheet = sheet_of()
    (grid,) = find_grids(filled(sheet)[: sheet.ys[-1] - 8])
    assert (grid.shape, grid.doubt) == ((6, 4), CUT)


def test_a_table_with_a_rule_gone_is_doubtful():
    sheet = sheet_of(10)
    sheet.paper[sheet.ys[5] - 1 : sheet.ys[5] + 3] = 255
    assert [grid.doubt for grid in find_grids(filled(sheet))] == [BROKEN]


def squared(page):
    page[10::32] = page[:, 10::32] = 170
    return page


def test_a_table_drawn_on_squared_paper():
    sheet = sheet_of(thickness=3)
    sheet.stamp(squared(np.full_like(sheet.paper, 255)), 0, 0)
    assert [grid.shape for grid in find_grids(filled(sheet))] == [(6, 4)]


def test_a_strip_cut_from_squared_paper_is_no_table():
    strip = np.full((215, 800), 255, np.uint8)
    strip[2::42] = strip[:, 20::42] = 150
    assert find_grids(strip) == []


def test_ruled_paper_and_one_row_of_boxes_are_no_tables():
    writing = filled(Sheet.blank([300], [100] * 4))
    lined = writing.copy()
    lined[20::100] = lined[:, 90] = 120
    eight = cv2.putText(np.full((400, 400), 255, np.uint8), "8", (90, 330), 0, 12, 0, 8)
    for page in (squared(writing.copy()), lined, filled(sheet_of(1, 6)), eight):
        assert find_grids(page) == []


@given(st.integers(1, 260), st.integers(1, 260), st.integers(0, 40), st.integers(0, 2**32))
def test_any_scribble_of_lines_gives_whole_grids_or_none(height, width, count, seed):
    rng, page = np.random.default_rng(seed), np.full((height, width), 255, np.uint8)
    for _ in range(count):
        middle, reach = rng.uniform(0, (width, height)), rng.permutation([300, 10]) * rng.random(2)
        ends = (tuple(end.astype(int).tolist()) for end in (middle - reach, middle + reach))
        cv2.line(page, *ends, int(rng.integers(220)), int(rng.integers(1, 4)))
    for grid in find_grids(page):
        assert sum(np.prod(cell.span) for cell in grid.cells) == np.prod(grid.shape)
        assert all(cell.crop(page).size for cell in grid.cells)


def test_photographed_and_generated_tables_have_their_shape(check):
    samples = [
        *photographed(check, "tables"),
        *photographed(check, "grids", 10),
        *generated(check, 4),
    ]
    for data, cells in samples:
        assert (len(cells), len(cells[0])) in [grid.shape for grid in find_grids(as_grey(data))]

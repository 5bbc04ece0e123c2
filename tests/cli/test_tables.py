import csv
import json
from pathlib import Path

import numpy as np
import openpyxl
import pytest
from PIL import Image

from table_samples import MARKS, printed_document, printed_table


@pytest.fixture(autouse=True)
def scans(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("scan.pdf").write_bytes(printed_document([MARKS, None]))
    Image.fromarray(printed_table(MARKS)).save("=photo.png")


def test_a_workbook_has_a_sheet_for_each_table_and_says_what_is_missing(cli):
    for _ in range(2):  # the second replaces the first
        result = cli("tables", "scan.pdf", "=photo.png", "--out", "marks.XLSX")
    assert "scan.pdf#page=2: no ruled table was found" in result.stderr
    book = openpyxl.load_workbook("marks.XLSX")
    assert book.sheetnames == ["scan page 1", "=photo", "Not read"]
    assert list(book["=photo"].values)[1:3] == [(94, 85, 39), ("04", None, 5.9)]
    assert len(book["=photo"]._images) == 2

    book.properties.lastModifiedBy = "a clerk"
    book.save("marks.XLSX")
    refusal = cli("tables", "scan.pdf", "--out", "marks.XLSX", succeeds=False)
    assert "will not replace" in refusal.stderr


def test_csv_has_a_row_for_each_cell_and_for_each_failure(cli):
    cli("tables", "=photo.png", "gone.png", "--out", "marks.csv", succeeds=False)
    header, *cells, failure = csv.reader(Path("marks.csv").read_text().splitlines())
    assert header == ["file", "table", "row", "column", "text", "status"]
    assert (len(cells), cells[6][:5]) == (15, ["./=photo.png", "1", "3", "1", "04"])
    assert failure == ["gone.png", "", "", "", "", "error"]


def test_json_and_plain_text(cli):
    first, second = json.loads(cli("tables", "scan.pdf", "--json").stdout)
    assert (first["file"], second["status"]) == ("scan.pdf#page=1", "blank")
    assert first["pages"][0]["tables"][0]["rows"][1][0]["text"] == "94"
    lines = cli("tables", "=photo.png").stdout.splitlines()
    assert lines[3].replace("*", "").split() == ["04", "_", "5.9"]


def test_read_writes_a_workbook_too(cli):
    Image.fromarray(printed_table([["04"]])).save("a.png")
    cli("read", "a.png", "--out", "numbers.xlsx")
    header, row = openpyxl.load_workbook("numbers.xlsx").active.values
    assert (header, row[:2]) == (("file", "text", "status"), ("a.png", "04"))


@pytest.mark.parametrize("command", ["read", "tables"])
def test_annotation_leaves_every_stroke_as_it_was(cli, command):
    cli(command, "=photo.png", "--annotate", "seen")
    before, after = (np.asarray(Image.open(name)) for name in ("=photo.png", "seen/=photo.png"))
    assert (after[before < 200] == before[before < 200, None]).all()
    assert np.ptp(after, axis=2).max() > 100

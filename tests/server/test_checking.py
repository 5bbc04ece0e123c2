import base64
import io

import openpyxl
import pytest
from PIL import Image

from samples import encode


def test_a_page_of_a_document_comes_as_a_jpeg_with_its_size(client):
    pages = [Image.new("L", (4000, 300), 20), Image.new("L", (200, 100), 220)]
    tiff = encode(pages[0], "TIFF", save_all=True, append_images=pages[1:])
    first, second = (client.post("/picture", content=tiff, params=q) for q in ({}, {"page": 2}))
    assert Image.open(io.BytesIO(first.content)).size == (3000, 225)
    assert [first.headers[f"X-Page-{n}"] for n in ("Count", "Width", "Height")] == [
        "2",
        "4000",
        "300",
    ]
    assert Image.open(io.BytesIO(second.content)).getextrema() == (220, 220)
    assert client.post("/picture?page=3", content=tiff).status_code == 422


def test_a_picture_comes_upright(client):
    exif = Image.Exif()
    exif[0x0112] = 6
    answer = client.post("/picture", content=encode(Image.new("RGB", (30, 10)), "WEBP", exif=exif))
    shown = Image.open(io.BytesIO(answer.content))
    assert (shown.size, answer.headers["X-Page-Width"], dict(shown.getexif())) == (
        (10, 30),
        "10",
        {},
    )


def picture(side):
    return (
        "data:image/png;base64," + base64.b64encode(encode(Image.new("L", (side, side)))).decode()
    )


def test_corrected_tables_come_back_as_a_workbook(client):
    heading = {"text": "?", "status": "not_a_digit", "picture": picture(40), "box": [0, 0, 1, 1]}
    rows = [[heading, {"text": "=A1"}], [{"text": "04"}, {"text": "12.5", "status": "unsure"}]]
    answer = client.post(
        "/workbook", json={"tables": [{"name": "a/b", "rows": rows}, {"rows": []}]}
    )
    book = openpyxl.load_workbook(io.BytesIO(answer.content))
    assert book.sheetnames == ["a b", "Table"]
    sheet = book["a b"]
    assert list(sheet.values) == [("?", "=A1"), ("04", 12.5)]
    assert (sheet["B1"].data_type, sheet["B2"].fill.fill_type, len(sheet._images)) == (
        "s",
        "solid",
        1,
    )


@pytest.mark.parametrize(
    ("rows", "status", "cause"),
    [
        ([[{"text": 7}]], 422, "tables.0.rows.0.0.text"),
        ([[{"text": "7" * 1001}]], 422, "1000 characters"),
        ([[{"text": "", "picture": "!"}]], 422, "`picture`"),
        ([[{"text": "", "picture": "AAAA"}]], 415, "not a"),
        ([[{"text": "", "picture": picture(1100)}]], 413, "pixels"),
        ([[{"text": ""}] * 1000] * 51, 413, "50,000 cells"),
    ],
    ids=range(6),
)
def test_a_bad_workbook_is_refused_with_its_cause(client, rows, status, cause):
    answer = client.post("/workbook", json={"tables": [{"rows": rows}]})
    assert (answer.status_code, cause in answer.json()["detail"]) == (status, True)

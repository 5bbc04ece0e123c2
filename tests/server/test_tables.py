import io

import openpyxl
from PIL import Image

from samples import encode
from table_accuracy import score
from table_samples import MARKS, generated, photographed, printed_document


def test_every_page_or_one(client):
    document = printed_document([MARKS, MARKS[1:]])
    whole, second = (client.post(f"/tables{q}", content=document).json() for q in ("", "?page=2"))
    assert [len(page["tables"][0]["rows"]) for page in whole["pages"]] == [5, 4]
    assert (second["page_count"], second["pages"]) == (2, whole["pages"][1:])

    book = client.post("/workbook", json={"tables": second["pages"][0]["tables"]}).content
    assert next(openpyxl.load_workbook(io.BytesIO(book)).active.values) == (94, 85, 39)


def test_options_are_obeyed_or_refused(client):
    document = printed_document([MARKS])
    (page,) = client.post("/tables?rotation=90", content=document).json()["pages"]
    assert (page["rotation"], len(page["tables"][0]["rows"])) == (90, 3)
    assert client.post("/read?rotation=180", content=document).json()["rotation"] == 180
    for query, status in {"rotation=45": 422, "page=2": 422, "model=none": 404}.items():
        assert client.post(f"/tables?{query}", content=document).status_code == status


def test_upside_down_photos_of_single_digits_are_turned(client, check):
    for name in ("image129.jpg", "image163.jpg"):
        with Image.open(check / "grids" / name) as photo:
            answer = client.post("/tables", content=encode(photo.rotate(180))).json()
        assert answer["pages"][0]["rotation"] == 180


def test_a_sample_of_photos_keeps_its_shape_and_ok_can_be_trusted(client, check):
    samples = [
        *photographed(check, "tables"),
        *photographed(check, "grids", 6),
        *generated(check, 2),
    ]
    result = score(client, samples)
    assert result.right_shape == result.photos
    assert result.exact >= 0.93 * result.cells
    assert result.ok_and_wrong <= 0.005 * result.cells

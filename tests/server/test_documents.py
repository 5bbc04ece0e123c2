"""No page of a PDF or TIFF is taken for the whole."""

import pytest
from PIL import Image

from samples import encode
from tests.server.exchange import detail_of
from traffic import as_text, centred, drawing, ink, scan

KINDS = pytest.mark.parametrize("kind", ["PDF", "TIFF"])
ROUTES = pytest.mark.parametrize("path", ["/predict", "/read", "/explain"])


def document(kind, *digits):
    first, *rest = (Image.fromarray(255 - centred(ink(digit), 280, 220)) for digit in digits)
    return encode(first, kind, save_all=True, append_images=rest)


def text_of(response):
    answer = response.raise_for_status().json()
    return answer.get("text") or str(answer["digit"])


@KINDS
@ROUTES
def test_a_page_is_picked_by_its_number(client, kind, path):
    file = document(kind, 7, 2, 3)
    assert [text_of(client.post(f"{path}?page={n}", content=file)) for n in (1, 2, 3)] == [*"723"]
    assert "3 pages" in detail_of(client.post(path, content=file), 422)
    assert "3 pages" in detail_of(client.post(f"{path}?page=4", content=file), 422)


@KINDS
@ROUTES
def test_one_page_needs_no_number(client, kind, path):
    assert text_of(client.post(path, json={"image": as_text(document(kind, 2))})) == "2"


@pytest.mark.parametrize("body", [{"content": scan(7)}, {"json": {"pixels": drawing(7).tolist()}}])
def test_any_other_picture_is_one_page(client, body):
    assert text_of(client.post("/predict?page=1", **body)) == "7"
    assert "1 page" in detail_of(client.post("/predict?page=2", **body), 422)


@KINDS
def test_a_document_in_a_batch_is_one_item(client, kind):
    files = [("file", file) for file in (document(kind, 7, 2), document(kind, 3), scan(0))]
    several, *others = client.post("/predict/batch", files=files).json()["results"]
    assert "2 pages" in several["error"]["detail"]
    assert [result["digit"] for result in others] == [3, 0]
    second, *others = client.post("/predict/batch?page=2", files=files).json()["results"]
    assert (second["digit"], [result["error"]["status"] for result in others]) == (2, [422, 422])

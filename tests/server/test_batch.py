import pytest

from traffic import as_text, drawing, png_claiming, scan


def summary(response):
    results = response.raise_for_status().json()["results"]
    return [item["error"]["status"] if "error" in item else item["digit"] for item in results]


def test_a_bad_item_gets_an_error_in_its_place(client):
    items = [
        {"pixels": drawing(3).tolist()},
        {"pixels": [1, 2]},
        {"image": as_text(scan(7))},
        {"image": as_text(b"not a picture")},
        {"pixels": [0] * 784},
        "neither",
        {"image": as_text(png_claiming(9000, 9000))},
        {"pixels": drawing(0).ravel().tolist()},
    ]
    response = client.post("/predict/batch", json={"items": items})
    assert summary(response) == [3, 422, 7, 415, None, 422, 413, 0]


def test_files_are_answered_in_order(client):
    files = [("file", file) for file in (scan(2), b"not a picture", scan(0))]
    assert summary(client.post("/predict/batch", files=files)) == [2, 415, 0]


def test_an_empty_batch_has_no_results(client):
    assert summary(client.post("/predict/batch", json={"items": []})) == []


def test_an_item_gets_the_answer_that_it_would_alone(client):
    items = [{"pixels": drawing(digit).tolist()} for digit in (7, 2)]
    results = client.post("/predict/batch?model=shallow", json={"items": items}).json()["results"]
    for item, result in zip(items, results, strict=True):
        alone = client.post("/predict?model=shallow", json=item).json()
        assert result["model"] == "shallow"
        assert result["probabilities"] == pytest.approx(alone["probabilities"], abs=1e-4)

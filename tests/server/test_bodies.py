import base64
import json

import numpy as np
import pytest
from PIL import Image

from samples import encode
from tests.server.exchange import in_chunks
from traffic import JSON, as_text, drawing, scan

SEVEN, FILE = drawing(7), scan(7)
FORMS = {
    "784 numbers": {"json": {"pixels": SEVEN.ravel().tolist()}},
    "rows": {"json": {"pixels": SEVEN.tolist()}},
    "larger rows": {"json": {"pixels": np.kron(SEVEN, np.ones((4, 4), int)).tolist()}},
    "0 to 1": {"json": {"pixels": (SEVEN / 255).tolist()}},
    "0 or 1": {"json": {"pixels": (SEVEN // 128).tolist()}},
    "dark ink": {"json": {"pixels": (255 - SEVEN).tolist()}},
    "base64": {"json": {"image": as_text(FILE)}},
    "base64 in lines": {"json": {"image": base64.encodebytes(FILE).decode()}},
    "URL-safe base64": {"json": {"image": base64.urlsafe_b64encode(FILE).decode().rstrip("=")}},
    "data URL": {"json": {"image": f"data:image/png;base64,{as_text(FILE)}"}},
    "JSON with a byte order mark": {
        "content": json.dumps({"image": as_text(FILE)}).encode("utf-8-sig"),
        "headers": {"Content-Type": f"{JSON}; charset=utf-8"},
    },
    "form": {"files": {"file": ("seven.png", FILE)}, "data": {"other": "ignored"}},
    "form without a file name": {"files": {"file": (None, FILE)}},
    "bytes": {"content": FILE},
    "bytes as curl labels them": {
        "content": FILE,
        "headers": {"Content-Type": "application/x-www-form-urlencoded"},
    },
}


@pytest.mark.parametrize("path", ["/predict", "/explain", "/read"])
@pytest.mark.parametrize("form", FORMS)
def test_every_route_takes_every_form(client, path, form):
    answer = client.post(path, **FORMS[form]).raise_for_status().json()
    assert (answer["text"] if path == "/read" else str(answer["digit"])) == "7"


@pytest.mark.parametrize("kind", ["JPEG", "GIF", "BMP", "WEBP", "TIFF", "AVIF"])
def test_the_format_comes_from_the_bytes(client, kind):
    file = encode(Image.fromarray(255 - SEVEN).resize((112, 112)), kind)
    response = client.post("/predict", content=file, headers={"Content-Type": "image/png"})
    assert response.json()["digit"] == 7


def test_a_body_needs_no_length(client):
    assert client.post("/predict", content=in_chunks(FILE)).json()["digit"] == 7


def test_an_offer_of_http2_loses_no_body(client):
    offer = {"Connection": "Upgrade, HTTP2-Settings", "Upgrade": "h2c", "HTTP2-Settings": ""}
    assert client.post("/predict", content=FILE, headers=offer).json()["digit"] == 7


def test_the_answer_is_that_of_the_python_api(client, best):
    answer, expected = client.post("/predict", content=FILE).json(), best.classify(FILE)
    assert answer == {
        "status": expected.status,
        "digit": 7,
        "confidence": pytest.approx(expected.confidence, abs=1e-4),
        "probabilities": pytest.approx(expected.probabilities, abs=1e-4),
        "not_a_digit": pytest.approx(expected.not_a_digit, abs=1e-4),
        "taught": False,
        "model": "best",
    }
    assert sum(answer["probabilities"]) == pytest.approx(1, abs=1e-4)


@pytest.mark.parametrize("shade", [0, 255])
def test_no_ink_is_blank(client, shade):
    body = {"pixels": [shade] * 784}
    nothing = dict.fromkeys(["digit", "confidence", "probabilities", "not_a_digit"])
    answer = client.post("/predict", json=body).json()
    assert answer == {"status": "blank", "model": "best", "taught": False, **nothing}
    reading = client.post("/read", json=body).json()
    assert (reading["status"], reading["text"], reading["digits"]) == ("blank", "", [])


def test_without_normalising_the_ink_stays_where_it_is(client):
    moved = np.roll(SEVEN, 5, axis=1)
    seen = {
        flag: client.post(f"/explain?normalize={flag}", json={"pixels": moved.tolist()}).json()
        for flag in ("true", "false")
    }
    assert np.allclose(seen["false"]["input"], moved / 255, atol=0.01)
    assert not np.allclose(seen["true"]["input"], moved / 255, atol=0.5)


def test_read_boxes_each_digit(client):
    reading = client.post("/read?length=3", content=scan(2, 0, 7)).json()
    assert (reading["text"], reading["width"], reading["height"]) == ("207", 660, 280)
    assert [digit["box"][0] // 220 for digit in reading["digits"]] == [0, 1, 2]


def test_explain_shows_the_evidence_for_the_digit_asked(client):
    answer = client.post("/explain?digit=2", content=FILE).json()
    assert (answer["digit"], answer["evidence_digit"], answer["runner_up"]["digit"]) == (7, 2, 7)
    assert np.shape(answer["input"]) == np.shape(answer["evidence"]) == (28, 28)
    for layer in answer["layers"]:
        assert list(np.shape(layer["values"])) == layer["shape"]

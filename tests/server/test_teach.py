"""Bodies of strokes, and hands."""

import base64

import numpy as np
import pytest

from digitpad.vision.strokes import from_strokes
from tests.page.handwriting import image_file, written

ZIGZAG = [[[0, 0], [2, 8], [4, 2], [6, 8], [8, 0]]]
ANOTHER = [[[100, 110], [125, 180], [141, 125], [160, 178], [184, 100]]]


def strokes_of(text, scale=1, shift=0):
    return [(stroke * scale + shift).tolist() for stroke in written(text)]


def teach(client, *examples, model="best"):
    return client.post(f"/teach?model={model}", json={"examples": examples})


def refusal(response, status=422):
    assert response.status_code == status
    return response.json()["detail"]


@pytest.mark.parametrize(("scale", "shift"), [(1, 0), (1e-4, 0), (300, -5000), (1e9, 1e9)])
def test_strokes_in_any_unit_on_every_route(client, scale, shift):
    def post(route, text):
        return client.post(route, json={"strokes": strokes_of(text, scale, shift)})

    assert post("/predict", "4").json()["digit"] == post("/explain", "4").json()["digit"] == 4
    assert post("/predict", "70").json()["status"] == "not_a_digit"
    assert post("/read", "703").json()["text"] == "703"
    assert post("/picture", "7").headers["content-type"] == "image/jpeg"


@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
def test_boxes_lie_among_the_strokes(client, rotation):
    strokes = [stroke * 200 + [500, -300] for stroke in written("70")]
    for _ in range(rotation // 90):
        strokes = [stroke[:, ::-1] * [1, -1] for stroke in strokes]
    body = {"strokes": [stroke.tolist() for stroke in strokes]}
    reading = client.post(f"/read?rotation={rotation}", json=body).json()
    assert reading["text"] == "70"
    for stroke, digit in zip(strokes, reading["digits"], strict=True):
        assert digit["box"] == pytest.approx([*stroke.min(0), *np.ptp(stroke, axis=0)], abs=35)


def test_a_table_of_strokes(client):
    rules = [[[0, y], [900, y]] for y in (0, 200, 400)] + [
        [[x, 0], [x, 400]] for x in (0, 450, 900)
    ]
    places = {"70": (120, 50), "34": (570, 50), "43": (120, 250), "30": (570, 250)}
    writing = [stroke for text, at in places.items() for stroke in strokes_of(text, 100, at)]
    (page,) = client.post("/tables", json={"strokes": rules + writing}).json()["pages"]
    rows = page["tables"][0]["rows"]
    assert [[cell["text"] for cell in row] for row in rows] == [["70", "34"], ["43", "30"]]
    assert rows[1][1]["box"] == pytest.approx([450, 200, 450, 200], abs=15)


@pytest.mark.parametrize("strokes", [[], [[]]])
def test_no_strokes_are_blank(client, strokes):
    for route in ["/predict", "/read"]:
        assert client.post(route, json={"strokes": strokes}).json()["status"] == "blank"


@pytest.mark.parametrize(
    ("strokes", "status", "cause"),
    [
        ([[1, 2]], 422, "list of [x, y]"),
        ([[[1, 2, 3]]], 422, "list of [x, y]"),
        ([[["1", True]]], 422, "list of [x, y]"),
        ([[[1e308, 0], [-1e308, 0]]], 422, "within"),
        ([[[0, 0]]] * 5001, 413, "5,000 strokes"),
        ([[[0, 0], [1, 1]] * 400], 413, "1,000 times"),
    ],
)
def test_bad_strokes(client, strokes, status, cause):
    assert cause in refusal(client.post("/predict", json={"strokes": strokes}), status)


def test_a_hand_holds_on_each_digit_route_and_in_python(client, best):
    image = base64.b64encode(image_file("X")).decode()
    examples = [{"strokes": ZIGZAG, "digit": 3}, {"image": image, "digit": 8}]
    hand = teach(client, *examples).json()["hand"]
    plain = {"strokes": ANOTHER}
    taught = plain | {"hand": hand}
    assert client.post("/predict", json=taught).json()["digit"] == 3
    assert client.post("/predict", json=plain).json()["digit"] is None  # nothing was kept
    assert best.classify(from_strokes(strokes_of("X")), hand=hand).digit == 8

    with_hand, without = (client.post("/explain", json=body).json() for body in (taught, plain))
    assert (with_hand["digit"], with_hand["taught"]) == (3, True)
    assert with_hand["layers"] == without["layers"]
    pixels = {"pixels": without["input"], "hand": hand}
    assert client.post("/predict", json=pixels).json()["digit"] == 3

    own = plain | {"hand": teach(client).json()["hand"]}
    batch = {"items": [plain, own, plain | {"hand": "x"}], "hand": hand}
    first, second, third = client.post("/predict/batch", json=batch).json()["results"]
    assert (first["digit"], second["digit"], third["error"]["status"]) == (3, None, 422)


def test_a_hand_that_does_not_fit_is_refused(client):
    hand = teach(client, {"strokes": ZIGZAG, "digit": None}, model="quick").json()["hand"]
    for text, cause in [(hand, "other weights"), (hand[:-9], "damaged"), (5, "`hand`")]:
        assert cause in refusal(client.post("/predict", json={"strokes": [], "hand": text}))


@pytest.mark.parametrize(
    ("example", "cause"),
    [
        ({"strokes": ZIGZAG}, "`digit`"),
        ({"strokes": ZIGZAG, "digit": 10}, "from 0 to 9, or null"),
        ({"strokes": ZIGZAG, "digit": True}, "from 0 to 9, or null"),
        ({"strokes": [], "digit": 1}, "no ink"),
        ({"digit": 1}, "either `pixels`"),
    ],
)
def test_a_bad_example_is_named(client, example, cause):
    detail = refusal(teach(client, {"strokes": ZIGZAG, "digit": 3}, example))
    assert detail.startswith("example 2: ")
    assert cause in detail


def test_500_long_drawings_fit_the_limits_and_2001_do_not(client):
    along = np.linspace(0, 4, 250)
    stroke = np.stack([np.interp(along, range(5), side) for side in np.transpose(ZIGZAG[0])], 1)
    hand = teach(client, *[{"strokes": [stroke.round(2).tolist()], "digit": 3}] * 500).json()[
        "hand"
    ]
    assert client.post("/predict", json={"strokes": ANOTHER, "hand": hand}).json()["digit"] == 3
    assert "2,000 examples" in refusal(teach(client, *[{}] * 2001), 413)

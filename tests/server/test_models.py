import shutil

import httpx
import pytest

from digitpad.system.assets import SHIPPED
from traffic import drawing, scan


def test_each_shipped_model_has_a_card(client):
    listing = client.get("/models").json()
    assert listing["default"] == "best"
    assert [card["name"] for card in listing["models"]] == list(SHIPPED)
    for card in listing["models"]:
        assert card["default"] == (card["name"] in ("best", "numbers"))
        assert card["file_bytes"] == SHIPPED[card["name"]].stat().st_size
        assert card["architecture"]
        assert card["scores"]
    assert listing["models"][-1]["parameters"] == 785 * 25 + 26 * 10


@pytest.mark.parametrize("name", ["best", "quick", "sigmoid", "shallow"])
def test_a_model_is_picked_by_name(client, name):
    answer = client.post(f"/predict?model={name}", json={"pixels": drawing(0).tolist()}).json()
    assert (answer["model"], answer["digit"]) == (name, 0)


def test_a_line_model_becomes_the_default_of_read_alone(start_server, tmp_path):
    url = start_server("--weights", shutil.copy(SHIPPED["numbers"], tmp_path / "mine.npz")).url
    for path, name in [
        ("/predict", "best"),
        ("/read", "mine"),
        ("/read?model=numbers", "numbers"),
        ("/read?model=quick", "mine"),
    ]:
        assert httpx.post(url + path, content=scan(7)).json()["model"] == name


def test_given_weights_come_first_and_hide_no_shipped_model(start_server, client, tmp_path):
    mine = shutil.copy(SHIPPED["shallow"], tmp_path / "mine.npz")
    clash = shutil.copy(SHIPPED["sigmoid"], tmp_path / "best.npz")
    url = start_server("--weights", mine, "--weights", clash).url
    names = [card["name"] for card in httpx.get(f"{url}/models").json()["models"]]
    assert names == ["mine", "best", "shipped-best", "numbers", "quick", "sigmoid", "shallow"]
    for query, name, same_as in [
        ("", "mine", "shallow"),
        ("?model=best", "best", "sigmoid"),
        ("?model=shipped-best", "shipped-best", "best"),
    ]:
        expected = client.post(f"/predict?model={same_as}", content=scan(3)).json()
        answer = httpx.post(f"{url}/predict{query}", content=scan(3)).json()
        assert answer == expected | {"model": name}

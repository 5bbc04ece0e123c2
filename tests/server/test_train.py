import base64
import os
import shutil
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import httpx
import numpy as np
import psutil
import pytest

import digitpad
from digitpad.models import weights
from digitpad.models.folder import ModelFolder
from digitpad.server.jobs.records import UNSAVED_KEPT, Record, delete_old_records
from digitpad.system.assets import SHIPPED
from harness import running_server
from tests.server.exchange import detail_of
from traffic import drawing, drawing_call
from training_stream import trained, training, until

SMALL = {"dense_only": True, "hidden": [20], "optimiser": "adam", "batch_size": 20, "epochs": 5}
ENDLESS = {"recipe": "sigmoid", "epochs": 10_000}
SEVEN = {"pixels": drawing(7).tolist()}


@pytest.fixture(scope="module")
def few_digits(mnist_test, tmp_path_factory):
    path = tmp_path_factory.mktemp("digits") / "mnist.npz"
    train, test = mnist_test[:-500:5], mnist_test[-500:]
    np.savez(
        path, x_train=train.pictures, y_train=train.labels, x_test=test.pictures, y_test=test.labels
    )
    return path


@pytest.fixture(scope="module")
def models(tmp_path_factory):
    return tmp_path_factory.mktemp("models")


@pytest.fixture(scope="module")
def host(few_digits, models):
    with running_server("--mnist", few_digits, "--models", models) as server:
        yield server


@pytest.fixture(scope="module")
def client(host):
    with httpx.Client(base_url=host.url, timeout=60) as session:
        yield session


@pytest.fixture(scope="module")
def events(client):
    return trained(client, name="my first", **SMALL)


def trainer_of(server):
    (trainer,) = psutil.Process(server.process.pid).children()
    return trainer


def names(client):
    return [card["name"] for card in client.get("/models").json()["models"]]


def test_a_run_streams_its_curves_and_leaves_a_model(client, events, models):
    frames = [event for event in events if event["type"] == "frame"]
    assert [frame["frame"] for frame in frames] == list(range(len(frames)))
    assert len(frames) > 20
    assert (frames[0]["step"], frames[-1]["step"]) == (0, until("started", iter(events))["steps"])
    assert frames[-1]["validation_loss"] < frames[1]["validation_loss"]
    assert list(frames[-1]["weights"]["shape"]) == [20, 28, 28]
    assert (events[-1]["type"], events[-1]["model"]) == ("finished", "my first")
    assert events[-1]["accuracy"] > 0.75 > events[-1]["shifted_accuracy"]

    expected = digitpad.load(models / "my first.npz").classify(drawing(7))
    for path in ("/predict", "/explain"):
        answer = client.post(f"{path}?model=my first", json=SEVEN).json()
        assert (answer["model"], answer["digit"]) == ("my first", expected.digit)
    assert client.post("/read?model=my first", json=SEVEN).json()["model"] == "numbers"
    assert client.get("/models/my first/weights").content == (models / "my first.npz").read_bytes()
    listed = client.get("/train").json()["models"][0]
    assert (listed["name"], listed["run"]) == ("my first", events[0]["run"])
    kept = [event for event in events if event["type"] != "step"]
    assert client.get(f"/train/runs/{listed['run']}").json() == kept


def test_each_frame_answers_as_the_network_then_did(client, events, models):
    last = [event for event in events if event["type"] == "frame"][-1]["frame"]
    ask = partial(client.post, f"/train/runs/{events[0]['run']}/predict", json=SEVEN)
    assert max(ask(params={"frame": 0}).json()["probabilities"]) < 0.15
    logits = digitpad.load(models / "my first.npz").logits(drawing(7)[None])[:, 0]
    answer = ask(params={"frame": last, "normalize": False}).json()
    assert answer["digit"] == logits.argmax()
    assert np.allclose(answer["probabilities"], np.exp(logits) / np.exp(logits).sum(), atol=0.01)
    assert "that far" in detail_of(ask(params={"frame": last + 1}), 404)


def test_a_cell_of_the_confusion_matrix_gives_its_digits(client, events, models, mnist_test):
    mistakes = np.array(events[-1]["confusion"])[:10, :10] * (1 - np.eye(10, dtype=int))
    label, answer = divmod(int(mistakes.argmax()), 10)
    path = f"/train/runs/{events[0]['run']}/digits?label={label}&answer={answer}"
    tiles = client.get(path).json()
    pictures = np.frombuffer(base64.b64decode(tiles["values"]), np.uint8).reshape(tiles["shape"])
    test = mnist_test[-500:]
    answers = digitpad.load(models / "my first.npz").logits(test.pictures).argmax(0)
    assert len(pictures) == mistakes.max() > 0
    assert np.array_equal(pictures, test.pictures[(test.labels == label) & (answers == answer)])


@pytest.mark.parametrize(
    ("order", "status", "cause"),
    [
        ({"name": "my first"}, 409, "replace"),
        ({"name": "best", "replace": True}, 409, "server's own"),
        ({"name": "../outside"}, 422, "name"),
        ({"name": 7}, 422, "text"),
        ({}, 422, "`name`"),
        ([], 422, "object"),
        ({"name": "x", "replace": "no"}, 422, "true or false"),
        ({"name": "x", "data": "digits"}, 422, "names a file"),
        ({"name": "x", "rate": -1}, 422, "rate"),
        ({"name": "x", "convolutions": "8@28,8@3"}, 422, "too few"),
        ({"name": "x", "hidden": [8192, 8192]}, 413, "weights"),
        ({"name": "x", "hidden": [9] * 30}, 413, "layers"),
        ({"name": "x", "epochs": 10**9}, 413, "epochs"),
        ({"name": "x", "convolutions": "1024@1,1@9"}, 413, "MiB"),
        ({"name": "x", "hidden": [2000], "batch_size": 10**6}, 413, "MiB"),
    ],
)
def test_what_is_refused_changes_nothing(client, events, models, order, status, cause):
    before = {path: path.stat().st_mtime_ns for path in models.rglob("*")}
    assert cause in detail_of(client.post("/train", json=order), status)
    assert {path: path.stat().st_mtime_ns for path in models.rglob("*")} == before


@pytest.mark.parametrize("recipe", ["shallow", "sigmoid", "quick"])
def test_a_plan_has_the_size_of_the_real_network(client, recipe):
    plan = client.post("/train/plan", json={"recipe": recipe, "name": "my net", "l2": 0.5}).json()
    size = weights.load(SHIPPED[recipe]).network.size
    assert sum(layer["parameters"] for layer in plan["layers"]) == size
    assert plan["command"] == f"digitpad train --recipe {recipe} --l2 0.5 --out 'my net.npz'"
    assert plan["past_limit"] is None


def test_a_model_is_replaced_or_deleted_only_when_asked(client, models, tmp_path):
    original = shutil.copy(SHIPPED["shallow"], tmp_path / "original.npz")
    (models / "linked.npz").symlink_to(original)
    (models / "data.npz").write_text("no model")
    assert "no digit model" in detail_of(
        client.post("/train", json={"name": "data", "replace": True}), 409
    )
    detail_of(client.delete("/models/data"), 404)
    detail_of(client.delete("/models/best"), 403)
    before = client.post("/predict?model=linked", json=SEVEN).json()

    run = trained(client, name="linked", replace=True, **SMALL)[0]["run"]
    assert client.post("/predict?model=linked", json=SEVEN).json() != before
    assert original.read_bytes() == SHIPPED["shallow"].read_bytes()

    assert client.delete("/models/linked").status_code == 204
    assert "linked" not in names(client)
    detail_of(client.post("/predict?model=linked", json=SEVEN), 404)
    detail_of(client.get(f"/train/runs/{run}"), 404)
    assert (models / "data.npz").read_text() == "no model"


def test_a_name_taken_during_a_run_loses_neither_model(client, models):
    with training(client, name="raced", **SMALL | {"epochs": 10}) as events:
        shutil.copy(SHIPPED["shallow"], models / "raced.npz")
        assert until("finished", events)["model"] == "raced-2"
    assert (models / "raced.npz").read_bytes() == SHIPPED["shallow"].read_bytes()


def test_one_run_at_a_time_and_none_outlasts_its_client_or_server(
    host, client, start_server, models, few_digits
):
    other = start_server("--mnist", few_digits, "--models", models)  # as another worker is
    with training(client, name="left", **ENDLESS) as events:
        until("frame", events)
        trainer = trainer_of(host)
        refused = httpx.post(f"{other.url}/train", json={"name": "second"})
        assert "one at a time" in detail_of(refused, 503)
        assert drawing_call(7).outcome(client) == "right"
    trainer.wait(60)

    with httpx.Client(base_url=other.url) as second, training(second, name="cut", **ENDLESS) as run:
        until("accepted", run)
        trainer = trainer_of(other)
        other.process.terminate()
        assert until("failed", run)["detail"] == "the server is stopping"
    assert not trainer.is_running()
    assert not {"left", "second", "cut"} & set(names(client))


def test_a_run_that_fails_says_why_and_saves_nothing(host, client):
    last = trained(client, name="wild", recipe="shallow", rate=1000)[-1]
    assert (last["type"], last["setting"]) == ("failed", "rate")
    with training(client, name="wild", **ENDLESS) as events:
        trainer_of(host).kill()
        assert "ended early" in until("failed", events)["detail"]
    assert "wild" not in names(client)


def test_a_run_ends_at_the_time_limit(start_server, tmp_path):
    server = start_server("--training-timeout", 0.1, "--models", tmp_path / "later" / "models")
    with httpx.Client(base_url=server.url) as client:
        (tmp_path / "later").write_text("in the way")
        assert "--models" in detail_of(client.post("/train", json={"name": "slow"}), 403)
        (tmp_path / "later").unlink()
        assert "limit of 0.1 seconds" in trained(client, name="slow", **ENDLESS)[-1]["detail"]


def test_the_first_download_shows_progress_and_a_failure_says_what_to_do(
    start_server, mnist, tmp_path
):
    class Mirror(SimpleHTTPRequestHandler):
        def log_message(self, *_):
            pass

    served = tmp_path / "mirror"
    with HTTPServer(("127.0.0.1", 0), partial(Mirror, directory=served)) as mirror:
        threading.Thread(target=mirror.serve_forever, args=[0.01], daemon=True).start()
        environment = {
            "DIGITPAD_MNIST": "",
            "DIGITPAD_MNIST_MIRROR": f"http://127.0.0.1:{mirror.server_port}",
            "XDG_CACHE_HOME": str(tmp_path / "cache"),
            "no_proxy": "127.0.0.1",
        }
        with httpx.Client(base_url=start_server(env=environment).url) as client:
            assert "--mnist DIR" in trained(client, name="mine")[-1]["detail"]
            served.symlink_to(mnist)
            events = trained(client, name="mine", limit=500, **SMALL)
        mirror.shutdown()
    first = [event for event in events if event.get("file") == "train-images-idx3-ubyte.gz"]
    received = [event["received"] for event in first]
    assert len(received) > 10
    assert received == sorted(received)
    assert received[-1] == first[-1]["size"]
    assert events[-1]["type"] == "finished"


def test_only_the_latest_records_without_a_model_are_kept(tmp_path):
    folder, model = ModelFolder(tmp_path), weights.load(SHIPPED["shallow"])
    records = [Record.new(folder) for _ in range(UNSAVED_KEPT + 3)]
    for age, record in enumerate(records):
        os.utime(record.path, (age, age))
    model.recipe["run"] = records[0].run
    weights.save(model, folder.file_for("oldest"))
    delete_old_records(folder)
    assert [record for record in records if not record.path.exists()] == records[1:3]

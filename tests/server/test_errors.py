import json

import httpx
import pytest

from tests.server.exchange import begun, detail_of
from traffic import JSON, Call, as_text, json_call, scan

SECRET = "confidential"
FORM = "multipart/form-data; boundary=edge"


def form(*names, end="--edge--\r\n"):
    part = '--edge\r\nContent-Disposition: form-data; name="{}"; filename="{}"\r\n\r\n{}\r\n'
    return ("".join(part.format(name, SECRET, SECRET) for name in names) + end).encode()


def one(document, status=422):
    return json_call("/predict", document, status)


# Each request, and words that its `detail` must hold.
MISTAKES = [
    (Call("/predict", b"", status=400), "empty"),
    (Call("/predict", b"", JSON, 400), "not valid JSON"),
    (Call("/predict", f'{{"pixels": {SECRET}'.encode(), JSON, 400), "line 1, column 12"),
    (Call("/predict", b'{"pixels": [NaN]}', JSON, 400), "not valid JSON"),
    (Call("/predict", b'{"pixels": [1e999]}', JSON, 400), "not valid JSON"),
    (Call("/predict", b'{"image": "\\ud800"}', JSON, 400), "not valid JSON"),
    (Call("/predict", scan(7), JSON, 400), "not valid JSON"),
    (Call("/predict", form("file"), "multipart/form-data", 400), "boundary"),
    (Call("/predict", form("file", end=""), FORM, 400), "cut short"),
    (Call("/predict", f"--edge\r\n({SECRET})\r\n".encode(), FORM, 400), "malformed"),
    (
        Call("/predict", f"--edge\r\n{SECRET}: 1\r\n\r\n\r\n--edge--".encode(), FORM, 400),
        "malformed",
    ),
    (Call(f"/{SECRET}", b"", status=404), "no such route"),
    (Call(f"/predict?model={SECRET}", scan(7), status=404), "choose from best, "),
    (Call("/healthz", b"", status=405), "method"),
    (Call("/predict", SECRET.encode(), status=415), "PNG, JPEG"),
    (Call("/predict", b"/etc/hostname", "text/plain", 415), "PNG, JPEG"),
    (Call("/predict", json.dumps({"image": SECRET}).encode(), status=415), JSON),
    (Call("/predict", form("file"), FORM, 415), "PNG, JPEG"),
    (Call("/predict/batch", scan(7), status=415), "a batch is"),
    (one({"image": as_text(SECRET.encode())}, 415), "PNG, JPEG"),
    (Call("/predict", scan(7)[:300], status=422), "cut short"),
    (Call("/predict", form(SECRET), FORM, 422), "no part named `file`"),
    (Call("/predict", form("file", "file"), FORM, 422), "/predict/batch"),
    (Call(f"/predict?normalize={SECRET}", scan(7), status=422), "normalize"),
    (Call(f"/read?length={SECRET}", scan(7), status=422), "length"),
    (Call("/read?length=0", scan(7), status=422), "length"),
    (Call("/read?length=201", scan(7), status=422), "200"),
    (Call("/predict?page=0", scan(7), status=422), "?page"),
    (Call("/predict?model=numbers", scan(7), status=422), "numbers"),
    (Call(f"/read?model={SECRET}", scan(7), status=404), "no such model"),
    (Call("/explain?digit=10", scan(7), status=422), "digit"),
    (json_call("/predict/batch", {"items": SECRET}, 422), "`items`"),
    (json_call("/predict/batch", [SECRET], 422), "`items`"),
    (one([SECRET]), "either"),
    (one({SECRET: 1}), "either"),
    (one({"pixels": [0] * 784, "image": SECRET}), "either"),
    (one({"pixels": SECRET}), "784 numbers"),
    (one({"pixels": []}), "784 numbers"),
    (one({"pixels": [[]]}), "784 numbers"),
    (one({"pixels": [0] * 783}), "not 783"),
    (one({"pixels": [[0, 0], [0]]}), "same length"),
    (one({"pixels": [[0], 0]}), "same length"),
    *((one({"pixels": [bad] * 784}), "numbers only") for bad in (SECRET, "1", True, None, [[0]])),
    *((one({"pixels": [bad] * 784}), "0 to 255") for bad in (-1, 256, 1e308, 2**64 - 1, 10**400)),
    (one({"image": 7}), "string"),
    (one({"image": ""}), "empty"),
    (one({"image": f"{SECRET}.png"}), "base64"),
    (one({"image": f"é{SECRET}"}), "base64"),
    (one({"image": f"data:image/svg+xml,<{SECRET}/>"}), "base64"),
]


@pytest.mark.parametrize(("call", "cause"), MISTAKES, ids=[cause for _, cause in MISTAKES])
def test_an_error_names_its_cause_and_echoes_nothing(client, call, cause):
    response = call.send(client)
    assert cause in detail_of(response, call.status)
    assert SECRET not in f"{response.text} {response.headers}"


@pytest.mark.parametrize("path", ["/static/absent.js", "/static/..%2Fpyproject.toml", "/static/"])
def test_only_the_pages_own_files_are_served(client, path):
    assert detail_of(client.get(path), 404)


def test_requests_leave_nothing_in_the_log_or_on_disk(start_server, tmp_path):
    log, folder = tmp_path / "log", tmp_path / "folder"
    folder.mkdir()
    with log.open("wb") as file:
        server = start_server(stdout=file, stderr=file, cwd=folder, env={"TMPDIR": str(folder)})
    with httpx.Client(base_url=server.url) as client:
        for call, _ in MISTAKES:
            call.send(client)
        client.post("/predict", files={"file": scan(7) + bytes(5_000_000)}).raise_for_status()
    with begun(server, 1000, expect=True) as abandoned:
        abandoned.sendall(b"half")
    server.process.terminate()
    server.process.wait(60)
    assert log.read_text() == f"digitpad is at {server.url}\n"
    assert list(folder.iterdir()) == []

"""What users really bring passes, and the rest is refused before it takes the memory."""

import re
import resource
import socket
from contextlib import ExitStack
from pathlib import Path

import httpx
import numpy as np
import pytest

from digitpad.server import limits
from harness import running_server
from samples import encode
from tests.server.exchange import answer_on, begun, detail_of, in_chunks
from traffic import JSON, Call, as_text, drawing, json_call, photo, png_claiming, scan, webp

HEADROOM = 400 << 20  # above what a worker takes when it starts


@pytest.fixture(scope="module")
def capped():
    if not hasattr(resource, "prlimit"):
        pytest.skip("capping another process's memory needs Linux")
    with running_server() as server:
        status = Path(f"/proc/{server.process.pid}/status").read_text()
        cap = int(re.findall(r"VmData:\s*(\d+)", status)[0]) * 1024 + HEADROOM
        resource.prlimit(server.process.pid, resource.RLIMIT_DATA, (cap, cap))
        with httpx.Client(base_url=server.url, timeout=60) as client:
            yield client


def listing(item, count):
    return Call("/predict", b'{"pixels": [' + (item + b",") * count + b"0]}", JSON, 413)


def many_files(count):
    part = b'--edge\r\nContent-Disposition: form-data; name="file"\r\n\r\nx\r\n'
    form = "multipart/form-data; boundary=edge"
    return Call("/predict/batch", part * count + b"--edge--\r\n", form, 413)


def many_pixels():
    item = {"image": as_text(png_claiming(8000, 8000))}
    return json_call("/predict/batch", {"items": [item] * 16}, 413)


def dots():
    page = np.full((1800, 1800), 255, np.uint8)
    page[20:1780, 20:1780] = np.tile(np.pad(np.zeros((4, 4)), 9, constant_values=255), (80, 80))
    return Call("/read", encode(page), status=413)


PAST_A_LIMIT = {
    "64 MiB": lambda: Call("/predict", bytes(limits.MAX_BODY + 1), status=413),
    "70 megapixels": lambda: Call("/predict", png_claiming(8400, 8400), status=413),
    "megapixels": lambda: Call("/read", png_claiming(29_000, 29_000), status=413),
    "30,000 a side": lambda: Call("/explain", png_claiming(30_001, 1), status=413),
    "2,000 items": lambda: json_call("/predict/batch", {"items": [{}] * 2001}, 413),
    "may hold 2,000": lambda: many_files(2001),
    "1,000 megapixels": many_pixels,
    "4,000,000 values": lambda: listing(b"0.5", 15_000_000),
    "500,000 lists": lambda: listing(b"[[]]", 3_900_000),
    "16 deep": lambda: Call("/predict", b"[" * 17 + b"]" * 17, JSON, 400),
    "5,000 marks": dots,
}


@pytest.mark.parametrize("framed", [bytes, in_chunks], ids=["with a length", "chunked"])
@pytest.mark.parametrize("limit", PAST_A_LIMIT)
def test_a_refusal_states_the_limit(capped, limit, framed):
    call = PAST_A_LIMIT[limit]()
    headers = {"Content-Type": call.content_type}
    response = capped.post(call.path, content=framed(call.body), headers=headers)
    assert limit in detail_of(response, call.status)
    assert capped.post("/predict", content=scan(7)).json()["digit"] == 7


def test_a_stream_larger_than_the_memory_is_refused(capped):
    stream = (bytes(2**20) for _ in range(2 * HEADROOM >> 20))
    assert "64 MiB" in detail_of(capped.post("/predict", content=stream), 413)


def test_a_stated_length_is_refused_before_the_body_comes(capped):
    with begun(capped.base_url, 10**12) as connection:
        assert "64 MiB" in detail_of(answer_on(connection), 413)


def test_endless_headers_are_cut_off(capped):
    with socket.create_connection(("127.0.0.1", capped.base_url.port), timeout=60) as connection:
        connection.sendall(b"GET /healthz HTTP/1.1\r\nHost: digitpad\r\nFiller: ")
        with pytest.raises(ConnectionError):
            for _ in range(64):
                connection.sendall(b"x" * 2**20)
    assert capped.get("/healthz").is_success


def test_running_out_of_memory_is_not_a_damaged_file(capped):
    file = webp(7, 6000)  # decoding takes more than the headroom
    refused = capped.post("/predict", content=file)
    assert "out of memory" in detail_of(refused, 503)
    assert refused.headers["retry-after"] == "1"
    batch = capped.post("/predict/batch", files=[("file", file), ("file", scan(2))])
    failed, read = batch.json()["results"]
    assert (failed["error"]["status"], read["digit"]) == (503, 2)


def test_a_50_megapixel_photo_passes(capped):
    file = photo(3, 8160, 6144)
    assert capped.post("/predict", files={"file": file}).json()["digit"] == 3
    assert capped.post("/predict", json={"image": as_text(file)}).json()["digit"] == 3
    reading = capped.post("/read", content=file).json()
    assert (reading["text"], reading["width"]) == ("3", 8160)


@pytest.mark.parametrize("count", [1000, limits.MAX_ITEMS])
def test_a_large_batch_passes(capped, count):
    digits = [7, 2] * (count // 2)
    rows = {digit: (drawing(digit) / 255).tolist() for digit in (7, 2)}
    files = {digit: encode(drawing(digit)) for digit in (7, 2)}
    for body in [
        {"json": {"items": [{"pixels": rows[digit]} for digit in digits]}},
        {"files": [("file", files[digit]) for digit in digits]},
    ]:
        results = capped.post("/predict/batch?model=quick", **body).json()["results"]
        assert [result["digit"] for result in results] == digits


def test_a_slow_body_is_refused(start_server):
    server = start_server("--body-timeout", 0.2)
    with begun(server, 1000) as stated:
        stated.sendall(b"part")
        assert "0.2 seconds" in detail_of(answer_on(stated), 408)
    with socket.create_connection(("127.0.0.1", server.port), timeout=60) as chunked:
        chunked.sendall(
            b"POST /read HTTP/1.1\r\nHost: digitpad\r\nTransfer-Encoding: chunked\r\n\r\n"
        )
        assert "0.2 seconds" in detail_of(answer_on(chunked), 408)


@pytest.mark.parametrize("workers", [1, 2])
def test_a_connection_whose_headers_never_come_is_closed(start_server, workers):
    server = start_server("--body-timeout", 0.5, "--workers", workers)
    unfinished = b"GET /healthz HTTP/1.1\r\nHost: digitpad\r\n"
    for sent, answers in [(b"", 0), (unfinished, 0), (unfinished + b"\r\n" + unfinished, 1)]:
        with socket.create_connection(("127.0.0.1", server.port), timeout=4) as connection:
            connection.sendall(sent)
            with connection.makefile("rb") as received:
                assert received.read().count(b"200 OK") == answers


def test_bodies_in_hand_are_limited_in_sum(start_server):
    server = start_server()
    large = scan(7) + bytes(60 << 20)
    with httpx.Client(base_url=server.url, timeout=60) as client:
        with ExitStack() as stack:
            for _ in range(limits.MAX_BODIES // limits.MAX_BODY):
                stack.enter_context(begun(server, limits.MAX_BODY)).sendall(large)
            refused = client.post("/predict", content=large)
            assert "full" in detail_of(refused, 503)
            assert refused.headers["retry-after"] == "1"
            assert client.get("/healthz").is_success
        statuses = (client.post("/predict", content=large).status_code for _ in range(50))
        assert 200 in statuses  # once the server has seen those senders leave

"""Starting and stopping."""

import json
import os
import re
import shutil
import signal
import socket
import subprocess
import sys
import time

import httpx
import pytest

from digitpad import __version__
from digitpad.system.assets import ROOT, SHIPPED
from harness import DIGITPAD, free_port, running
from tests.server.exchange import answer_on, begun, detail_of
from traffic import scan


def refusal(cli, *arguments, **variables):
    result = cli("serve", *arguments, succeeds=False, env=os.environ | variables, timeout=60)
    (line,) = result.stderr.splitlines()
    return line


def stops_listening(port):
    for _ in range(600):
        try:
            socket.create_connection(("127.0.0.1", port), timeout=60).close()
        except ConnectionError:
            return True
        time.sleep(0.05)
    return False


def test_it_is_healthy(client):
    assert client.get("/healthz").json() == {"status": "ok", "version": __version__}


def test_a_port_in_use_gives_one_line(cli, server):
    port = httpx.URL(server).port
    assert f"port {port}: address already in use" in refusal(cli, "--port", port)


@pytest.mark.parametrize(
    "content",
    [None, b"not weights", SHIPPED["quick"].read_bytes()[:5000]],
    ids=["absent", "wrong", "cut short"],
)
def test_a_bad_weights_file_gives_one_line(cli, tmp_path, content):
    path = tmp_path / "bad.npz"
    if content:
        path.write_bytes(content)
    assert "bad.npz" in refusal(cli, "--port", 0, "--workers", 2, "--weights", path)


def test_two_files_cannot_share_a_name(cli, tmp_path):
    twin = shutil.copy(SHIPPED["quick"], tmp_path)
    assert "rename" in refusal(cli, "--port", 0, "--weights", twin, "--weights", SHIPPED["quick"])


def test_a_bad_variable_gives_one_line(cli):
    assert "DIGITPAD_WORKERS is 'many'" in refusal(cli, DIGITPAD_WORKERS="many")


def test_a_bad_flag_gives_one_line(cli):
    assert "--body-timeout is 'nan'" in refusal(cli, "--body-timeout", "nan")


def test_a_prefix_is_optional_and_needs_nothing_deprecated(start_server):
    url = start_server("--root-path", "/digits", env={"PYTHONWARNINGS": "error"}).url
    for path in ["/healthz", "/static/app.js"]:
        assert httpx.get(f"{url}/digits{path}").content == httpx.get(url + path).content
        assert httpx.get(url + path).status_code == 200
    assert httpx.post(f"{url}/digits/predict", content=scan(7)).json()["digit"] == 7


@pytest.mark.skipif(not socket.has_dualstack_ipv6(), reason="this machine has no IPv6")
def test_the_images_health_check_passes_on_every_ipv6_address(start_server):
    port = start_server("--host", "::").port
    _, *check = json.loads(re.findall(r"^ +CMD (.*)", (ROOT / "Dockerfile").read_text(), re.M)[0])
    variables = os.environ | {"DIGITPAD_HOST": "::", "DIGITPAD_PORT": str(port)}
    assert subprocess.run([sys.executable, *check], env=variables).returncode == 0


def test_variables_stand_for_options(tmp_path):
    port = free_port()
    files = [shutil.copy(SHIPPED["shallow"], tmp_path / f"{name}.npz") for name in "ab"]
    variables = {
        "DIGITPAD_PORT": str(port),
        "DIGITPAD_WORKERS": "many",  # the flag wins
        "DIGITPAD_WEIGHTS": os.pathsep.join(map(str, files)),
        "DIGITPAD_CORS_ORIGIN": "https://a.example, https://b.example",
        "DIGITPAD_ROOT_PATH": "digits/",
        "DIGITPAD_BODY_TIMEOUT": "0.3",
    }
    with running([*DIGITPAD, "serve", "--workers", 1], port, env=os.environ | variables) as server:
        listing = httpx.get(f"{server.url}/digits/models", headers={"Origin": "https://b.example"})
        assert [card["name"] for card in listing.json()["models"]][:3] == ["a", "b", "best"]
        assert listing.headers["access-control-allow-origin"] == "https://b.example"
        with begun(server, 10) as connection:
            assert "0.3 seconds" in detail_of(answer_on(connection), 408)


@pytest.mark.parametrize("workers", [1, 2])
def test_sigterm_stops_listening_and_finishes_the_requests_in_hand(start_server, workers):
    server, file = start_server("--workers", workers), scan(7)
    with begun(server, len(file), expect=True) as connection:
        server.process.terminate()
        assert stops_listening(server.port)
        connection.sendall(file)
        assert answer_on(connection).json()["digit"] == 7
    assert server.process.wait(60) in (0, -signal.SIGTERM)


def test_workers_do_not_outlive_a_killed_server(start_server):
    server = start_server("--workers", 2)
    server.process.kill()
    assert stops_listening(server.port)


def test_ctrl_c_stops_it_without_a_traceback(start_server):
    process = start_server(stderr=subprocess.PIPE).process
    process.send_signal(signal.SIGINT)
    assert b"Traceback" not in process.communicate(timeout=60)[1]

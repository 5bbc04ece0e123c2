import hashlib
import signal
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from digitpad.data import mnist
from digitpad.errors import DigitpadError
from tests.faults import FULL_DISK, KILLED, run_with

FILES = {name: name.encode() * 500 for name in mnist.SHA256}
SUMS = {name: hashlib.sha256(data).hexdigest() for name, data in FILES.items()}
FIRST, *_, LAST = FILES


class Mirror(BaseHTTPRequestHandler):
    """The first part of the path says how to behave."""

    def do_GET(self):
        _, manner, name = self.path.split("/")
        self.server.requests.append(name)
        data = FILES[name]
        if manner == "missing" or (manner == "incomplete" and name == LAST):
            self.send_error(404)
            return
        self.send_response(302 if manner == "moved" else 200)
        self.send_header("Location", f"/good/{name}")
        self.send_header("Content-Length", len(data))
        self.end_headers()
        self.wfile.write({"cut": data[:100], "tampered": data[::-1]}.get(manner, data))

    def log_message(self, *_):
        pass


@pytest.fixture
def mirror(monkeypatch):
    monkeypatch.setattr(mnist, "SHA256", SUMS)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Mirror) as server:
        server.requests, server.url = [], f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.mark.parametrize("first", ["good", "moved", "missing", "cut", "tampered"])
def test_the_second_mirror_makes_up_for_the_first(mirror, tmp_path, first):
    folder = mnist.download(tmp_path / "new", [f"{mirror.url}/{first}/", f"{mirror.url}/good/"])
    assert contents(folder) == FILES


def test_only_damaged_files_are_fetched_again(mirror, tmp_path):
    mnist.download(tmp_path, [f"{mirror.url}/good/"])
    (tmp_path / LAST).write_bytes(b"damaged")
    mnist.download(tmp_path, [f"{mirror.url}/good/"])
    assert mirror.requests == [*FILES, LAST]
    assert contents(tmp_path) == FILES


@pytest.mark.parametrize("manner", ["missing", "incomplete", "cut", "tampered"])
def test_a_failure_leaves_nothing_and_explains_the_other_way(mirror, tmp_path, manner):
    with pytest.raises(DigitpadError, match=r"\Acannot download .* --mnist DIR\Z"):
        mnist.download(tmp_path / "new", [f"{mirror.url}/{manner}/"])
    assert not contents(tmp_path)


@pytest.mark.parametrize(
    "proxy",
    ["socks5://me:secret@127.0.0.1:{}", "socks://me:secret@127.0.0.1:{}", "http://127.0.0.1:{}x"],
)
def test_a_proxy_that_cannot_be_used_explains_the_other_way(mirror, tmp_path, monkeypatch, proxy):
    monkeypatch.setitem(sys.modules, "socksio", None)
    monkeypatch.setenv("all_proxy", proxy.format(mirror.server_port))
    with pytest.raises(DigitpadError, match=r"proxy .* --mnist DIR\Z") as caught:
        mnist.download(tmp_path, [f"{mirror.url}/good/"])
    assert "secret" not in str(caught.value)


@pytest.mark.parametrize("fault", [KILLED, FULL_DISK], ids=["kill -9", "full disk"])
def test_a_download_that_stops_half_way_spoils_nothing_and_can_be_redone(mirror, tmp_path, fault):
    earlier = FILES | {FIRST: b"an earlier copy"}
    for name, data in earlier.items():
        (tmp_path / name).write_bytes(data)
    mirrors = [f"{mirror.url}/good/"]
    result = run_with(
        fault,
        f"from digitpad.data import mnist; mnist.SHA256 = {SUMS}\n"
        f"mnist.download(mnist.Path({str(tmp_path)!r}), {mirrors})",
    )
    if fault == KILLED:
        assert result.returncode == -signal.SIGKILL
        assert contents(tmp_path).items() >= earlier.items()
    else:
        assert "DigitpadError: cannot write" in result.stderr
        assert contents(tmp_path) == earlier
    assert contents(mnist.download(tmp_path, mirrors)).items() >= FILES.items()


def test_the_flag_comes_before_the_variable_and_that_before_the_cache(monkeypatch, tmp_path):
    monkeypatch.setattr(mnist, "download", lambda folder, *_: folder)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.setenv("DIGITPAD_MNIST", str(tmp_path / "variable"))
    assert mnist.locate(tmp_path / "flag") == tmp_path / "flag"
    assert mnist.locate() == tmp_path / "variable"
    monkeypatch.delenv("DIGITPAD_MNIST")
    assert mnist.locate() == tmp_path / "digitpad" / "mnist"


def test_a_named_mirror_is_used_and_progress_is_told(mirror, monkeypatch, tmp_path):
    monkeypatch.delenv("DIGITPAD_MNIST", raising=False)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.setenv("DIGITPAD_MNIST_MIRROR", f"{mirror.url}/good")
    received = {}
    folder = mnist.locate(progress=lambda name, done, size: received.update({name: done}))
    assert received == {name: len(data) for name, data in contents(folder).items()}

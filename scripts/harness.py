"""A real server on loopback, for tests and measurements."""

import os
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

DIGITPAD = [sys.executable, "-m", "digitpad"]


@dataclass
class Server:
    port: int
    process: subprocess.Popen[bytes]

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.port}"


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@contextmanager
def running(command: Sequence[object], port: int, **options: Any) -> Iterator[Server]:
    """Run `command` until the block ends, once it answers HTTP on `port`."""
    with subprocess.Popen([str(word) for word in command], **options) as process:
        try:
            deadline = time.monotonic() + 60
            while not answers(port):
                if process.poll() is not None or time.monotonic() > deadline:
                    raise RuntimeError(f"{command} did not start")
                time.sleep(0.005)
            yield Server(port, process)
        finally:
            process.terminate()


def answers(port: int) -> bool:
    try:
        with socket.create_connection(("127.0.0.1", port), timeout=60) as connection:
            connection.sendall(b"GET /healthz HTTP/1.0\r\n\r\n")
            return connection.recv(4096).startswith(b"HTTP")
    except OSError:
        return False


@contextmanager
def running_server(*arguments: object, **options: Any) -> Iterator[Server]:
    """`digitpad serve` on a free port. Unless told otherwise it has one worker, and an empty
    models folder in place of the user's own."""
    port = free_port()
    command = [*DIGITPAD, "serve", "--port", port, *arguments]
    with tempfile.TemporaryDirectory(prefix="digitpad-models-") as models:
        usual = {"DIGITPAD_WORKERS": "1", "DIGITPAD_MODELS": models}
        environment = os.environ | usual | options.pop("env", {})
        with running(command, port, env=environment, **options) as server:
            yield server

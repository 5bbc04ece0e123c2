"""Starting the server, with one clear line for whatever would stop it."""

import os
import socket
import sys
import tempfile
from contextlib import ExitStack
from functools import partial
from pathlib import Path

import uvicorn
from uvicorn.supervisors import Multiprocess

from digitpad.errors import DigitpadError
from digitpad.server.app import SETTINGS_VARIABLE
from digitpad.server.catalogue import Catalogue
from digitpad.server.protocol import Connection
from digitpad.server.settings import Settings


class Workers(Multiprocess):
    def terminate_all(self) -> None:
        # Left open here, the port would take connections that no worker will answer.
        for listener in self.sockets:
            listener.close()
        super().terminate_all()


def serve(host: str, port: int, workers: int, settings: Settings) -> None:
    if settings.weights:
        Catalogue(settings.weights)  # in a worker, a bad file would be a traceback
    os.environ[SETTINGS_VARIABLE] = settings.model_dump_json()
    with ExitStack() as stack:
        listener = stack.enter_context(listen(host, port))
        if workers > 1:
            os.environ["PROMETHEUS_MULTIPROC_DIR"] = stack.enter_context(shared_folder())
        config = uvicorn.Config(
            "digitpad.server.app:worker_app",
            factory=True,
            http=partial(Connection, settings.body_timeout),  # type: ignore[arg-type]
            workers=workers,
            log_level="warning",
            access_log=False,
            proxy_headers=False,
            server_header=False,
            ws="none",
            timeout_graceful_shutdown=int(settings.body_timeout) + 30,
            timeout_worker_healthcheck=30,  # a busy worker must not be killed for a hung one
        )
        address = f"[{host}]" if ":" in host else host
        print(f"digitpad is at http://{address}:{listener.getsockname()[1]}", file=sys.stderr)
        if workers > 1:
            Workers(config, sockets=[listener]).run()
        else:
            uvicorn.Server(config).run([listener])


def listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family, backlog=2048)
    except OSError as error:
        cause = str(error.strerror).partition(" (")[0].lower()
        raise DigitpadError(f"cannot listen on {host} port {port}: {cause}") from error


def shared_folder() -> "tempfile.TemporaryDirectory[str]":
    """For the workers' metrics. Shared memory stays writable when the root file system is not."""
    memory = Path("/dev/shm")
    return tempfile.TemporaryDirectory(
        prefix="digitpad-", dir=memory if os.access(memory, os.W_OK) else None
    )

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
from digitpad.server.protocol import Connection
from digitpad.server.settings import SETTINGS_VARIABLE, SHARED_FOLDER_VARIABLE, Settings


class Workers(Multiprocess):
    """Uvicorn's supervisor, which has no option to stop listening while its workers finish."""

    def terminate_all(self) -> None:
        # Left open here, the port would take connections that no worker will answer.
        for listener in self.sockets:
            listener.close()
        super().terminate_all()


def serve(settings: Settings) -> None:
    host, workers = settings.host, settings.workers
    if settings.weights:
        from digitpad.server.state import Worker  # else the supervisor needs no FastAPI

        Worker(settings, None)  # in a worker process, a bad file would be a traceback
    os.environ[SETTINGS_VARIABLE] = settings.model_dump_json()
    # An inherited folder is another program's. prometheus_client looks as it is imported, so this
    # module must not import it.
    for name in (SHARED_FOLDER_VARIABLE, SHARED_FOLDER_VARIABLE.lower()):
        os.environ.pop(name, None)
    with ExitStack() as stack:
        listener = stack.enter_context(listen(host, settings.port))
        if workers > 1:
            os.environ[SHARED_FOLDER_VARIABLE] = stack.enter_context(shared_folder())
        config = uvicorn.Config(
            "digitpad.server.app:worker_app",
            factory=True,
            lifespan="on",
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
    both = host == "::" and socket.has_dualstack_ipv6()  # every address includes those of IPv4
    try:
        return socket.create_server((host, port), family=family, backlog=2048, dualstack_ipv6=both)
    except OSError as error:
        cause = str(error.strerror).partition(" (")[0].lower()
        raise DigitpadError(f"cannot listen on {host} port {port}: {cause}") from error


def shared_folder() -> tempfile.TemporaryDirectory[str]:
    """For the workers' metrics and lock. Shared memory is writable even under a read-only root."""
    memory = Path("/dev/shm")
    return tempfile.TemporaryDirectory(
        prefix="digitpad-", dir=memory if os.access(memory, os.W_OK) else None
    )

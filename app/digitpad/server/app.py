"""Putting the application together."""

import gc
import multiprocessing
import os
import shutil
import signal
import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from fastapi import FastAPI
from starlette.middleware.cors import CORSMiddleware
from starlette.types import ASGIApp

from digitpad import __version__
from digitpad.server import errors
from digitpad.server.intake import BodyLimits
from digitpad.server.middleware import EveryResponse, OptionalPrefix
from digitpad.server.routes import (
    batch,
    checking,
    explain,
    pages,
    predict,
    read,
    status,
    tables,
    teach,
    train,
    trained,
)
from digitpad.server.settings import SETTINGS_VARIABLE, SHARED_FOLDER_VARIABLE, Settings
from digitpad.server.state import Worker
from digitpad.system.threads import configure_process

ROUTERS = [
    batch.router,
    read.router,
    tables.router,
    explain.router,
    teach.router,
    checking.router,
    train.router,
    trained.router,
    status.router,
    pages.router,
]


def create_app(settings: Settings, shared_folder: Path | None = None) -> ASGIApp:
    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[dict[str, Worker]]:
        yield {"worker": Worker(settings, shared_folder)}

    api = FastAPI(
        title="digitpad",
        summary="Reads handwritten digits",
        version=__version__,
        lifespan=lifespan,
        docs_url=None,  # the stock pages load from another host
        redoc_url=None,
        servers=[{"url": "."}],  # relative, so right under any path prefix
        root_path_in_servers=False,
        exception_handlers=dict.fromkeys(errors.HANDLED, errors.respond),
        telemetry={"tracing": False, "metrics": False, "logs": False},  # /metrics does that job
    )
    api.routes.extend(predict.router.routes)  # an included router is slower to match
    for router in ROUTERS:
        api.include_router(router)
    api.mount("/static", pages.PageFiles())

    # These go round the whole application, so that a 500 gets their headers too.
    app: ASGIApp = BodyLimits(api, settings.body_timeout)
    if settings.root_path:
        app = OptionalPrefix(app, settings.root_path)
    if settings.cors_origin:
        app = CORSMiddleware(
            app,
            settings.cors_origin,
            allow_methods=["GET", "POST"],
            allow_headers=["Authorization"],  # for a proxy in front that checks it
            expose_headers=["Retry-After", "X-Page-Count", "X-Page-Width", "X-Page-Height"],
        )
    return EveryResponse(app)


def worker_app() -> ASGIApp:
    """What each worker process runs. `run.serve` leaves the settings in its environment."""
    configure_process()
    gc.freeze()  # else, under load, every request waits while the collector scans the libraries
    settings = Settings.model_validate_json(os.environ[SETTINGS_VARIABLE])
    if settings.workers == 1:
        return create_app(settings)
    shared_folder = Path(os.environ[SHARED_FOLDER_VARIABLE])
    threading.Thread(target=stop_with_parent, args=[shared_folder], daemon=True).start()
    return create_app(settings, shared_folder)


def stop_with_parent(shared_folder: Path) -> None:
    """After a `kill -9` of the main process, its workers would otherwise hold the port for ever."""
    if parent := multiprocessing.parent_process():
        parent.join()
        signal.raise_signal(signal.SIGTERM)
        shutil.rmtree(shared_folder, ignore_errors=True)

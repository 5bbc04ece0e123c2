"""Putting the application together."""

import multiprocessing
import os
import shutil
import signal
import threading

from fastapi import FastAPI
from starlette.middleware.cors import CORSMiddleware
from starlette.types import ASGIApp

from digitpad import __version__
from digitpad.server import errors
from digitpad.server.api import picture_routes
from digitpad.server.catalogue import Catalogue
from digitpad.server.middleware import EveryResponse
from digitpad.server.pages import page_routes
from digitpad.server.settings import Settings
from digitpad.server.shortcut import Shortcut
from digitpad.system.threads import tune_for_small_work

SETTINGS_VARIABLE = "DIGITPAD_WORKER_SETTINGS"


def create_app(settings: Settings) -> ASGIApp:
    catalogue = Catalogue(settings.weights)
    pictures = picture_routes(catalogue, settings)
    api = FastAPI(
        title="digitpad",
        summary="Reads handwritten digits",
        version=__version__,
        docs_url=None,  # the stock pages load from another host
        redoc_url=None,
        servers=[{"url": "."}],  # relative, so right under any path prefix
        root_path=settings.root_path,
        root_path_in_servers=False,
        exception_handlers=dict.fromkeys(errors.HANDLED, errors.respond),
        routes=[*pictures.routes, *page_routes(catalogue).routes],
    )
    app: ASGIApp = Shortcut(api, pictures)
    if settings.cors_origins:
        app = CORSMiddleware(
            app,
            settings.cors_origins,
            allow_methods=["GET", "POST"],
            expose_headers=["Retry-After"],
        )
    return EveryResponse(app)


def worker_app() -> ASGIApp:
    """What each worker process runs. `run.serve` leaves the settings in its environment."""
    tune_for_small_work()
    threading.Thread(target=stop_with_parent, daemon=True).start()
    return create_app(Settings.model_validate_json(os.environ[SETTINGS_VARIABLE]))


def stop_with_parent() -> None:
    """After a `kill -9` of the main process, its workers would otherwise hold the port for ever."""
    if parent := multiprocessing.parent_process():
        parent.join()
        signal.raise_signal(signal.SIGTERM)
        if folder := os.environ.get("PROMETHEUS_MULTIPROC_DIR"):  # made by `run.serve`
            shutil.rmtree(folder, ignore_errors=True)

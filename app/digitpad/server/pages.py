"""The routes that take no picture: the page, the API reference, and the server's own state."""

from functools import cache
from importlib.util import find_spec
from pathlib import Path

from fastapi import APIRouter, HTTPException, Response
from fastapi.responses import FileResponse, HTMLResponse, PlainTextResponse
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4

from digitpad import __version__
from digitpad.server.catalogue import Catalogue
from digitpad.server.middleware import metrics_text
from digitpad.server.schemas import Health, Models
from digitpad.system.assets import STATIC, render

# Windows takes media types from its registry, where scripts are sometimes plain text.
MEDIA_TYPES = {".js": "text/javascript", ".css": "text/css"}


@cache
def static_files() -> dict[str, Path]:
    files = {
        path.relative_to(STATIC).as_posix(): path for path in STATIC.rglob("*") if path.is_file()
    }
    if (package := find_spec("fastapi_offline")) and package.origin:  # it ships Swagger UI
        for name in ("swagger-ui-bundle.js", "swagger-ui.css"):
            files[name] = Path(package.origin).parent / "static" / name
    return files


def page_routes(catalogue: Catalogue) -> APIRouter:
    router = APIRouter()
    page = cache(lambda name: render(name, version=__version__))

    @router.api_route("/", methods=["GET", "HEAD"], include_in_schema=False)
    async def index() -> Response:
        return HTMLResponse(page("index.html"))

    @router.get("/docs", include_in_schema=False)
    async def docs() -> Response:
        return HTMLResponse(page("docs.html"))

    @router.get("/static/{name:path}", include_in_schema=False)
    async def static(name: str) -> Response:
        if not (path := static_files().get(name)):
            raise HTTPException(404)
        return FileResponse(
            path, headers={"Cache-Control": "no-cache"}, media_type=MEDIA_TYPES.get(path.suffix)
        )

    @router.get("/models")
    async def models() -> Models:
        """The models that `?model=` can name."""
        return catalogue.cards

    @router.get("/healthz")
    @router.head("/healthz", include_in_schema=False)
    async def health() -> Health:
        """Answers once the models are loaded, however busy the server is."""
        return Health("ok", __version__)

    @router.get("/metrics", response_class=PlainTextResponse)
    async def metrics() -> Response:
        """Request counts and times for Prometheus, summed over the workers."""
        return Response(metrics_text(), media_type=CONTENT_TYPE_PLAIN_0_0_4)

    return router

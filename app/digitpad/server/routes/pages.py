"""The drawing page, the API reference, and their files."""

import mimetypes
from functools import cache

from fastapi import APIRouter, Response
from fastapi.responses import HTMLResponse
from starlette.staticfiles import StaticFiles
from starlette.types import Scope

from digitpad import __version__
from digitpad.system.assets import STATIC, render

router = APIRouter(include_in_schema=False)


class PageFiles(StaticFiles):
    """Ours, and the Swagger UI that fastapi-offline ships."""

    def __init__(self) -> None:
        super().__init__(directory=STATIC, packages=[("fastapi_offline", "static")])
        # Windows takes media types from its registry, where scripts are sometimes plain text.
        mimetypes.add_type("text/javascript", ".js")
        mimetypes.add_type("text/css", ".css")

    async def get_response(self, path: str, scope: Scope) -> Response:
        response = await super().get_response(path, scope)
        # The browser asks each time, so that an upgrade never leaves old scripts with new ones.
        response.headers["Cache-Control"] = "no-cache"
        return response


@cache
def rendered(template: str) -> str:
    return render(template, version=__version__)


@router.api_route("/", methods=["GET", "HEAD"])
async def index() -> Response:
    return HTMLResponse(rendered("index.html"))


@router.get("/docs")
async def docs() -> Response:
    return HTMLResponse(rendered("docs.html"))

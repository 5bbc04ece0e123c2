"""What happens round every route: protective headers, a count for Prometheus, a path prefix."""

import time

from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from digitpad.server.metrics import meters

HEADERS = [
    (
        b"content-security-policy",
        b"default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data: blob:; "
        b"connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    ),
    (b"x-content-type-options", b"nosniff"),
    (b"referrer-policy", b"no-referrer"),
]


class EveryResponse:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        start = time.perf_counter()

        async def finish(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message["headers"], *HEADERS]
                requests, seconds = meters(route_label(scope), message["status"])
                requests.inc()
                seconds.observe(time.perf_counter() - start)
            await send(message)

        await self.app(scope, receive, finish)


def route_label(scope: Scope) -> str:
    """The route's pattern, never the path as sent, so that labels stay few."""
    if isinstance(scope.get("endpoint"), StaticFiles):  # a mount leaves no route in the scope
        return "/static/{name:path}"
    return getattr(scope.get("route"), "path", "other")


class OptionalPrefix:
    """Serves each route under `prefix` too. Uvicorn's `root_path` is for a proxy that strips it."""

    def __init__(self, app: ASGIApp, prefix: str) -> None:
        self.app, self.prefix = app, prefix

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http" and f"{scope['path']}/".startswith(f"{self.prefix}/"):
            scope["root_path"] = self.prefix
        await self.app(scope, receive, send)

"""The short way to the picture routes."""

from fastapi import APIRouter, Request
from fastapi.routing import APIRoute
from starlette.types import ASGIApp, Receive, Scope, Send

from digitpad.server import errors


class Shortcut:
    """Hands a POST straight to its endpoint, which needs nothing but the request. FastAPI's own
    way there takes about as long as running the network; it still documents the route."""

    def __init__(self, app: ASGIApp, router: APIRouter) -> None:
        self.app = app
        self.routes = {route.path: route for route in router.routes if isinstance(route, APIRoute)}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        route = self.routes.get(scope["path"]) if scope.get("method") == "POST" else None
        if route is None:
            await self.app(scope, receive, send)
            return
        scope["route"] = route
        request = Request(scope, receive)
        try:
            response = await route.endpoint(request)
        except Exception as error:
            response = await errors.respond(request, error)
            if response.status_code == 500:
                await response(scope, receive, send)
                raise  # for the server's log
        await response(scope, receive, send)

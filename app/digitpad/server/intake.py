"""Limits on every route's body: its size, its time, and the sum of those in hand."""

import asyncio

from fastapi import HTTPException
from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from digitpad.server.errors import busy
from digitpad.server.limits import MAX_BODIES, MAX_BODY


class BodyLimits:
    """Refusals are raised inside the route that reads the body, so they leave as any error does."""

    def __init__(self, app: ASGIApp, timeout: float) -> None:
        self.app, self.timeout = app, timeout
        self.held = 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        stated = int(Headers(scope=scope).get("content-length", 0))
        deadline = asyncio.get_running_loop().time() + self.timeout
        size, more = 0, True

        async def receive_within_limits() -> Message:
            nonlocal size, more
            if not more:  # only word that the client has left can follow
                return await receive()
            check_size(stated)
            try:
                async with asyncio.timeout_at(deadline):
                    message = await receive()
            except TimeoutError as error:
                detail = f"the body took over {self.timeout:g} seconds to arrive"
                raise HTTPException(408, detail, {"Connection": "close"}) from error
            more, length = message.get("more_body", False), len(message.get("body", b""))
            size += length
            self.held += length
            check_size(size)
            if more and self.held > MAX_BODIES:  # a drawing comes whole, and always fits
                raise busy()
            return message

        try:
            return await self.app(scope, receive_within_limits, send)
        finally:
            self.held -= size


def check_size(size: int) -> None:
    if size > MAX_BODY:
        raise HTTPException(413, f"the body is over the limit of {MAX_BODY >> 20} MiB")

"""Taking on only as much work as the worker can hold, and keeping it off the event loop."""

import asyncio
from collections.abc import AsyncIterator, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from typing import TypeVar

from fastapi import HTTPException, Request

from digitpad.errors import TooLarge
from digitpad.server.errors import busy
from digitpad.server.settings import MAX_BODIES, MAX_BODY

Result = TypeVar("Result")


class Lane:
    """Threads behind a queue of bounded length. Only the event loop touches the count."""

    def __init__(self, threads: int, queue: int) -> None:
        self.pool = ThreadPoolExecutor(threads)
        self.room = queue

    async def run(self, work: Callable[[], Result]) -> Result:
        if self.room <= 0:
            raise busy()
        self.room -= 1
        try:
            return await asyncio.get_running_loop().run_in_executor(self.pool, work)
        finally:
            self.room += 1


class Intake:
    """Receives bodies within limits on each one's size and time, and on their sum."""

    def __init__(self, timeout: float) -> None:
        self.timeout = timeout
        self.held = 0

    @asynccontextmanager
    async def holding(self, request: Request) -> AsyncIterator[bytes]:
        """The whole body, which counts towards the sum until the block ends."""
        body = await self.receive(request)
        try:
            yield body
        finally:
            self.held -= len(body)

    async def receive(self, request: Request) -> bytes:
        check_size(int(request.headers.get("content-length", 0)))
        chunks: list[bytes] = []
        size, more = 0, True
        try:
            async with asyncio.timeout(self.timeout):
                while more:
                    message = await request.receive()
                    if message["type"] == "http.disconnect":
                        raise HTTPException(400, "the body was cut short")
                    chunks.append(message.get("body", b""))
                    more = message.get("more_body", False)
                    size += len(chunks[-1])
                    self.held += len(chunks[-1])
                    check_size(size)
                    if more and self.held > MAX_BODIES:  # a drawing comes whole, and always fits
                        raise busy()
        except BaseException as error:
            self.held -= size
            if isinstance(error, TimeoutError):
                detail = f"the body took over {self.timeout:g} seconds to arrive"
                raise HTTPException(408, detail, {"Connection": "close"}) from error
            raise
        return b"".join(chunks)


def check_size(size: int) -> None:
    if size > MAX_BODY:
        raise TooLarge(f"the body is over the limit of {MAX_BODY >> 20} MiB")

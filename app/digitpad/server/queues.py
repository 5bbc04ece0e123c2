"""Taking on only as much work as the server can hold, and keeping it off the event loop."""

import asyncio
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path

import anyio
from fastapi import Request
from starlette.requests import ClientDisconnect

from digitpad.errors import is_out_of_memory
from digitpad.server.errors import busy
from digitpad.server.limits import LARGE_PICTURE
from digitpad.vision.documents import Source, count_pixels, pages_of


class JobQueue:
    """Threads behind a queue of bounded length. Only the event loop touches the count."""

    def __init__(self, threads: int, length: int) -> None:
        self.threads = anyio.CapacityLimiter(threads)
        self.room = length

    async def run[Result](self, job: Callable[[], Result], request: Request) -> Result:
        """`request`'s body must have been read. If its client leaves, a waiting job is dropped."""
        if self.room <= 0:
            raise busy()
        self.room -= 1
        with anyio.CancelScope() as wanted:
            departure = asyncio.create_task(cancel_on_departure(wanted, request))
            try:
                return await anyio.to_thread.run_sync(job, limiter=self.threads)
            except Exception as error:
                if is_out_of_memory(error):  # OpenCV has its own way to say so
                    raise MemoryError from error
                raise
            finally:
                departure.cancel()
                self.room += 1
        raise ClientDisconnect


async def cancel_on_departure(scope: anyio.CancelScope, request: Request) -> None:
    while (await request.receive())["type"] != "http.disconnect":
        pass
    scope.cancel()


def stop_if_client_left() -> None:
    """For a running job to call between its parts."""
    anyio.from_thread.check_cancelled()


class LargePictures:
    """Bounds the decoded pixels in hand: the whole server works on one large picture at a time."""

    def __init__(self, shared_folder: Path | None) -> None:
        self.among_threads = threading.Lock()
        self.among_workers: AbstractContextManager[object] = nullcontext()
        if shared_folder:
            from filelock import FileLock  # unlike a semaphore, it is freed if its holder is killed

            self.among_workers = FileLock(shared_folder / "large-picture.lock")

    @contextmanager
    def turn_for(self, source: Source) -> Iterator[None]:
        """Waits if need be, so it is for a job's thread. A document counts as its largest page."""
        if max(map(count_pixels, pages_of(source))) <= LARGE_PICTURE:
            yield
            return
        with self.among_threads, self.among_workers:
            stop_if_client_left()
            yield

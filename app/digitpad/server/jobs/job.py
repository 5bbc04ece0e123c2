"""A worker's hold on the process that trains. There is one at a time for each models folder."""

import asyncio
import os
import subprocess
import sys
import threading
from collections.abc import AsyncIterator
from contextlib import ExitStack, suppress

import msgspec
from fastapi import HTTPException
from filelock import FileLock, Timeout

from digitpad.errors import DigitpadError, TooLarge
from digitpad.server.jobs.assignment import Assignment
from digitpad.server.jobs.order import Order, plan_of
from digitpad.server.jobs.records import RUNS, Record, delete_old_records
from digitpad.server.limits import MAX_SAVED_MODELS
from digitpad.server.state import Worker

HANDOVER = 1.0  # seconds to wait for a run that was stopped a moment ago to let go
LAST_EVENTS = ("finished", "failed")
CRASHED = "training ended early: the server may be out of memory, or its log has the cause"


class Job:
    """A thread follows the process, so a client that stops reading holds nothing up."""

    def __init__(self, worker: Worker, order: Order, loop: asyncio.AbstractEventLoop) -> None:
        """Starts the run, or refuses it. Waits on the disk, so it is not for the event loop."""
        self.loop, self.cause = loop, CRASHED
        self.arrived: asyncio.Queue[tuple[str, bytes]] = asyncio.Queue()
        check_order(worker, order)
        settings = worker.settings
        with ExitStack() as held:
            try:
                held.enter_context(turn_to_train(worker))
                record = Record.new(worker.folder)
            except OSError as error:
                raise HTTPException(
                    403,
                    f"training needs a models folder that it can write to ({error.strerror}). "
                    "Start the server with --models DIR, or DIGITPAD_MODELS",
                ) from error
            delete_old_records(worker.folder)
            assignment = Assignment(
                order.options.given(),
                order.name if order.save else None,
                order.replace,
                str(settings.models),
                record.run,
                str(settings.mnist) if settings.mnist else None,
            )
            self.process = held.enter_context(start_trainer(assignment))
            late = f"the run passed the server's limit of {settings.training_timeout:g} seconds"
            clock = threading.Timer(settings.training_timeout, self.stop, [late])
            clock.daemon = True
            clock.start()
            held.callback(clock.cancel)
            threading.Thread(target=self.follow, args=[held.pop_all()], daemon=True).start()

    def stop(self, cause: str = "the run was stopped") -> None:
        """At once. A model appears whole or not at all, so there is nothing to tidy."""
        self.cause = cause
        self.process.kill()

    async def events(self) -> AsyncIterator[tuple[str, bytes]]:
        """Each event's type and JSON."""
        kind = ""
        while kind not in LAST_EVENTS:
            kind, event = await self.arrived.get()
            yield kind, event

    def follow(self, held: ExitStack) -> None:
        last = None
        with held:
            assert self.process.stdout
            for line in self.process.stdout:
                if not line.endswith(b"\n"):  # killed as it wrote
                    break
                event = msgspec.json.decode(line)["type"], line.rstrip()
                if event[0] in LAST_EVENTS:
                    last = event
                else:
                    self.pass_on(event)
        # Only now, with the lock free, may a client hear that it can start its next run.
        failure = {"type": "failed", "detail": self.cause, "setting": None}
        self.pass_on(last or ("failed", msgspec.json.encode(failure)))

    def pass_on(self, event: tuple[str, bytes]) -> None:
        with suppress(RuntimeError):  # the loop has closed
            self.loop.call_soon_threadsafe(self.arrived.put_nowait, event)


def check_order(worker: Worker, order: Order) -> None:
    if reason := plan_of(order).past_limit:
        raise TooLarge(reason)
    if not order.save:
        return
    if order.name is None:
        raise DigitpadError("give the model a `name`")
    path = worker.folder.file_for(order.name)
    if order.name in worker.catalogue.models:
        raise HTTPException(409, "one of the server's own models has that name: choose another")
    if not os.path.lexists(path):
        if len(worker.saved_models()) >= MAX_SAVED_MODELS:
            raise TooLarge(f"the models folder is at its limit of {MAX_SAVED_MODELS}: delete one")
    elif not worker.folder.get(order.name):
        raise HTTPException(409, "a file that is no digit model has that name: choose another")
    elif not order.replace:
        raise HTTPException(409, "a model has that name: choose another, or set `replace` to true")


def turn_to_train(worker: Worker) -> ExitStack:
    """Unlike a semaphore, a file's lock is freed if its holder is killed."""
    (runs := worker.folder.path / RUNS).mkdir(parents=True, exist_ok=True)
    turn = ExitStack()
    try:
        turn.enter_context(FileLock(runs / "training.lock", HANDOVER, thread_local=False))
    except Timeout:
        detail = "another run is training, and the server does one at a time"
        raise HTTPException(503, detail, {"Retry-After": "5"}) from None
    return turn


def start_trainer(assignment: Assignment) -> subprocess.Popen[bytes]:
    """Nothing is ever written to its input: it ends when that closes, as it does if we die."""
    command = [sys.executable, "-P", "-m", "digitpad.server.jobs.trainer"]
    return subprocess.Popen(
        [*command, msgspec.json.encode(assignment).decode()],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},  # this very digitpad
        start_new_session=True,  # Ctrl-C is for the server, which then stops the run
    )

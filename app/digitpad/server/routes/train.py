"""Training a network, and watching it learn."""

import asyncio
from collections.abc import AsyncIterator
from dataclasses import dataclass
from functools import partial
from typing import Annotated, Any

from anyio import to_thread
from fastapi import APIRouter, Depends, Request
from fastapi.sse import EventSourceResponse, ServerSentEvent

from digitpad.server.dependencies import ThisWorker
from digitpad.server.guards import may_train, refusals
from digitpad.server.jobs.job import Job
from digitpad.server.jobs.order import Order, Plan, order_in, order_schema, plan_of
from digitpad.server.jobs.records import Record
from digitpad.server.openapi import described, request_body
from digitpad.training.recipes import RECIPES

EXAMPLE = {"name": "mine", "recipe": "quick"}
ORDER_BODY = request_body({"application/json": {"schema": order_schema(), "example": EXAMPLE}})
EVENT_FIELDS = {
    "event": "`accepted`, `download`, `notice`, `started`, `frame`, `step`, `finished` or `failed`",
    "data": "A JSON object, whose `type` repeats `event`",
    "id": "Never sent: a run ends with its connection, so there is nothing to resume",
    "retry": "Never sent",
}
EVENT = {"properties": {name: {"description": about} for name, about in EVENT_FIELDS.items()}}
STREAM = {"responses": {"200": {"content": {"text/event-stream": {"itemSchema": EVENT}}}}}

router = APIRouter(dependencies=[Depends(may_train)], responses=refusals())


@dataclass
class Trained:
    name: str
    """What to pass as `model`."""
    run: str | None
    """The run that made it, if its record is in the models folder."""
    scores: dict[str, float]
    """Accuracy from 0 to 1, by data set."""


@dataclass
class Training:
    recipes: dict[str, str]
    """A sentence about each recipe."""
    options: dict[str, Any]
    """The JSON Schema of each field that `POST /train` takes."""
    timeout: float
    """The seconds that a run may take."""
    models: list[Trained]
    """Those in the models folder, oldest first."""


async def ordered(request: Request) -> Order:
    return order_in(await request.body())


Ordered = Annotated[Order, Depends(ordered)]


async def started_job(request: Request, worker: ThisWorker, order: Ordered) -> AsyncIterator[Job]:
    """It ends with the response, as that does when its client goes."""
    job = await to_thread.run_sync(Job, worker, order, asyncio.get_running_loop())
    request.state.on_shutdown = partial(job.stop, "the server is stopping")
    try:
        yield job
    finally:
        job.stop()


@router.get("/train", response_model=described(Training))
def training(worker: ThisWorker) -> Training:
    """What can be trained, and what has been."""
    models = []
    for saved in sorted(worker.saved_models(), key=lambda saved: saved.written):
        record = Record.of(worker.folder, saved)
        models.append(Trained(saved.card.name, record.run if record else None, saved.card.scores))
    return Training(
        {name: recipe.description for name, recipe in RECIPES.items()},
        order_schema()["properties"],
        worker.settings.training_timeout,
        models,
    )


@router.post("/train", response_class=EventSourceResponse, openapi_extra=ORDER_BODY | STREAM)
async def train(job: Annotated[Job, Depends(started_job)]) -> AsyncIterator[ServerSentEvent]:
    """Train on MNIST and save the model. The last event is `finished` or `failed`.
    Closing the connection stops the run."""
    async for kind, event in job.events():
        yield ServerSentEvent(event=kind, raw_data=event.decode())


@router.post("/train/plan", response_model=described(Plan), openapi_extra=ORDER_BODY)
def plan(order: Ordered) -> Plan:
    """The network that these options would train, and the equivalent command."""
    return plan_of(order)

"""The server's own state."""

from dataclasses import dataclass

from fastapi import APIRouter, Response
from fastapi.responses import PlainTextResponse
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4

from digitpad import __version__
from digitpad.models.cards import ModelCard
from digitpad.server.dependencies import ThisWorker
from digitpad.server.metrics import metrics_text
from digitpad.server.openapi import described

router = APIRouter()


@dataclass
class Models:
    default: str
    """The model that `/predict` uses when none is named."""
    models: list[ModelCard]
    """The `--weights` files, then the shipped models, then those in the models folder."""


@dataclass
class Health:
    status: str
    """Always `ok`."""
    version: str
    """The release of digitpad."""


@router.get("/models", response_model=described(Models))
def models(worker: ThisWorker) -> Models:
    """The models that `?model=` can name."""
    saved = [each.card for each in worker.saved_models()]
    return Models(worker.catalogue.defaults["digit"], worker.catalogue.cards + saved)


@router.get("/healthz", response_model=described(Health))
@router.head("/healthz", include_in_schema=False)
async def health() -> Health:
    """Answers once the models are loaded, however busy the server is."""
    return Health("ok", __version__)


@router.get("/metrics", response_class=PlainTextResponse)
async def metrics() -> Response:
    """Request counts and times for Prometheus, summed over the workers."""
    return Response(metrics_text(), media_type=CONTENT_TYPE_PLAIN_0_0_4)

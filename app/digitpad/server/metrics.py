"""Request counts and times, for Prometheus."""

import os
from functools import cache

from prometheus_client import CollectorRegistry, Counter, Histogram, generate_latest, multiprocess

from digitpad.server.settings import SHARED_FOLDER_VARIABLE

REGISTRY = CollectorRegistry()
REQUESTS = Counter("digitpad_requests", "Requests answered", ["route", "status"], registry=REGISTRY)
SECONDS = Histogram(
    "digitpad_request_seconds",
    "Time from a request's headers to its answer",
    ["route"],
    registry=REGISTRY,
    buckets=(0.001, 0.005, 0.025, 0.1, 0.25, 1, 5, 30),
)


@cache
def meters(route: str, status: int) -> tuple[Counter, Histogram]:
    return REQUESTS.labels(route, status), SECONDS.labels(route)


def metrics_text() -> bytes:
    if SHARED_FOLDER_VARIABLE not in os.environ:
        return generate_latest(REGISTRY)
    all_workers = CollectorRegistry()
    multiprocess.MultiProcessCollector(all_workers)  # type: ignore[no-untyped-call]
    return generate_latest(all_workers)

"""What happens to every response: protective headers, and a count for Prometheus."""

import os
import time
from functools import cache

from prometheus_client import CollectorRegistry, Counter, Histogram, generate_latest, multiprocess
from starlette.types import ASGIApp, Message, Receive, Scope, Send

HEADERS = [
    (
        b"content-security-policy",
        b"default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data: blob:; "
        b"connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    ),
    (b"x-content-type-options", b"nosniff"),
    (b"referrer-policy", b"no-referrer"),
]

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
    if "PROMETHEUS_MULTIPROC_DIR" not in os.environ:
        return generate_latest(REGISTRY)
    all_workers = CollectorRegistry()
    multiprocess.MultiProcessCollector(all_workers)  # type: ignore[no-untyped-call]
    return generate_latest(all_workers)


class EveryResponse:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        start = time.perf_counter()

        async def finish(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message["headers"], *HEADERS]
                # The route's pattern, never the path as sent, so that labels stay few.
                requests, seconds = meters(
                    getattr(scope.get("route"), "path", "other"), message["status"]
                )
                requests.inc()
                seconds.observe(time.perf_counter() - start)
            await send(message)

        await self.app(scope, receive, finish)

"""`POST /train` as a client sees it, for tests and measurements."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import httpx

Event = dict[str, Any]


@contextmanager
def training(client: httpx.Client, **order: object) -> Iterator[Iterator[Event]]:
    """A run's events as they come. Leaving the block closes the connection."""
    with client.stream("POST", "/train", json=order, timeout=120) as response:
        lines = response.raise_for_status().iter_lines()
        yield (json.loads(line.removeprefix("data:")) for line in lines if line.startswith("data:"))


def trained(client: httpx.Client, **order: object) -> list[Event]:
    with training(client, **order) as events:
        return list(events)


def until(kind: str, events: Iterator[Event]) -> Event:
    return next(event for event in events if event["type"] == kind)

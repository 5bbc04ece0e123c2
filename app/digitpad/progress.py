"""Progress goes to standard error, so that results alone go to standard output."""

import sys
from collections.abc import Iterable
from typing import TypeVar

from tqdm import tqdm

Item = TypeVar("Item")


def progress(items: Iterable[Item], total: int, title: str) -> Iterable[Item]:
    """A bar that redraws in a terminal, and is rare enough elsewhere to keep a log readable."""
    interval = 0.1 if sys.stderr.isatty() else 30
    return tqdm(
        items,
        title,
        total,
        leave=False,
        mininterval=interval,
        maxinterval=interval,
        disable=total < 2,
    )


def say(message: str) -> None:
    tqdm.write(message, file=sys.stderr)

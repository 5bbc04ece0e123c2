"""Progress goes to standard error, so that results alone go to standard output."""

import sys
import time
from collections.abc import Iterable, Iterator

from tqdm import tqdm

LOG_INTERVAL = 60  # seconds

tqdm.monitor_interval = 0  # its monitor is a thread, beside which workers could not be forked


def progress[Item](items: Iterable[Item], total: int, title: str) -> Iterator[Item]:
    """A bar in a terminal. In a log, a line now and then and one at the end."""
    if total < 2 or sys.stderr.isatty():
        yield from tqdm(items, title, total, leave=False, disable=total < 2)
        return
    start = last = time.monotonic()
    for done, item in enumerate(items, 1):
        yield item
        if (now := time.monotonic()) > last + LOG_INTERVAL or done == total:
            say(tqdm.format_meter(done, total, now - start, prefix=title, ascii=True))
            last = now


def say(message: str) -> None:
    tqdm.write(message, file=sys.stderr)


def shown(name: str) -> str:
    """A name that cannot move a terminal's cursor."""
    return "".join(character if character.isprintable() else "?" for character in name)

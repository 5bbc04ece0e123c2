"""Doing the same to many files on every CPU, with threads or processes as their size suits."""

import os
import signal
import threading
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, TypeVar

from digitpad.errors import DigitpadError
from digitpad.system.threads import in_parallel, tune_for_small_work, usable_cpus

Result = TypeVar("Result")

SMALL_FILE = 20_000  # bytes; such a file is mostly Python's work, so threads would only queue
WORTH_PROCESSES = 300  # files
CHUNK = 64

_work: Callable[[Path], Any]  # in a worker process, which is sent it only once


def over_files(work: Callable[[Path], Result], files: list[Path]) -> Iterator[Result]:
    """`map`, in order. `work` may be sent to another process, so it cannot be a closure."""
    sizes = [file.stat().st_size for file in files[:: 1 + len(files) // 50] if file.is_file()]
    if sum(sizes) > SMALL_FILE * len(sizes):
        return in_parallel(work, files)
    if len(files) < WORTH_PROCESSES or usable_cpus() == 1:
        return map(work, files)
    return in_processes(work, files)


def in_processes(work: Callable[[Path], Result], files: list[Path]) -> Iterator[Result]:
    from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor  # slow to import

    try:
        pool = ProcessPoolExecutor(usable_cpus(), initializer=become_worker, initargs=(work,))
    except (OSError, NotImplementedError):  # a sandbox with no shared memory for the pool's locks
        yield from map(work, files)
        return
    try:
        yield from pool.map(do_work, map(str, files), chunksize=CHUNK)
    except BrokenProcessPool as error:
        raise DigitpadError("a worker was killed, perhaps for lack of memory") from error
    finally:
        pool.shutdown(cancel_futures=True)


def become_worker(work: Callable[[Path], Any]) -> None:
    global _work
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to report
    _work = work
    tune_for_small_work()
    threading.Thread(target=die_with_parent, daemon=True).start()


def die_with_parent() -> None:
    from multiprocessing import parent_process

    if parent := parent_process():
        parent.join()
        os._exit(1)


def do_work(file: str) -> Any:
    return _work(Path(file))

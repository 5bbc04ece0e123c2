"""Doing the same to many files, or to the cells of a table, on every CPU.

A small picture is mostly Python's work, at which threads would only queue. And when the system
ends a process for lack of memory, it costs one file if that process was a worker.
"""

import gc
import multiprocessing
import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor
from typing import Any

import cv2

from digitpad.errors import DigitpadError
from digitpad.system.threads import (
    configure_process,
    has_one_blas_thread,
    in_order,
    in_parallel,
    one_blas_thread,
    one_opencv_thread,
    usable_cpus,
)

WORTH_PROCESSES = 2_000  # files that repay starting a new Python for each worker
WORTH_FORKING = 24  # cells of a table, which take about five times as long as the forking
MAX_CHUNK = 64  # files sent to a worker at a time
CHUNKS_PER_WORKER = 16  # enough that the workers finish together

_work: Callable[[Any], Any]  # in a worker process, which is sent it only once


def over_files[File, Result](
    work: Callable[[File], Result], files: Sequence[File], if_killed: Result | None = None
) -> Iterator[Result]:
    """`map`, in order. `if_killed` stands for the result of a file whose worker was killed."""
    if len(files) < 2:
        return map(work, files)
    if can_fork() or len(files) >= WORTH_PROCESSES:
        return in_processes(work, files, if_killed)
    return in_parallel(work, files)


def over_parts[Part, Result](
    work: Callable[[Part], Result], parts: Sequence[Part]
) -> Iterator[Result]:
    """`map` over the parts of one picture, too little work to start a new Python for."""
    if len(parts) < WORTH_FORKING or usable_cpus() < 2:
        yield from map(work, parts)
        return
    with one_opencv_thread(), one_blas_thread():
        yield from in_processes(work, parts) if can_fork() else map(work, parts)


def can_fork() -> bool:
    """Forking starts a worker at once, but is safe only on Linux and with no other threads."""
    is_alone = threading.active_count() == 1 and cv2.getNumThreads() == 1
    return sys.platform == "linux" and is_alone and not multiprocessing.current_process().daemon


def in_processes[File, Result](
    work: Callable[[File], Result], files: Sequence[File], if_killed: Result | None = None
) -> Iterator[Result]:
    """After a worker is killed, the files that were in hand go one by one, to find the cause."""
    workers = min(usable_cpus(), len(files))
    chunk = max(1, min(len(files) // (CHUNKS_PER_WORKER * workers), MAX_CHUNK))
    ahead = 2 * workers
    done = suspects_end = 0
    while done < len(files):
        one_by_one = done < suspects_end
        if one_by_one:
            results = in_one_pool(work, files[done:suspects_end], workers=1, chunk=1, ahead=0)
        else:
            results = in_one_pool(work, files[done:], workers, chunk, ahead)
        try:
            for result in results:
                yield result
                done += 1
        except BrokenExecutor as error:
            if not one_by_one:
                suspects_end = done + chunk * (ahead + 1)
            elif if_killed is None:
                raise DigitpadError(
                    f"the worker reading {files[done]} was killed, perhaps for lack of memory"
                ) from error
            else:
                yield if_killed
                done += 1


def in_one_pool[File, Result](
    work: Callable[[File], Result], files: Sequence[File], workers: int, chunk: int, ahead: int
) -> Iterator[Result]:
    from loky import ProcessPoolExecutor  # slow to import

    context = multiprocessing.get_context("fork") if can_fork() else None
    inherits = context is not None and has_one_blas_thread()
    try:
        pool = ProcessPoolExecutor(
            workers,
            context=context,
            initializer=become_worker,
            initargs=(work, os.getpid(), inherits),
        )
    except OSError, NotImplementedError:  # a sandbox with no shared memory for the pool's locks
        yield from in_parallel(work, files)
        return
    chunks = (files[start : start + chunk] for start in range(0, len(files), chunk))
    try:
        for results in in_order(pool, do_work, chunks, ahead):
            yield from results
    except BaseException:
        pool.shutdown(kill_workers=True)
        raise
    pool.shutdown()


def become_worker(work: Callable[[Any], Any], parent_id: int, inherits_settings: bool) -> None:
    global _work
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to report
    _work = work
    gc.freeze()  # loky collects garbage, which would copy every page that a fork shares
    if not inherits_settings:  # setting them again would start BLAS's threads, which spin
        configure_process()
    threading.Thread(target=die_with_parent, args=[parent_id], daemon=True).start()


def die_with_parent(parent_id: int) -> None:
    if sys.platform == "win32" and (parent := multiprocessing.parent_process()):
        parent.join()
    while sys.platform != "win32" and os.getppid() == parent_id:  # an orphan gets a new parent
        time.sleep(0.2)
    os._exit(1)


def do_work(files: Sequence[Any]) -> list[Any]:
    return [_work(file) for file in files]

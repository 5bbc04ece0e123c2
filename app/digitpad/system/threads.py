"""What the process may use of its machine, and threads to match."""

import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager

from threadpoolctl import threadpool_info, threadpool_limits


def usable_cpus() -> int:
    """The CPUs this process may run on, or its container's quota if that is less."""
    from loky import cpu_count  # slow to import

    cpus: int = cpu_count()
    return cpus


def configure_process() -> None:
    """Settings for a process that is ours: a command, a server worker or a pool's worker.

    They last for ever and affect all code in the process, so the Python API never calls this.
    """
    import cv2  # loads NumPy's BLAS too; not at the top, where `--help` would wait for it

    cv2.setNumThreads(1)  # we run one picture on each thread
    cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)  # we report errors ourselves
    one_blas_thread()
    # Pillow warns of sizes that we refuse, and of flaws in metadata that we do not use.
    warnings.filterwarnings("ignore", module=r"PIL\.")
    warnings.filterwarnings("ignore", "Failed to kill subprocesses")  # loky's; ours start none


def one_blas_thread() -> AbstractContextManager[object]:
    """One BLAS thread, since our own threads do better. It lasts until the result is exited."""
    limit: AbstractContextManager[object] = threadpool_limits(1, "blas")
    return limit


def has_one_blas_thread() -> bool:
    return all(each["num_threads"] == 1 for each in threadpool_info() if each["user_api"] == "blas")


@contextmanager
def one_opencv_thread() -> Iterator[None]:
    import cv2

    threads = cv2.getNumThreads()
    cv2.setNumThreads(1)
    try:
        yield
    finally:
        cv2.setNumThreads(threads)


@contextmanager
def worker_threads(count: int) -> Iterator[ThreadPoolExecutor]:
    pool = ThreadPoolExecutor(count)
    with one_blas_thread():
        try:
            yield pool
        finally:
            pool.shutdown(cancel_futures=True)


@contextmanager
def helper_threads() -> Iterator[ThreadPoolExecutor]:
    """For `with_help`: one for each CPU but the caller's."""
    with worker_threads(max(usable_cpus() - 1, 1)) as pool:
        yield pool


def with_help[Item, Result](
    helpers: Executor, work: Callable[[Item], Result], items: Sequence[Item]
) -> list[Result]:
    """`map`, in which this thread works too. On short jobs, to sleep and wake costs a fifth."""
    offers = [helpers.submit(work, item) for item in items[1:]]
    own = {0: work(items[0])}
    own |= {index: work(items[index]) for index, offer in enumerate(offers, 1) if offer.cancel()}
    return [own[i] if i in own else offers[i - 1].result() for i in range(len(items))]


def in_parallel[Item, Result](
    work: Callable[[Item], Result], items: Iterable[Item]
) -> Iterator[Result]:
    """`map` on every CPU, in order, running only a little ahead of the reader."""
    with worker_threads(usable_cpus()) as pool:
        yield from in_order(pool, work, items, ahead=2 * usable_cpus())


def in_order[Item, Result](
    pool: Executor, work: Callable[[Item], Result], items: Iterable[Item], ahead: int
) -> Iterator[Result]:
    """`pool.map`, but with no more than `ahead` items started beyond the one awaited."""
    running: deque[Future[Result]] = deque()
    for item in items:
        running.append(pool.submit(work, item))
        if len(running) > ahead:
            yield running.popleft().result()
    while running:
        yield running.popleft().result()

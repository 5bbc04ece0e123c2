import itertools
import os
import threading
from contextlib import closing

import pytest
from threadpoolctl import threadpool_info

from digitpad.system.threads import helper_threads, in_parallel, usable_cpus, with_help
from tests.faults import run_with


@pytest.mark.skipif(not hasattr(os, "sched_setaffinity"), reason="needs CPU affinity")
def test_only_the_cpus_that_the_process_may_use_count():
    code = """
import os
import threading
from digitpad.system.threads import usable_cpus
os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
print(usable_cpus())"""
    assert run_with("", code).stdout == "1\n"


def test_the_python_api_changes_nothing_in_its_host():
    code = """
import warnings, cv2, numpy, PIL.Image, PIL.PngImagePlugin, threadpoolctl
def settings():
    blas = [pool["num_threads"] for pool in threadpoolctl.threadpool_info()]
    limits = PIL.Image.MAX_IMAGE_PIXELS, PIL.PngImagePlugin.MAX_TEXT_CHUNK
    return cv2.getNumThreads(), blas, limits, list(warnings.filters)
cv2.setNumThreads(3)
before = settings()
import digitpad
digitpad.load("shallow").classify(numpy.eye(50))
assert settings() == before
from digitpad.system.threads import configure_process
configure_process()
print(cv2.getNumThreads())"""
    result = run_with("", code)
    assert result.stdout == "1\n", result.stderr


def test_results_keep_their_order():
    assert list(in_parallel(str, range(200))) == list(map(str, range(200)))


def test_work_runs_only_a_little_ahead_of_its_reader():
    endless = itertools.count()
    with closing(in_parallel(str, endless)) as results:
        assert next(results) == "0"
    assert next(endless) <= 2 * usable_cpus() + 1


def test_an_error_reaches_the_reader():
    with pytest.raises(ZeroDivisionError):
        list(in_parallel(lambda number: 1 / number, [1, 0, 2]))


def test_the_caller_and_its_helpers_do_each_item_once_and_at_the_same_time():
    meeting, done = threading.Barrier(2, timeout=30), []

    def work(item):
        if item < 2:
            meeting.wait()
        done.append(item)
        return str(item)

    with helper_threads() as helpers:
        assert with_help(helpers, work, range(50)) == list(map(str, range(50)))
        assert sorted(done) == list(range(50))
        for numbers in ([0, 1], [1, 0]):
            with pytest.raises(ZeroDivisionError):
                with_help(helpers, lambda number: 1 / number, numbers)


def test_blas_has_one_thread_for_as_long_as_ours_are_working():
    def blas_threads():
        return [pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"]

    before = blas_threads()
    with helper_threads():
        assert set(blas_threads()) <= {1}
    assert blas_threads() == before

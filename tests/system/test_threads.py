import itertools
import os
from contextlib import closing

import pytest
from threadpoolctl import threadpool_info

from digitpad.system.threads import in_parallel, usable_cpus, worker_threads


@pytest.mark.parametrize(
    ("files", "cpus"),
    [
        ({}, 8),
        ({"cpu.max": "max 100000\n"}, 8),
        ({"cpu.max": "150000 100000\n"}, 2),
        ({"cpu.max": "10000 100000\n"}, 1),
        ({"cpu.max": "6400000 100000\n"}, 8),
        ({"cpu/cpu.cfs_quota_us": "300000\n", "cpu/cpu.cfs_period_us": "100000\n"}, 3),
        ({"cpu/cpu.cfs_quota_us": "-1\n", "cpu/cpu.cfs_period_us": "100000\n"}, 8),
    ],
)
def test_a_containers_quota_limits_the_cpus(tmp_path, monkeypatch, files, cpus):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(8), raising=False)
    (tmp_path / "cpu").mkdir()
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    assert usable_cpus(tmp_path) == cpus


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


def test_blas_has_one_thread_for_as_long_as_ours_are_working():
    def blas_threads():
        return [pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"]

    before = blas_threads()
    with worker_threads():
        assert set(blas_threads()) <= {1}
    assert blas_threads() == before

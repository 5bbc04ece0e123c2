import os
import signal
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from digitpad.errors import DigitpadError
from digitpad.system.file_pool import in_processes

FILES = [Path(f"{index}.png") for index in range(500)]
PAUSED = """
import sys
from pathlib import Path
from digitpad.system.file_pool import in_processes
from digitpad.system.threads import configure_process
if sys.argv[1] == "forked":
    configure_process()
results = in_processes(str, [Path("a")] * 50_000)
try:
    print([next(results) for _ in range(49_000)][0], flush=True)  # every worker has started
    sys.stdin.read()
except KeyboardInterrupt:
    results.close()
"""


def refuse(file):
    raise DigitpadError(f"{file} is bad")


def crash(file):
    if file == FILES[7]:
        os.kill(os.getpid(), signal.SIGKILL)
    return str(file)


def test_results_keep_their_order():
    assert list(in_processes(str, FILES)) == list(map(str, FILES))


@pytest.mark.parametrize(
    ("work", "message"), [(refuse, "^0.png is bad$"), (crash, "reading 7.png was killed")]
)
def test_a_failure_reaches_the_reader(work, message):
    with pytest.raises(DigitpadError, match=message):
        list(in_processes(work, FILES))


def test_a_killed_worker_costs_only_the_file_that_killed_it():
    expected = list(map(str, FILES))
    expected[7] = "killed"
    assert list(in_processes(crash, FILES, if_killed="killed")) == expected


@pytest.mark.parametrize(
    ("send", "which"), [(os.kill, signal.SIGKILL), (os.killpg, signal.SIGINT)], ids=["kill", "^C"]
)
@pytest.mark.parametrize("start", ["forked", "spawned"])
def test_workers_end_quietly_with_their_parent(send, which, start):
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    command = [sys.executable, "-c", PAUSED, start]
    with subprocess.Popen(command, start_new_session=True, **pipes) as run:
        assert run.stdout.readline() == b"a\n"
        assert psutil.Process(run.pid).children()
        send(run.pid, which)
        _, errors = run.communicate(timeout=30)  # ends only when no worker holds the pipes
    assert b"Traceback" not in errors

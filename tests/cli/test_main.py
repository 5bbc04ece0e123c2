import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest

from digitpad.cli.main import COMMANDS
from tests.faults import run_with

# The real command, on files whose reading never ends.
STUCK = """
import os, sys, time
from digitpad.system import file_pool
from digitpad.vision import normalise
normalise.normalise = lambda _: os.write(1, b"reading\\n") and time.sleep(600)
if sys.argv[1] == "threads":
    file_pool.can_fork = lambda: False
from digitpad.cli.main import main
main(["predict", ".", "--weights", "shallow"])
"""


@pytest.mark.parametrize("command", COMMANDS)
def test_help_waits_for_no_large_library(command):
    code = f"""
import atexit, sys
from digitpad.cli.main import main
atexit.register(lambda: print(*sys.modules, file=sys.stderr))
main([{command!r}, "--help"])"""
    result = run_with("", code)
    assert result.stdout.startswith(f"usage: digitpad {command}")
    assert not set(result.stderr.split()) & {"numpy", "cv2", "PIL", "fastapi", "pydantic", "loky"}


@pytest.mark.parametrize(
    ("workers", "presses"), [("processes", 1), ("processes", 2), ("threads", 2)]
)
def test_ctrl_c_ends_folder_reading(workers, presses):
    for index in range(20):
        Path(f"{index}.png").touch()
    with subprocess.Popen(
        [sys.executable, "-c", STUCK, workers],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a job may ignore it
    ) as run:
        try:
            assert run.stdout.readline() == b"reading\n"
            for _ in range(presses - 1):
                run.send_signal(signal.SIGINT)
                with suppress(subprocess.TimeoutExpired):
                    run.wait(0.3)  # two signals at once would arrive as one
            run.send_signal(signal.SIGINT)
            _, errors = run.communicate(timeout=30)
        finally:
            run.kill()
    assert run.returncode == 130
    assert b"Traceback" not in errors

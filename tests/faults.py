"""Writes that stop half way, in a process of their own."""

import subprocess
import sys

# The kernel refuses to grow any file past the limit, as a full disk does, and sends a signal.
FULL_DISK = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))"
KILLED = f"""{FULL_DISK}
import os, signal
signal.signal(signal.SIGXFSZ, lambda *_: os.kill(os.getpid(), signal.SIGKILL))"""


def run_with(fault, code):
    """Run `code`, in which the first write past 2,000 bytes meets `fault`."""
    command = [sys.executable, "-B", "-c", f"{fault}\n{code}"]
    return subprocess.run(command, capture_output=True, text=True, timeout=120)

"""Full disks, missing rights and short memory, in a process of their own."""

import os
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


# Root may read and write anything, unless it gives up those two capabilities.
AS_ORDINARY_USER = (
    ["setpriv", "--bounding-set=-dac_override,-dac_read_search"] if os.geteuid() == 0 else []
)


def little_memory(megabytes):
    """Code after which the process can take only so much more."""
    return f"""
import resource, psutil
limit = psutil.Process().memory_info().vms + ({megabytes} << 20)
resource.setrlimit(resource.RLIMIT_AS, (limit, limit))"""

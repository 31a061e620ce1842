"""The most memory that this process has held."""

import resource
from pathlib import Path


def peak_megabytes() -> float:
    """Linux hands a parent's `ru_maxrss` down to its child, so the process's own record is read where there is one."""
    status = Path("/proc/self/status")
    if status.exists():
        return int(status.read_text().split("VmHWM:")[1].split()[0]) / 2**10
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20

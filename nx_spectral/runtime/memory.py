"""Refuse a job that cannot fit in memory, before it starts."""

import math
import os
import sys
from contextlib import suppress
from pathlib import Path

from ..errors import InputError

# Less than our libraries take to load, so small jobs are spared the look at the limits.
ALWAYS_FITS = 1e8
# A container's limit, under the two versions of control groups.
CONTAINER_LIMITS = "/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"


def require_memory(size: float, job: str) -> None:
    """`job` names, in the plural, the things that need `size` bytes."""
    if size > ALWAYS_FITS and size > (limit := memory_limit()):
        raise InputError(
            f"{job} need about {size / 1e9:,.1f} GB of memory, and there is {limit / 1e9:,.1f} GB; "
            "ask for fewer"
        )


def memory_limit() -> float:
    """The least of the machine's, the container's and the process's limits, in bytes."""
    limits = [math.inf]
    if sys.platform != "win32":  # which refuses an allocation that it cannot back
        import resource

        limits += [
            os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE"),
            resource.getrlimit(resource.RLIMIT_AS)[0],
        ]
    for file in CONTAINER_LIMITS:
        with suppress(OSError, ValueError):
            limits.append(int(Path(file).read_text()))
    return min(limit for limit in limits if limit > 0)

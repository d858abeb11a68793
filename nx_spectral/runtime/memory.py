"""How much memory this process can have."""

import math
import os
import sys
from contextlib import suppress
from pathlib import Path

# A container's limit, under the two versions of control groups.
CONTAINER_LIMITS = "/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"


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

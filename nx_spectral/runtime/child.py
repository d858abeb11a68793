"""Run a long library call in a process of its own, since Ctrl-C cannot stop it in ours."""

import os
import pickle
import subprocess
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from typing import Any

from . import interrupts
from .threads import own_threads

# A dense decomposition of this order takes about a second, and starting a process half as long.
LEAST_ORDER = 1800
POLL_SECONDS = 0.1


def stoppable[Result](order: float, function: Callable[..., Result], *args: Any) -> Result:
    """`function(*args)`, which takes as long as a dense eigenproblem of this `order`."""
    # A frozen program's executable is not Python.
    if order >= LEAST_ORDER and sys.executable and not hasattr(sys, "frozen"):
        # If the child cannot start or fails, the call is made here, and raises its own error.
        with suppress(OSError, EOFError, pickle.UnpicklingError):
            return pickle.loads(_ask_child(pickle.dumps((function, args))))
    interrupts.check()
    return function(*args)


def _ask_child(job: bytes) -> bytes:
    with (
        subprocess.Popen(
            [sys.executable, "-P", "-m", __name__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))},
        ) as child,
        ThreadPoolExecutor(1) as reader,
    ):
        try:
            answer = reader.submit(child.communicate, job)
            while not wait([answer], POLL_SECONDS).done:
                interrupts.check()
            return answer.result()[0]
        finally:
            child.kill()


if __name__ == "__main__":
    function, args = pickle.load(sys.stdin.buffer)
    with own_threads():
        pickle.dump(function(*args), sys.stdout.buffer, pickle.HIGHEST_PROTOCOL)

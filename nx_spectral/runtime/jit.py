"""Kernels: functions on arrays that Numba compiles when that is worth the wait.

A kernel's Python body gives the same result as its machine code, so small inputs are served
without a compiler until they have cost more time than the compiler would.
"""

import functools
import threading
import time
from collections.abc import Callable
from typing import Any

import numpy as np

from . import interrupts
from .sources import PACKAGE
lazy from .compiler import compile_kernel, register_helper

# On arrays up to this size, a kernel's Python body ends within a fraction of a second.
SMALL_ARRAY = 4000
# Interpreting stops once it has cost a fair share of what compiling would, or loading from disk.
_WAS_COMPILED = any(PACKAGE.glob("graph/__pycache__/*.nbi"))
INTERPRETER_SECONDS = 0.3 if _WAS_COMPILED else 3.0

_unregistered_helpers: list[Callable[..., Any]] = []
_lock = threading.RLock()


def helper[**P, R](body: Callable[P, R]) -> Callable[P, R]:
    """Mark a function that kernels call. It may not allocate arrays."""
    _unregistered_helpers.append(body)
    return body


class kernel[**P, R]:
    """Decorate a function that Python calls and that runs without the GIL once compiled."""

    interpreter_seconds_left = INTERPRETER_SECONDS

    def __init__(self, body: Callable[P, R]) -> None:
        functools.update_wrapper(self, body)
        self.body = body
        self.compiled: Callable[P, R] | None = None

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> R:
        interrupts.check()
        if self.compiled is None:
            if kernel.interpreter_seconds_left > 0 and _largest_array(args) <= SMALL_ARRAY:
                start = time.perf_counter()
                result = self.body(*args, **kwargs)
                kernel.interpreter_seconds_left -= time.perf_counter() - start
                return result
            self.compiled = _compile(self.body)
        return self.compiled(*args, **kwargs)


def _largest_array(value: object) -> int:
    if isinstance(value, tuple):
        return max(map(_largest_array, value), default=0)
    return value.size if isinstance(value, np.ndarray) else 0


def _compile[**P, R](body: Callable[P, R]) -> Callable[P, R]:
    with _lock:
        kernel.interpreter_seconds_left = 0
        while _unregistered_helpers:
            register_helper(_unregistered_helpers.pop())
        return compile_kernel(body)

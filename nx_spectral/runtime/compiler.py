"""Numba's side of `jit`. Importing this loads Numba."""

import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numba
from numba.core import event
from numba.extending import register_jitable

from . import lanes_llvm  # noqa: F401  (teaches Numba the functions of `lanes`)
from .cache import PackageCache
from .interrupts import held_off

# Without checks for division by zero, and without a C entry point, which nothing calls.
OPTIONS: dict[str, Any] = {"error_model": "numpy", "no_cfunc_wrapper": True}


def register_helper(body: Callable[..., Any]) -> None:
    # Without reference counting, a call that passes arrays costs nothing.
    register_jitable(_nrt=False, forceinline=True, **OPTIONS)(body)


def compile_kernel(body: Callable[..., Any]) -> Any:
    """Machine code is kept beside the source or, if that is read-only, in the user's cache."""
    dispatcher: Any = numba.njit(nogil=True, **OPTIONS)(body)
    # LLVM calls back into Python, where a KeyboardInterrupt is lost or ends in a crash.
    dispatcher.compile = held_off()(dispatcher.compile)
    with suppress(RuntimeError):  # there is no folder to write to
        dispatcher._cache = PackageCache(body)
    return dispatcher


class _Notice(event.Listener):
    """Tells a terminal, once, why the first large graph takes long."""

    shown = False

    def on_start(self, event: Any) -> None:
        ours = event.data["dispatcher"].py_func.__module__.startswith("nx_spectral.")
        if ours and not self.shown and sys.stderr and sys.stderr.isatty():
            self.shown = True
            print(
                "\rnx_spectral: compiling for this machine; later runs skip this", file=sys.stderr
            )

    def on_end(self, event: Any) -> None:
        pass


event.register("numba:compile", _Notice())

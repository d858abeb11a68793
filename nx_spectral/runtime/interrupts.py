"""Ctrl-C and failures: pass them on to helper threads, and hold them off where they do harm."""

import signal
import threading
from collections.abc import Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager


class _Local(threading.local):
    stop: threading.Event | None = None


_local = _Local()


@contextmanager
def stopping_at(stop: threading.Event) -> Iterator[None]:
    _local.stop = stop
    try:
        yield
    finally:
        _local.stop = None


def check() -> None:
    if _local.stop and _local.stop.is_set():
        raise CancelledError


@contextmanager
def held_off() -> Iterator[None]:
    """Let Ctrl-C take effect only after the block."""
    is_main = threading.current_thread() is threading.main_thread()
    if not (is_main and callable(handler := signal.getsignal(signal.SIGINT))):
        yield
        return
    pressed: list[int] = []
    signal.signal(signal.SIGINT, lambda number, _: pressed.append(number))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)
        if pressed:
            signal.raise_signal(signal.SIGINT)

"""Stop a helper thread's work soon after the call that it serves has failed or been interrupted."""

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

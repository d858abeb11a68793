"""A line on standard error that says what a long call is doing."""

import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

REDRAW_SECONDS = 0.5

_stages: ContextVar[list[str] | None] = ContextVar("stages", default=None)


def announce(stage: str) -> None:
    if (stages := _stages.get()) is not None and stages[-1:] != [stage]:
        stages.append(stage)
        # A log or a notebook gets a line for each stage, but not for each turn of a loop.
        if not sys.stderr.isatty() and stages.count(stage) == 1:
            print(f"{stage}...", file=sys.stderr)


@contextmanager
def showing(enabled: bool) -> Iterator[None]:
    """Show what is announced inside the block. On a terminal, quick work shows nothing."""
    if not enabled or _stages.get() is not None:
        yield
        return
    stages, done, start = ["Starting"], threading.Event(), time.monotonic()

    def redraw() -> None:
        width = 0
        while not done.wait(REDRAW_SECONDS) and sys.stderr.isatty():
            line = f"{stages[-1]}... {time.monotonic() - start:.0f} s"
            print("\r" + line.ljust(width), end="", file=sys.stderr, flush=True)
            width = max(width, len(line))
        if width:
            print("\r" + " " * width, end="\r", file=sys.stderr, flush=True)

    token, clock = _stages.set(stages), threading.Thread(target=redraw, daemon=True)
    clock.start()
    try:
        yield
    finally:
        done.set()
        clock.join()
        _stages.reset(token)

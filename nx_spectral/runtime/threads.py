"""Our threads. Work is cut up by its size alone, so their number never changes a result."""

import functools
import os
import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from itertools import pairwise
from typing import Any

import scipy.linalg  # noqa: F401  (loads SciPy's BLAS before the controller looks for it)
from threadpoolctl import ThreadpoolController

from . import interrupts

_cap: ContextVar[int | None] = ContextVar("cap", default=None)


def thread_count() -> int:
    usable, cap = _usable_threads(), _cap.get() or -1
    return min(cap, usable) if cap > 0 else max(1, usable + 1 + cap)


@contextmanager
def capped_threads(most: int | None) -> Iterator[None]:
    """Cap `thread_count` inside the block. As in joblib, -1 is all and -2 all but one."""
    token = _cap.set(most)
    try:
        yield
    finally:
        _cap.reset(token)


def _usable_threads() -> int:
    """NUMBA_NUM_THREADS or OMP_NUM_THREADS where set, else the usable cores."""
    for variable in ("NUMBA_NUM_THREADS", "OMP_NUM_THREADS"):
        if (value := os.environ.get(variable, "")).isdigit():
            return max(1, int(value))
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


@functools.cache
def _blas() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="blas")


class _Workshop:
    """The pool and the BLAS limit, shared by all the calls that are running."""

    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.calls = 0
        self.helpers = 0
        self.cleanup = ExitStack()
        self.pool: ThreadPoolExecutor | None = None


_workshop = _Workshop()


def _forget_parent_threads() -> None:
    global _workshop
    _workshop = _Workshop()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_forget_parent_threads)


@contextmanager
def own_threads() -> Iterator[None]:
    """Let `run_each` use threads, and hold BLAS to one. The last call to leave undoes both."""
    shop = _workshop
    with shop.lock:
        if not shop.calls:
            # Only the thread that set the limit can lift it, and this call may not be the last.
            keeper = shop.cleanup.enter_context(ThreadPoolExecutor(1))
            limit = keeper.submit(_blas().limit, limits=1).result()
            shop.cleanup.callback(keeper.submit, limit.restore_original_limits)
            shop.helpers = thread_count() - 1
            shop.pool = shop.cleanup.enter_context(ThreadPoolExecutor(max(1, shop.helpers)))
        shop.calls += 1
    try:
        yield
    finally:
        with shop.lock:
            shop.calls -= 1
            if not shop.calls:
                shop.pool = None
                shop.cleanup.close()


def run_each[Item, Result](
    job: Callable[[Item], Result], items: Sequence[Item], *, threaded: bool = True
) -> list[Result]:
    """`[job(item) for item in items]`, shared with any idle threads. Jobs may nest."""
    pool, helpers = _workshop.pool, min(_workshop.helpers, len(items) - 1)
    if not (threaded and pool and helpers > 0):
        return [job(item) for item in items]
    results: list[Any] = [None] * len(items)
    waiting = enumerate(items)

    def work() -> None:
        for place, item in waiting:
            results[place] = job(item)

    stop = threading.Event()
    offers = [pool.submit(interrupts.stopping_at(stop)(work)) for _ in range(helpers)]
    try:
        work()
        for offer in offers:
            if not offer.cancel():
                offer.result()
    except BaseException:
        deque(waiting, maxlen=0)
        stop.set()
        raise
    return results


def run_spans[Result](job: Callable[[int, int], Result], bounds: Sequence[int]) -> list[Result]:
    """Call `job(start, stop)` on each span between consecutive `bounds`."""
    return run_each(lambda span: job(*span), list(pairwise(bounds)))

"""What a driver gives."""

from collections.abc import Callable
from typing import NamedTuple

from ...runtime.arrays import Array
from ..selection.merit import Judge
from ..task import Task

# Where k is chosen: the best division and its runners-up.
SHORTLIST = 3

RunnersUp = Callable[[Task], list["Division"]]


class Division(NamedTuple):
    labels: Array
    fragments: Array  # for each node, whether its component is a scrap or was left over
    choice: str = "given"  # how k came about
    paths: list[str] | None = None  # of each group, from a recursive cut
    fiedler: Array | None = None  # the vector that a bisection cut
    # Few callers look at them, so they are finished only when asked for.
    runners_up: RunnersUp | None = None
    model: str | None = None  # what was optimised, if not the task's objective
    judge: Judge | None = None  # gives the score that ranked it, where k was chosen
    fixed: Array | None = None  # for each node, whether its group was known
    confidence: Array | None = None  # if it was worked out while the task was at hand

    @property
    def k(self) -> int:
        return int(self.labels.max()) + 1

"""The three ways to ask for k: one value, a list of them, or none."""

from dataclasses import replace
from functools import cached_property, partial

import numpy as np

from ..cuts.drivers.choose import choose_groups, divide_as_chosen, divide_like, rank_counts
from ..cuts.drivers.divide import Divider
from ..cuts.drivers.division import Division
from ..cuts.drivers.modularity import divide_by_modularity
from ..cuts.drivers.runners_up import as_on, first_of
from ..cuts.selection.merit import Judge, Merit, as_judged, by_gap, by_modularity, by_saving
from ..cuts.task import Task
from ..graph.prepared import PreparedGraph
from ..runtime.arrays import Array
from .request import SELF_COUNTING, Request


class Job:
    """A request on one graph."""

    def __init__(
        self, request: Request, graph: PreparedGraph, task: Task, rng: np.random.Generator
    ) -> None:
        self.request, self.graph, self.task, self.rng = request, graph, task, rng
        self.divider = Divider(task, rng, recursive=request.method == "recursive")
        self.default = Request(effort=request.effort)

    def run(self, counts: list[int] | None) -> Division:
        """`counts` are in falling order."""
        if counts is None:
            return self._with_k_free()
        if len(counts) > 1:
            return first_of(
                [x._replace(choice="chosen from the list") for x in self._ranked(counts)]
            )
        chosen = self._is(self.default) and divide_as_chosen(self.divider, counts[0])
        return chosen or self._divide(counts[0])

    def limited(self, k: int) -> Task:
        """The task with the size limit of k groups."""
        return self._divider_for(k).task

    def _divider_for(self, k: int) -> Divider:
        return self.divider.limited(self.request.limits(self.task.level.size.sum(), k))

    def _divide(self, k: int) -> Division:
        return self._divider_for(k).divide(k)

    def _ranked(self, counts: list[int]) -> list[Division]:
        by_spectrum = self.task.geometric and self.request.objective != SELF_COUNTING
        if by_spectrum and (ratios := rank_counts(self.divider, counts)):
            return [self._divide(k)._replace(judge=partial(by_gap, ratios)) for k in ratios]
        judged = [(self.merit(found.labels), found) for found in map(self._divide, counts)]
        judged.sort(key=lambda pair: pair[0], reverse=True)
        return [found._replace(judge=partial(as_judged, merit)) for merit, found in judged]

    def merit(self, labels: Array) -> Merit:
        """What compares divisions whose k may differ."""
        task, judge = self._judged_by
        return judge(task, labels)

    @cached_property
    def _judged_by(self) -> tuple[Task, Judge]:
        if self.request.counts_by_modularity:
            return self._chooser[1], partial(by_modularity, self.request.resolution or 1.0)
        return self._chooser[1], by_saving

    @cached_property
    def _chooser(self) -> tuple[Request, Task]:
        """The plain request that would choose k for this one, and its task."""
        chooser = replace(self.default, resolution=self.request.resolution)
        if self.request.objective == SELF_COUNTING:
            chooser = replace(chooser, objective=SELF_COUNTING)
        elif not self._is(chooser):
            return chooser, chooser.task(self.graph, self.task.geometric)
        return chooser, self.task

    def _with_k_free(self) -> Division:
        chooser, task = self._chooser
        if self.request.counts_by_modularity:
            chosen = divide_by_modularity(task, self.request.resolution or 1.0, self.rng)
        else:
            chosen = choose_groups(Divider(task, self.rng))
        if self._is(chooser):
            return chosen
        others = chosen.runners_up(task) if chosen.runners_up else []
        return first_of([self._like(x)._replace(judge=as_on(task, x)) for x in (chosen, *others)])

    def _like(self, chosen: Division) -> Division:
        if self.request.imbalance is None:
            return divide_like(self.divider, chosen)
        # A size limit may need components to share groups, so only k carries over.
        k = len(np.unique(chosen.labels[~chosen.fragments]))
        return self._divide(k)._replace(choice=chosen.choice)

    def _is(self, other: Request) -> bool:
        """Whether the request is `other`, but for the rounding, which only proposes candidates."""
        return replace(self.request, rounding=None) == other

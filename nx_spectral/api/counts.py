"""The three ways to ask for k: one value, a list of them, or none."""

from dataclasses import replace

import numpy as np

from ..cuts.drivers.choose import choose_groups, divide_as_chosen, divide_like, rank_counts
from ..cuts.drivers.divide import Divider
from ..cuts.drivers.division import Division
from ..cuts.drivers.modularity import divide_by_modularity
from ..cuts.drivers.runners_up import first_of
from ..cuts.refinement.moves import Groups
from ..cuts.selection.compression import Compression
from ..cuts.task import Task
from ..graph.prepared import PreparedGraph
from .request import Request

# The objective that can choose k by itself. The others take the k of the default.
SELF_COUNTING = "modularity"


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

    def _divide(self, k: int) -> Division:
        return self.divider.limited(self.request.limits(self.task.level.size.sum(), k)).divide(k)

    def _ranked(self, counts: list[int]) -> list[Division]:
        task, divisions = self.task, map(self._divide, counts)
        if self.request.objective == SELF_COUNTING:
            return sorted(divisions, key=lambda found: task.score(task.level, found.labels))
        if task.geometric and (ranked := rank_counts(self.divider, counts)):
            return list(map(self._divide, ranked))
        level = self._default_task().level
        saving = Compression(level)
        return sorted(divisions, key=lambda found: -saving(Groups.on(level, found.labels)))

    def _with_k_free(self) -> Division:
        if self.request.objective == SELF_COUNTING:
            task, chooser = self.task, replace(self.default, objective=SELF_COUNTING)
            chosen = divide_by_modularity(task, self.rng)
        else:
            task, chooser = self._default_task(), self.default
            chosen = choose_groups(Divider(task, self.rng))
        if self._is(chooser):
            return chosen
        others = chosen.runners_up(task) if chosen.runners_up else []
        return first_of(list(map(self._like, [chosen, *others])))

    def _like(self, chosen: Division) -> Division:
        if self.request.imbalance is None:
            return divide_like(self.divider, chosen)
        # A size limit may need components to share groups, so only k carries over.
        k = len(np.unique(chosen.labels[~chosen.fragments]))
        return self._divide(k)._replace(choice=chosen.choice)

    def _default_task(self) -> Task:
        if self._is(self.default):
            return self.task
        return self.default.task(self.graph, self.task.geometric)

    def _is(self, other: Request) -> bool:
        """Whether the request is `other`, but for the rounding, which only proposes candidates."""
        return replace(self.request, rounding=None) == other

"""From a task to labels: set whole components aside, cut the rest, and put them together."""

from copy import deepcopy
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..compute import Array
from ..eigen.solve import null_space
from ..graph.components import Components
from .embedding import FOR_STORING, Embedding
from .kway import Start, cut_kway, polish, settle
from .mincut import minimum_cut
from .objectives import CUT, MODULARITY
from .pieces import Plan, place_whole_components, plan_components
from .recursive import cut_recursively, even_paths
from .task import Task

SMALL_NODES = 2000


class Division(NamedTuple):
    labels: Array
    fragments: Array  # for each node, its component's number if that is a fragment, else -1
    paths: list[str] | None = None  # of each group, from a recursive cut
    fiedler: Array | None = None  # the vector that a bisection cut


class Divider:
    """Cuts one task for any k. Asked for the largest k first, it solves for eigenvectors once."""

    def __init__(self, task: Task, rng: np.random.Generator, *, recursive: bool = False) -> None:
        self.task, self.rng, self.recursive = task, rng, recursive
        # By the components that are cut.
        self._cores: dict[bytes, Task] = {}
        self._starts: dict[bytes, Start] = {}

    def limited(self, limits: Array) -> "Divider":
        """The same with a size limit, sharing the eigenvectors."""
        if not len(limits):
            return self
        other = Divider(replace(self.task, limits=limits), self.rng, recursive=self.recursive)
        other._starts = self._starts
        return other

    def core(self, plan: Plan) -> Task:
        """The task on the components that are cut."""
        key = plan.to_cut.tobytes()
        if key not in self._cores:
            self._cores[key] = self.task.on(
                np.flatnonzero(plan.to_cut[self.task.components.labels])
            )
        return self._cores[key]

    def start(self, plan: Plan) -> Start:
        key = plan.to_cut.tobytes()
        if key not in self._starts or self._starts[key].k < plan.k:
            self._starts[key] = Start.first(self.core(plan), plan.k, self.rng)
        return self._starts[key]

    def divide(self, k: int) -> Division:
        task, plan = self.task, plan_components(self.task, k)
        # Refining one step, a split or the core, can spoil the next. On a small graph that can
        # outweigh what refinement gains, so the unrefined division competes.
        stepwise = self.recursive or (task.objective == MODULARITY and not plan.to_cut.all())
        if not (
            stepwise and task.effort and not task.fits_block_model and task.level.n <= SMALL_NODES
        ):
            return self.complete(plan, k, *self._cut(plan))
        plain = Divider(replace(task, effort=None), deepcopy(self.rng), recursive=self.recursive)
        rivals = self.complete(plan, k, *self._cut(plan)), plain.divide(k)
        return min(rivals, key=lambda found: task.score(task.level, found.labels))

    def bisect(self) -> Division:
        """The division in two, and the vector that was cut: zero on what was set aside."""
        task, plan = self.task, plan_components(self.task, 2)
        if plan.k < 2:
            division = self.divide(2)
            mass = np.where(task.level.mass > 0, task.level.mass, 1)
            sides = Components(division.labels, np.bincount(division.labels), division.labels)
            vector = null_space(sides, mass, 2)[:, 1]
        else:
            vector = np.zeros(task.level.n)
            core = self.core(plan)
            embedding = Embedding(core, core.level, 2, self.rng, FOR_STORING)
            vector[plan.to_cut[task.components.labels]] = embedding.fiedler
            self._starts[plan.to_cut.tobytes()] = Start.first(core, 2, self.rng, embedding)
            division = self.divide(2)
        return division._replace(fiedler=vector)

    def complete(self, plan: Plan, k: int, labels: Array, paths: list[str]) -> Division:
        """Add the whole components to the `labels` of the core."""
        task, components = self.task, self.task.components.labels
        labels = place_whole_components(task, plan, k, labels)
        # Packing can break a size limit, and modularity may rather cut a component.
        overloaded = len(task.limits) and (np.bincount(labels) > task.limits).any()
        if overloaded or (task.effort and task.objective == MODULARITY and plan.k < k > 1):
            labels = polish(task, task.level, labels, self.rng, regroup=not self.recursive)
        rest = even_paths(k - plan.k)
        if paths and rest:
            paths, rest = ["L" + path for path in paths], ["R" + path for path in rest]
        fragments = np.where(plan.fragments[components], components, -1)
        return Division(labels, fragments, paths + rest if self.recursive else None)

    def _cut(self, plan: Plan) -> tuple[Array, list[str]]:
        if not plan.k:
            return np.zeros(0, np.int32), []
        core, k = self.core(plan), plan.k
        n = core.level.n
        if k in (1, n):
            return np.arange(n, dtype=np.int32) % k, even_paths(k)
        unconstrained_cut = core.objective == CUT and not len(core.limits)
        if unconstrained_cut and k == 2:
            return minimum_cut(core.level.W), even_paths(2)
        if not (self.recursive or unconstrained_cut):
            return cut_kway(core, k, self.start(plan), self.rng), even_paths(k)
        labels, paths = cut_recursively(core, k, _bisect, self.rng)
        if core.effort and k > 2:
            labels = settle(core, polish(core, core.level, labels, self.rng, regroup=False))
        return labels, paths


def _bisect(task: Task, rng: np.random.Generator) -> Array:
    return Divider(task, rng).divide(2).labels

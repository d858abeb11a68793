"""From a task to labels: set whole components aside, cut the rest, and put them together."""

from copy import deepcopy
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ...eigen.solve import null_space
from ...graph.components import Components
from ...graph.csr import Csr
from ...multilevel.coarsen import inherit
from ...runtime.arrays import Array
from ..initial.agglomeration import merge_down
from ..initial.embedding import FOR_STORING, Embedding
from ..initial.start import Start
from ..objectives import CUT, MODULARITY
from ..refinement.recombination import polish, settle
from ..task import Task
from .components import Plan, place_whole_components, plan_components
from .kway import cut_kway
from .mincut import minimum_cut
from .recursive import cut_recursively, even_paths

# Refining one step, a split or the core, can spoil the next. Up to this size that can outweigh
# what refinement gains, so the unrefined division competes.
SMALL_NODES = 2000
# Past this, eigenvectors cost far more than they tell, and groups are built by merging.
MOST_SPECTRAL_GROUPS = 512
# From this size, a number for each node no longer fits the processor's cache.
SCATTERED_NODES = 500_000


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
            nodes = np.flatnonzero(plan.to_cut[self.task.components.labels])
            self._cores[key] = self.task.on(nodes)
        return self._cores[key]

    def start(self, plan: Plan) -> Start:
        key = plan.to_cut.tobytes()
        if key not in self._starts or self._starts[key].k < plan.k:
            self._starts[key] = Start.first(self.core(plan), plan.k, self.rng)
        return self._starts[key]

    def divide(self, k: int) -> Division:
        task, plan = self.task, plan_components(self.task, k)
        stepwise = self.recursive or (task.objective == MODULARITY and not plan.to_cut.all())
        refined = task.effort and not task.fits_block_model
        if not (stepwise and refined and task.level.n <= SMALL_NODES):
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
        if overloaded or (task.effort and task.objective == MODULARITY and plan.k < k and k > 1):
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
        if core.searches and core.is_geometric and _is_scattered(core.level.W):
            order = np.lexsort((core.components.hops, core.components.labels))
            local = replace(core, level=core.level.part(order))
            if not _is_scattered(local.level.W):
                found = Divider(local, self.rng, recursive=self.recursive).divide(k)
                return inherit(found.labels, order), found.paths or even_paths(k)
        if not (self.recursive or unconstrained_cut):
            if core.searches and k > MOST_SPECTRAL_GROUPS and not len(core.limits):
                merged = merge_down(core.level, core.merging_cost(k), k)
                return polish(core, core.level, merged, self.rng), even_paths(k)
            return cut_kway(core, k, self.start(plan), self.rng), even_paths(k)
        labels, paths = cut_recursively(core, k, _bisect, self.rng)
        if core.effort and k > 2:
            labels = settle(core, polish(core, core.level, labels, self.rng, regroup=False))
        return labels, paths


def _is_scattered(W: Csr) -> bool:
    """Whether neighbours lie so far apart in memory that numbering them by distance pays."""
    if W.n < SCATTERED_NODES:
        return False
    nodes = np.arange(0, W.n, 100)
    first_neighbours = W.indices.take(W.indptr[nodes], mode="clip")
    return bool(np.median(np.abs(first_neighbours - nodes)) > W.n / 10)


def _bisect(task: Task, rng: np.random.Generator) -> Array:
    return Divider(task, rng).divide(2).labels

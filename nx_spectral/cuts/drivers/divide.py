"""From a task to labels: set whole components aside, cut the rest, and put them together."""

from copy import deepcopy
from dataclasses import replace
from functools import cache, partial

import numpy as np

from ...eigen.solve import null_space
from ...graph.components import Components
from ...graph.csr import Csr
from ...multilevel.coarsen import inherit, renumber
from ...runtime.arrays import Array
from ..initial.agglomeration import merge_down
from ..initial.embedding import FOR_STORING, Embedding
from ..initial.path import FINE
from ..initial.start import Start
from ..refinement.recombination import polish
from ..task import Task
from .candidates import Candidates
from .communities import find_communities
from .components import Plan, place_whole_components, plan_components, scores_by_count
from .division import Division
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


class Divider:
    """Cuts one task for any k. Asked for the largest k first, it solves for eigenvectors once."""

    def __init__(self, task: Task, rng: np.random.Generator, *, recursive: bool = False) -> None:
        self.task, self.rng, self.recursive = task, rng, recursive
        self.seed = int(deepcopy(rng).integers(2**62))
        # By the mask of components that each is for.
        self._cores: dict[bytes, Task] = {}
        self._starts: dict[bytes, Start] = {}
        self._candidates: dict[bytes, Candidates] = {}

    def limited(self, limits: Array) -> Divider:
        """The same with a size limit, sharing the eigenvectors."""
        if not len(limits):
            return self
        other = Divider(replace(self.task, limits=limits), self.rng, recursive=self.recursive)
        other._starts = self._starts
        return other

    def nodes(self, components: Array) -> Array:
        return np.flatnonzero(components[self.task.components.labels])

    def core(self, components: Array) -> Task:
        """The task on a mask of components."""
        if (key := components.tobytes()) not in self._cores:
            self._cores[key] = self.task.on(self.nodes(components))
        return self._cores[key]

    def start(self, components: Array, k: int) -> Start:
        if (key := components.tobytes()) not in self._starts or self._starts[key].k < k:
            self._starts[key] = Start.first(self.core(components), k, self.rng)
        return self._starts[key]

    def candidates(self, components: Array) -> Candidates:
        if (key := components.tobytes()) not in self._candidates:
            self._candidates[key] = Candidates(self.core(components), self.seed)
        return self._candidates[key]

    def plan(self, k: int) -> Plan:
        scores = cache(lambda: scores_by_count(self.task, self._clusters(k), k))
        return plan_components(self.task, k, lambda count: scores()(count))

    def divide(self, k: int) -> Division:
        task, plan = self.task, self.plan(k)
        stepwise = self.recursive or (task.objective.evens_out and not plan.to_cut.all())
        if not (stepwise and task.effort and task.level.n <= SMALL_NODES):
            return self.complete(plan, k, *self.cut(plan.to_cut, plan.k))
        plain = Divider(replace(task, effort=None), deepcopy(self.rng), recursive=self.recursive)
        rivals = self.complete(plan, k, *self.cut(plan.to_cut, plan.k)), plain.divide(k)
        return min(rivals, key=lambda found: task.score(task.level, found.labels))

    def bisect(self) -> Division:
        """The division in two, and the vector that was cut: zero on what was set aside."""
        task, plan = self.task, self.plan(2)
        if plan.k < 2:
            division = self.divide(2)
            mass = np.where(task.level.mass > 0, task.level.mass, 1)
            sides = Components(division.labels, np.bincount(division.labels), division.labels)
            vector = null_space(sides, mass, 2)[:, 1]
        else:
            vector, core = np.zeros(task.level.n), self.core(plan.to_cut)
            embedding = Embedding(core, core.level, 2, self.rng, FOR_STORING)
            vector[self.nodes(plan.to_cut)] = embedding.fiedler
            self._starts[plan.to_cut.tobytes()] = Start.first(core, 2, self.rng, embedding)
            self.candidates(plan.to_cut).start_from(embedding)
            division = self.divide(2)
        return division._replace(fiedler=vector)

    def complete(self, plan: Plan, k: int, labels: Array, paths: list[str]) -> Division:
        """Add the whole components to the `labels` of the core."""
        task, components = self.task, self.task.components.labels
        labels = place_whole_components(task, plan, k, labels)
        improve = partial(polish, rng=self.rng, regroup=not self.recursive)
        is_uneven = task.effort and task.objective.evens_out and plan.k < k and k > 1
        if len(task.limits):
            if is_uneven or (np.bincount(labels) > task.limits).any():
                labels = improve(task, task.level, labels)
        elif is_uneven:
            major, nodes = self.core(~plan.fragments), self.nodes(~plan.fragments)
            labels[nodes] = improve(major, major.level, labels[nodes])
        rest = even_paths(k - plan.k)
        if paths and rest:
            paths, rest = ["L" + path for path in paths], ["R" + path for path in rest]
        return Division(
            labels, plan.fragments[components], paths=paths + rest if self.recursive else None
        )

    def _clusters(self, k: int) -> Array:
        """Enough clusters to merge into k groups. A component too small to be cut is one."""
        census, clusters = self.task.census, self.task.components.labels.copy()
        if (large := census.is_divisible() | ~census.is_slight(k)).any():
            ladder = self.candidates(large).paths()[0].to_merge(k, FINE)
            clusters[self.nodes(large)] = len(large) + ladder.labels
        return renumber(clusters)

    def cut(self, components: Array, k: int) -> tuple[Array, list[str]]:
        """Labels and paths for a mask of components, by the one driver that suits the request."""
        if not k:
            return np.zeros(0, np.int32), []
        core = self.core(components)
        level, free = core.level, not len(core.limits)
        if k in (1, level.n):
            return np.arange(level.n, dtype=np.int32) % k, even_paths(k)
        exact = core.objective.is_minimum_cut and free
        if exact and k == 2:
            return minimum_cut(level.W), even_paths(2)
        if core.searches and core.geometric and (found := self._cut_in_better_order(core, k)):
            return found
        if self.recursive or exact:
            labels, paths = cut_recursively(core, k, _bisect, self.rng)
            if core.effort and k > 2:
                labels = core.last_step(polish(core, level, labels, self.rng, regroup=False))
            return labels, paths
        if core.searches and free and core.objective.follows_resolutions:
            labels = find_communities(self.candidates(components), k)
        elif core.searches and k > MOST_SPECTRAL_GROUPS:
            cost = core.objective.growing_cost(float(level.mass.sum()))._replace(limits=core.limits)
            labels = polish(core, level, merge_down(level, cost, k), self.rng)
        else:
            labels = cut_kway(core, k, self.start(components, k), self.rng)
        return labels, even_paths(k)

    def _cut_in_better_order(self, core: Task, k: int) -> tuple[Array, list[str]] | None:
        """With the nodes numbered by distance, if that brings neighbours together in memory."""
        if not _is_scattered(core.level.W):
            return None
        order = np.lexsort((core.components.hops, core.components.labels))
        local = replace(core, level=core.level.part(order))
        if _is_scattered(local.level.W):
            return None
        found = Divider(local, self.rng, recursive=self.recursive).divide(k)
        return inherit(found.labels, order), found.paths or even_paths(k)


def _is_scattered(W: Csr) -> bool:
    """Whether neighbours lie so far apart in memory that numbering them by distance pays."""
    if W.n < SCATTERED_NODES:
        return False
    nodes = np.arange(0, W.n, 100)
    first_neighbours = W.indices.take(W.indptr[nodes], mode="clip")
    return bool(np.median(np.abs(first_neighbours - nodes)) > W.n / 10)


def _bisect(task: Task, rng: np.random.Generator) -> Array:
    return Divider(task, rng).divide(2).labels

"""Communities of a sharded graph: shrink it, let the core's driver decide, and refine on shards."""

from functools import partial
from typing import NamedTuple

import numpy as np

from ..api.request import Request
from ..cuts.census import Census
from ..cuts.drivers.divide import Divider
from ..cuts.drivers.division import Division
from ..cuts.effort import EFFORTS
from ..cuts.initial.embedding import FOR_COMMUNITIES, unit_rows
from ..cuts.initial.rounding import by_kmeans
from ..cuts.objectives import objective_for
from ..cuts.refinement.recombination import WORTHWHILE_GAIN, polish
from ..cuts.task import Task, keep_groups
from ..eigen.solve import FILTER_PRODUCTS
from ..eigen.solvers.filtered import solve_filtered
from ..errors import ConvergenceError
from ..graph.prepared import PreparedGraph
from ..graph.shape import has_long_distances, without_faint_edges
from ..multilevel.coarsen import inherit, renumber
from ..multilevel.level import Level
from ..runtime.arrays import Array
from ..runtime.progress import announce
from .clusters import gather_clusters
from .operator import RemoteProblem
from .sharded import ShardedGraph

# The client takes this many entries whole: all of a small graph, or else those on the boundaries.
CLIENT_ENTRIES = 2_000_000
# The rest shrinks to so many clusters: a social graph's fill in, and a mesh's stay sparse.
SOCIAL_CLUSTERS, MESH_CLUSTERS = 1500, 100_000
MOST_CYCLES = 6
EFFORT = EFFORTS["normal"]


class _Measured(NamedTuple):
    """Labels, with all that one pass over the shards tells of them."""

    labels: Array
    leaving: Array  # each node's weight to other groups
    totals: Array
    score: float  # lower is better


def divide(graph: ShardedGraph, k: int, rng: np.random.Generator) -> tuple[Division, bool]:
    """The division, and whether the graph is geometric."""
    if graph.counts.sum() > CLIENT_ENTRIES:
        cutter = _Cutter(graph, k, rng)
        return cutter.divide(), cutter.geometric
    W = graph.contract(np.arange(graph.n, dtype=np.int32))
    task = Request().task(PreparedGraph(range(W.n), W, graph.loops))
    return Divider(task, rng).divide(k), task.geometric


class _Cutter:
    def __init__(self, graph: ShardedGraph, k: int, rng: np.random.Generator) -> None:
        announce("Finding components")
        self.k, self.rng, self.components = k, rng, graph.components()
        firm = graph.seen_through(partial(without_faint_edges, mean=graph.mean_weight))
        self.geometric = has_long_distances(firm.counts, self.components, firm.fall_short)
        self.objective = objective_for("community", self.geometric)
        self.graph = graph.seen_through(partial(self.objective.weigh, typical=graph.typical_weight))

    def divide(self) -> Division:
        start = (
            self._measure(np.zeros(self.graph.n, np.int32)) if self.geometric else self._rounded()
        )
        clusters, task = self._shrink(start)
        division = Divider(task, self.rng).divide(self.k)
        found, fragments = self._measure(division.labels[clusters]), division.fragments[clusters]
        for _ in range(MOST_CYCLES):
            before, found = found.score, self._measure(self._polish(found, fragments))
            if before - found.score <= WORTHWHILE_GAIN * abs(found.score):
                break
        finished = self.objective.last_step(self.graph, found.labels, found.totals)
        return Division(keep_groups(found.labels, finished), fragments)

    def _measure(self, labels: Array) -> _Measured:
        leaving = self.graph.leaving(labels)
        totals = np.array(
            [np.bincount(labels, x) for x in (leaving, self.graph.degree, None)], float
        )
        return _Measured(labels, leaving, totals, self.objective.score(totals))

    def _rounded(self) -> _Measured:
        """Groups from the eigenvectors, which keep the clusters from blurring them."""
        announce("Finding eigenvectors")
        components, degree = self.components.labels, self.graph.degree
        census = Census.add_up(components, np.ones(len(degree)), self.graph.counts, degree)
        active = ~census.is_slight(self.k)[components]
        k = min(self.k, int(active.sum()))
        pairs = solve_filtered(
            RemoteProblem(self.graph, active), k, FOR_COMMUNITIES, self.rng, FILTER_PRODUCTS
        )
        if pairs is None:
            raise ConvergenceError("the eigensolver did not converge; try another k or seed")
        points = unit_rows(pairs.vectors[active])
        candidates = np.zeros((EFFORT.roundings, self.graph.n), np.int32)
        for attempt, labels in enumerate(candidates):
            labels[active] = by_kmeans(
                points, np.ones(len(points)), k, self.rng, greedy=not attempt
            )
        return min(map(self._measure, candidates), key=lambda found: found.score)

    def _shrink(self, found: _Measured) -> tuple[Array, Task]:
        """Clusters inside the groups, and the task on them. Nodes on the boundaries stay single."""
        graph = self.graph
        share = found.leaving / np.maximum(graph.degree, 1e-300)
        order = np.argsort(-share, kind="stable")[: np.count_nonzero(share)]
        single = order[graph.counts[order].cumsum() <= CLIENT_ENTRIES]
        goal = max(MESH_CLUSTERS if self.geometric else SOCIAL_CLUSTERS, 8 * self.k)
        thin = Level.of(graph.thin(found.labels), graph.degree)
        clusters = gather_clusters(
            thin, found.labels, self.k, goal + len(self.components), self.rng
        )
        clusters += len(single)
        clusters[single] = np.arange(len(single))
        clusters = renumber(clusters)
        level = Level.of(graph.contract(clusters), np.bincount(clusters, graph.degree))
        level = level._replace(size=np.bincount(clusters).astype(float))
        return clusters, Task(level, self.objective, self.geometric, EFFORT)

    def _polish(self, found: _Measured, fragments: Array) -> Array:
        """A V-cycle whose lower levels run on the client."""
        clusters, task = self._shrink(found)
        labels, free = (
            inherit(found.labels, clusters),
            np.flatnonzero(inherit(~fragments, clusters)),
        )
        core = task.on(free)
        labels[free] = polish(core, core.level, labels[free], self.rng)
        return labels[clusters]

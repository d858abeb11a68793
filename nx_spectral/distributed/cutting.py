"""The "community" objective on a sharded graph: the core's steps, with the edges elsewhere."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from ..cuts.cost import QUOTIENT, Cost, terms
from ..cuts.drivers.components import place_whole_components, plan_components
from ..cuts.drivers.divide import Divider
from ..cuts.initial.embedding import FOR_COMMUNITIES, unit_rows
from ..cuts.initial.rounding import by_kmeans
from ..cuts.objectives import COMMUNITY, EFFORTS, blockmodel
from ..cuts.refinement.recombination import WORTHWHILE_GAIN, keep_groups, polish
from ..cuts.refinement.vcycle import Refiner
from ..cuts.task import Task
from ..eigen.solve import FILTER_PRODUCTS
from ..eigen.solvers.filtered import solve_filtered
from ..errors import ConvergenceError
from ..graph.components import Components
from ..graph.csr import Csr
from ..graph.shape import EVEN_DEGREES, VERY_EVEN_DEGREES, Shape
from ..multilevel.coarsen import inherit, renumber
from ..multilevel.level import Level
from ..runtime.arrays import Array
from ..runtime.progress import announce
from .operator import RemoteProblem, RemoteProduct
from .sharded import ShardedGraph

# The coarse graphs that the client solves: a social graph's fills in, and a mesh's stays sparse.
SOCIAL_CLUSTERS, MESH_CLUSTERS = 1500, 100_000
# Nodes on the boundaries join the coarse graph one by one, up to this many entries.
BAND_ENTRIES = 2_000_000
MOST_CYCLES = 6
# In a geometric graph, clusters of this size hold over this share of the independent cycles.
PROBE_SIZE, LOCALITY = 50, 0.2
ROUNDINGS = 4


@dataclass(frozen=True)
class _KnownTask(Task):
    """A task whose shape was found on the shards: its own level is a coarse or thin copy."""

    shape: Shape = field(kw_only=True)
    known_components: Components | None = None

    @cached_property
    def _shape(self) -> Shape:
        return self.shape

    @cached_property
    def components(self) -> Components:
        return self.known_components or super().components


class _Measured(NamedTuple):
    """Labels, with all that one pass over the shards tells of them."""

    labels: Array
    leaving: Array  # each node's weight to other groups
    totals: Array  # the groups' cuts and volumes
    score: float  # lower is better


class Cutter:
    def __init__(self, graph: ShardedGraph, rng: np.random.Generator) -> None:
        self.graph, self.rng = graph, rng
        self.mass = graph.degree
        self.active = np.ones(graph.n, bool)

    def cut(self, k: int) -> Array:
        graph = self.graph
        if graph.n <= SOCIAL_CLUSTERS:
            level = Level.of(graph.contract(np.arange(graph.n, dtype=np.int32)), self.mass)
            return Divider(Task(level, COMMUNITY, EFFORTS["normal"]), self.rng).divide(k).labels
        announce("Finding components")
        no_edges = Csr(np.zeros(graph.n + 1, np.int32), np.zeros(0, np.int32), np.zeros(0))
        components = graph.components()
        shape = self._shape(components)
        self.task = _KnownTask(
            Level.of(no_edges, self.mass), COMMUNITY, EFFORTS["normal"], shape=shape
        )
        whole = replace(self.task, known_components=components)
        plan = plan_components(whole, k)
        self.active = plan.to_cut[components.labels]
        self.mass = self.mass * self.active
        labels = self._cut_core(plan.k) if plan.k > 1 else np.zeros(graph.n, np.int32)
        return place_whole_components(whole, plan, k, labels[self.active])

    def _shape(self, components: Components) -> Shape:
        """Distances would take a step for each hop, so how well small clusters hold stands in."""
        degrees = self.graph.counts[components.labels == components.sizes.argmax()]
        spread = degrees.std() / max(degrees.mean(), 1)
        local = False
        if spread < EVEN_DEGREES:
            clusters = self._clusters(
                np.zeros(self.graph.n, np.int32), 1, self.graph.n // PROBE_SIZE
            )
            cycles = self.graph.counts.sum() / 2 - self.graph.n + len(components)
            cycles_between = (
                self.graph.count_between(clusters) - (clusters.max() + 1) + len(components)
            )
            local = cycles_between <= (1 - LOCALITY) * cycles
        return Shape(geometric=local, regular=spread < VERY_EVEN_DEGREES)

    def _cut_core(self, k: int) -> Array:
        geometric = self.task.is_geometric
        goal = max(MESH_CLUSTERS if geometric else SOCIAL_CLUSTERS, 8 * k)
        if geometric or np.count_nonzero(self.active) <= goal:
            clusters = self._clusters(np.zeros(self.graph.n, np.int32), k, goal)
            task = replace(self.task, level=self._coarse(clusters))
            labels = np.append(Divider(task, self.rng).divide(k).labels, np.int32(0))[clusters]
            found = self._measure(labels)
        else:
            found = self._embed_and_round(k)
        for _ in range(MOST_CYCLES):
            before, found = found.score, self._measure(self._polish(found, k, goal))
            if before - found.score <= WORTHWHILE_GAIN * abs(found.score):
                break
        return found.labels if geometric or k > blockmodel.MOST_SOFT_GROUPS else self._settle(found)

    def _measure(self, labels: Array) -> _Measured:
        leaving = self.graph.leaving(labels)
        totals = np.array([np.bincount(labels, leaving), np.bincount(labels, self.mass)])
        if self.task.fits_block_model:
            score = -blockmodel.likelihood(*totals)
        else:
            score = float(terms(self.task.cost(self.task.level), *totals).sum())
        return _Measured(labels, leaving, totals, score)

    def _embed_and_round(self, k: int) -> _Measured:
        announce("Finding eigenvectors")
        problem = RemoteProblem(self.graph, self.active)
        pairs = solve_filtered(problem, k, FOR_COMMUNITIES, self.rng, FILTER_PRODUCTS)
        if pairs is None:
            raise ConvergenceError("the eigensolver did not converge; try another k or seed")
        points = unit_rows(pairs.vectors[self.active])
        candidates = np.zeros((ROUNDINGS, self.graph.n), np.int32)
        for attempt, labels in enumerate(candidates):
            labels[self.active] = by_kmeans(
                points, np.ones(len(points)), k, self.rng, greedy=not attempt
            )
        return min(map(self._measure, candidates), key=attrgetter("score"))

    def _clusters(self, within: Array, k: int, goal: int) -> Array:
        """About `goal` clusters inside the groups. What is set aside gets the last number."""
        nodes = np.flatnonzero(self.active)
        clusters = np.arange(len(nodes), dtype=np.int32)
        if len(nodes) > goal:
            thin = Level.of(self.graph.thin(within).subgraph(nodes), self.mass[nodes])
            found = Refiner(Cost(QUOTIENT, 0), k, 0, self.rng).leap(thin, within[nodes], goal)
            clusters = clusters if found is None else found
        everyone = np.full(self.graph.n, clusters.max() + 1, np.int32)
        everyone[nodes] = clusters
        return everyone

    def _coarse(self, clusters: Array) -> Level:
        count = int(clusters[self.active].max()) + 1
        W = self.graph.contract(clusters).subgraph(np.arange(count))
        level = Level.of(W, np.bincount(clusters, self.mass)[:count])
        return level._replace(size=np.bincount(clusters)[:count].astype(float))

    def _polish(self, found: _Measured, k: int, goal: int) -> Array:
        """A V-cycle whose lower levels run on the client. Nodes on the boundaries stay single."""
        labels, share = found.labels, found.leaving / np.maximum(self.mass, 1e-300)
        order = np.argsort(-share, kind="stable")[: np.count_nonzero(share)]
        single = order[self.graph.counts[order].cumsum() <= BAND_ENTRIES]
        clusters = self._clusters(labels, k, goal) + np.int32(len(single))
        clusters[single] = np.arange(len(single))
        clusters = renumber(clusters)
        level = self._coarse(clusters)
        coarse = polish(self.task, level, inherit(labels, clusters)[: level.n], self.rng)
        return np.append(coarse, np.int32(0))[clusters]

    def _settle(self, found: _Measured) -> Array:
        product = RemoteProduct(self.graph, np.ones(self.graph.n), np.float32)
        unit, labels = self.graph.mean_weight, found.labels
        totals = found.totals / unit
        settled = blockmodel.propagate_beliefs(product, 1.0, self.mass / unit, totals, labels)
        labels[self.active] = keep_groups(labels[self.active], settled[self.active])
        return labels

"""Multilevel refinement: on a coarser graph, one move carries a whole cluster."""

from dataclasses import dataclass, replace

import numpy as np

from ...multilevel.coarsen import aggregate, inherit, renumber
from ...multilevel.level import Level
from ...runtime.arrays import Array
from ..cost import Cost, score
from ..initial.agglomeration import merge_down
from .greedy import shuffled
from .local_search import improve

# Coarsening ends when a level keeps more than this share of the nodes.
STALLED = 0.9
# No cluster outweighs this share of an average group, so that groups can still be traded.
LARGEST_CLUSTER = 0.25
# The edges that a few searches visit: a tiny level gets no fewer.
LEAST_BUDGET = 600
# Merge-and-split costs several cycles of its level, so it waits for one as small as this.
REGROUP_NODES, REGROUP_NODES_PER_GROUP = 3000, 30


@dataclass(frozen=True)
class Refiner:
    cost: Cost
    k: int | None  # None lets groups come and go
    climbing: float  # edges that the searches on a level may visit, for each edge that it has
    rng: np.random.Generator

    def improve(self, level: Level, labels: Array) -> Array:
        labels = labels.copy()
        budget = self.climbing * max(len(level.W.indices) + 4 * level.n, LEAST_BUDGET)
        improve(level, self.cost, labels, self.k, budget, self.rng)
        return labels if self.k else renumber(labels)

    def cluster(self, level: Level, within: Array | None) -> Array | None:
        """Clusters for the next level, or None if it would be hardly smaller."""
        clusters = aggregate(
            level.W,
            level.mass,
            shuffled(np.arange(level.n), self.rng),
            within=within,
            most_mass=LARGEST_CLUSTER * level.mass.sum() / self.k if self.k else np.inf,
            least_density=0.0 if self.k else self.cost.penalty,
        )
        shrunk = clusters.max() + 1 < (STALLED if self.k else 1) * level.n
        return clusters if shrunk else None

    def cycle(
        self, level: Level, labels: Array, other: Array | None = None, *, regroup: bool = False
    ) -> Array:
        """A V-cycle: coarsen inside the groups, then improve each level on the way back.

        Clusters also stay inside the groups of `other`, so that its cuts can be taken over.
        With `regroup`, merge-and-split is tried on the first level where it is cheap.
        """
        small = level.n <= max(REGROUP_NODES, REGROUP_NODES_PER_GROUP * (self.k or 0))
        within = labels if other is None else overlay(labels, other)
        clusters = self.cluster(level, within)
        if clusters is not None:
            labels = self.cycle(
                level.contract(clusters),
                inherit(labels, clusters),
                None if other is None else inherit(other, clusters),
                regroup=regroup and not small,
            )[clusters]
        labels = self.improve(level, labels)
        if regroup and (small or clusters is None) and not len(self.cost.limits):
            candidates = labels, self.merge_and_split(level, labels)
            labels = min(candidates, key=lambda labels: score(level, self.cost, labels))
        return labels

    def merge_and_split(self, level: Level, labels: Array) -> Array:
        """Make the few best splits of groups, then as many of the cheapest merges."""
        assert self.k
        extra = int(self.rng.integers(1, 2 + self.k // 2))
        pieces = merge_down(sever(level, labels), self.cost, self.k + extra, adjacent_only=True)
        pieces = replace(self, k=int(pieces.max()) + 1).improve(level, pieces)
        return self.improve(level, merge_down(level.contract(pieces), self.cost, self.k)[pieces])


def overlay(first: Array, second: Array) -> Array:
    """Labels that are equal where both `first` and `second` are."""
    pairs = first.astype(np.int64) * (int(second.max()) + 1) + second
    if pairs.max() >= 2**31:
        pairs = np.unique(pairs, return_inverse=True)[1]
    return pairs.astype(np.int32)


def sever(level: Level, labels: Array) -> Level:
    """The same nodes, with the edges between groups turned into leaks."""
    W = level.W
    inner = W.keeping(labels.repeat(W.counts()) == labels.take(W.indices))
    return level._replace(W=inner, leak=np.maximum(level.outer - inner.row_sums(), 0))

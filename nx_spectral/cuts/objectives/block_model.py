"""The degree-corrected block model: communities in any graph that is not geometric.

Nodes i and j are tied with expected weight ω·dᵢdⱼ/T, where T is the total volume. Each group
has its own ω, and all pairs of different groups share a lower one.
"""

import math
from collections.abc import Callable

import numpy as np
from scipy import special

from ...graph.csr import Csr
from ...multilevel.level import Level
from ...runtime.arrays import Array
from ..census import Census
from ..cost import LIKELIHOOD, Cost
from ..refinement.beliefs import Edges, likeliest_groups
from ..weights import tempered
from .modularity import Modularity, deserving, modularity_cost

# Friends of friends are friends, so a node's edges tell less than independent ones would.
EDGE_TRUST = 0.6


class BlockModel(Modularity):
    description = "Block model: likeliest groups"
    counts_loops = False
    evens_out = False
    follows_resolutions = True

    def weigh(self, W: Csr, typical: float | None = None) -> Csr:
        return tempered(W, typical)

    def fitted_cost(self, totals: Array) -> Cost:
        return modularity_cost(float(totals[1].sum()) or 1.0, resolution(totals))

    def merging_cost(self, totals: Array) -> Cost:
        total = float(totals[1].sum())
        return Cost(LIKELIHOOD, total, densities(totals)[-1] / total if total else 0.0)

    def score(self, totals: Array) -> float:
        return -likelihood(totals)

    def splitting_loss(self, totals: Array, group: int, halves: Array) -> float:
        after = np.hstack([np.delete(totals, group, axis=1), halves])
        return self.score(after) - self.score(totals)

    def climbs_on(self, level: Level) -> bool:
        """On a large graph, climbing only fits noise."""
        return not level.is_large

    def last_step(self, edges: Edges, labels: Array, totals: Array) -> Array:
        """Put each node in its likeliest group."""
        if not likelihood(totals):
            return labels
        omega = densities(totals)
        inside, between = np.maximum(omega[:-1], omega[-1]), omega[-1]
        attraction, crowding = np.log(inside / between), (inside - between) / totals[1].sum()
        trust = EDGE_TRUST / edges.dispersion()
        return likeliest_groups(edges, labels, trust * attraction, trust * crowding)

    def leftovers(self, census: Census, k: int, score_of: Callable[[int], float]) -> Array:
        return census.ranks >= deserving(1, min(k, len(census.sizes)), score_of)


def likelihood(totals: Array) -> float:
    """The log-likelihood for each unit of weight, above that of the model with one group."""
    if not totals[1].any():
        return 0.0
    seen, expected = _shares(totals)
    # What is no denser than the weight between groups is no group, and is pooled with that.
    dense = seen * expected[-1] > seen[-1] * expected
    if not dense.any():
        return 0.0
    pooled = special.rel_entr(seen[~dense].sum(), expected[~dense].sum())
    return float(special.rel_entr(seen[dense], expected[dense]).sum() + pooled)


def resolution(totals: Array) -> float:
    """The resolution at which modularity is this model's likelihood (Newman, 2016)."""
    if not likelihood(totals):
        return 1.0
    seen, expected = _shares(totals)
    inside, between = seen[:-1].sum() / expected[:-1].sum(), densities(totals)[-1]
    return (inside - between) / math.log(inside / between) if inside > 1.01 * between else 1.0


def _shares(totals: Array) -> tuple[Array, Array]:
    """The share of the weight inside each group and, last, between groups: seen and by chance."""
    cut, volume = totals[:2] / totals[1].sum()
    seen = np.append(np.maximum(volume - cut, 0), cut.sum())
    # No node is tied to itself, which counts in a small group.
    expected = np.append(volume**2 * (1 - 1 / totals[2]), volume @ (1 - volume)) + 1e-300
    return seen, expected / expected.sum()


def densities(totals: Array) -> Array:
    """Each ω, kept off zero."""
    seen, expected = _shares(totals)
    return np.maximum(seen / expected, 1e-9)

"""The degree-corrected block model behind the "community" objective.

Nodes i and j are tied with expected weight ω·dᵢdⱼ/T, where T is the total volume. Each group
has its own ω, and all pairs of different groups share one.
"""

import math
from functools import partial

import numpy as np
from scipy import special

from ...eigen.product import BlockProduct
from ...graph.csr import Csr
from ...multilevel.level import Level
from ...runtime.arrays import Array
from ...runtime.jit import kernel
from ...runtime.lanes import block_width, new_block
from ...runtime.threads import run_spans
from ..cost import group_totals

# Friends of friends are friends, so a node's edges tell less than independent ones would.
EDGE_TRUST = 0.7
# However large a group is, it draws no node whose tie to it is under this share of its strongest.
LEAST_TIE = 0.5
# Beliefs keep this share of their last value, which stops neighbours from swapping for ever.
DAMPING = 0.3
BELIEF_STEPS = 8
# Beliefs take n·k numbers. With more groups than this, each is small and clear without them.
MOST_SOFT_GROUPS = 64


def likelihood(cut: Array, volume: Array) -> float:
    """The log-likelihood for each unit of weight, above that of the model with one group."""
    seen, expected = _shares(cut, volume)
    present = (seen > 0) & (expected > 0)
    return float(seen[present] @ np.log(seen[present] / expected[present]))


def resolution(cut: Array, volume: Array) -> float:
    """The resolution at which modularity is this model's likelihood (Newman, 2016)."""
    seen, expected = _shares(cut, volume)
    if expected[-1] <= 0:
        return 1.0
    inside, between = seen[:-1].sum() / expected[:-1].sum(), max(seen[-1] / expected[-1], 1e-9)
    return (inside - between) / math.log(inside / between) if inside > 1.01 * between else 1.0


def _shares(cut: Array, volume: Array) -> tuple[Array, Array]:
    """The share of the weight inside each group and, last, between groups: seen and by chance."""
    total = volume.sum()
    chance = (volume / total) ** 2
    return np.append(volume - cut, cut.sum()) / total, np.append(chance, 1 - chance.sum())


class Compression:
    """The nats that groups save in describing a graph, less what it takes to name them."""

    def __init__(self, W: Csr) -> None:
        self.unweighted = W.weights.min() == W.weights.max()
        self.edges = len(W.weights) / 2
        if not self.unweighted:
            # As many equal edges as carry the same evidence: the perplexity of the weights.
            self.edges = math.exp(special.entr(W.weights / W.weights.sum()).sum()) / 2

    def __call__(self, level: Level, labels: Array) -> float:
        cut, volume, size = group_totals(level, labels, int(labels.max()) + 1)[1]
        n, k = size.sum(), len(size)
        naming = n * special.entr(size / n).sum() + (k - 1) * math.log(n * max(self.edges, 1)) / 2
        saved = self.edges * likelihood(cut, volume) - naming
        if self.unweighted:
            pairs, all_pairs = size * (size - 1) / 2, n * (n - 1) / 2
            edges = self.edges * _shares(cut, volume)[0]
            saved += _saturation(edges, np.append(pairs, all_pairs - pairs.sum()))
            saved -= _saturation(self.edges, all_pairs)
        return float(saved)


def _saturation(edges: Array | float, pairs: Array) -> float:
    """What a Poisson model misses as a block fills up: no pair is tied twice."""
    edges = np.clip(edges, 0, pairs)
    return float(np.sum(edges + special.xlogy(pairs - edges, 1 - edges / np.maximum(pairs, 1))))


def most_probable_groups(level: Level, labels: Array, k: int) -> Array:
    """Each node's likeliest group, by mean-field belief propagation from `labels`.

    A hard optimum also fits the noise. Here a neighbour counts as far as its own group is sure.
    """
    if k > MOST_SOFT_GROUPS:
        return labels
    totals = group_totals(level, labels, k)[1][:2]
    return propagate_beliefs(
        BlockProduct(level.W, np.float32), level.W.weights.mean(), level.mass, totals, labels
    )


def propagate_beliefs(
    product: BlockProduct, unit: float, mass: Array, totals: Array, labels: Array
) -> Array:
    """`product` multiplies by W, whose mean weight is `unit`; `totals` are the cuts and volumes."""
    n, k = len(labels), totals.shape[1]
    degree, labels, (cut, volume) = mass / unit, labels.copy(), totals / unit
    total = volume.sum()
    seen, expected = _shares(cut, volume)
    rates = (seen * total + 1) / (expected * total + 1)
    between, inside = rates[-1], np.maximum(rates[:-1], rates[-1])
    attraction = EDGE_TRUST * np.log(inside / between) / unit

    width = block_width(k, np.float32)
    beliefs, ties = new_block(n, width, np.float32), new_block(n, width, np.float32)
    beliefs[np.arange(n), labels] = 1
    for _ in range(BELIEF_STEPS):
        product(ties, np.ones(1, np.float32), beliefs)
        crowding = EDGE_TRUST * (inside - between) * volume / total
        model = np.array([attraction, crowding, np.log(volume + 1e-9)])
        believe = partial(_believe, ties, degree, model, beliefs, labels)
        volume = sum(run_spans(believe, product.bounds))
    return labels


@kernel
def _believe(
    ties: Array, degree: Array, model: Array, beliefs: Array, labels: Array, start: int, stop: int
) -> Array:
    """Log-odds = attraction·tie - crowding·degree + prior. Returns the groups' new volumes."""
    k = model.shape[1]
    volume, odds = np.zeros(k), np.zeros(k)
    for node in range(start, stop):
        top, total, strongest = -np.inf, 0.0, 0.0
        for group in range(k):
            strongest = max(strongest, ties[node, group])
        for group in range(k):
            odds[group] = model[0, group] * ties[node, group] - model[1, group] * degree[node]
            odds[group] += (
                model[2, group] if ties[node, group] >= LEAST_TIE * strongest else -np.inf
            )
            top = max(top, odds[group])
        for group in range(k):
            odds[group] = math.exp(odds[group] - top)
            total += odds[group]
        best = 0
        for group in range(k):
            belief = DAMPING * float(beliefs[node, group]) + (1 - DAMPING) * odds[group] / total
            beliefs[node, group] = belief
            volume[group] += belief * degree[node]
            if beliefs[node, group] > beliefs[node, best]:
                best = group
        labels[node] = best
    return volume

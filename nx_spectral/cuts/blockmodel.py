"""The degree-corrected block model behind the "community" objective.

Nodes i and j are tied with expected weight ω·dᵢdⱼ/T, where T is the total volume. Each group
has its own ω, and all pairs of different groups share one.
"""

import math

import numpy as np

from ..compute import Array
from ..compute.jit import kernel
from ..compute.lanes import block_width, new_block
from ..compute.threads import run_spans
from ..eigen.blocks import BlockProduct
from ..graph.csr import Csr
from ..multilevel.level import Level
from .cost import group_totals

# Friends of friends are friends, so a node's edges tell less than independent ones would.
EDGE_TRUST = 0.7
# Beliefs keep this share of their last value, which stops neighbours from swapping for ever.
DAMPING = 0.3
BELIEF_STEPS = 10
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


def effective_edges(W: Csr) -> float:
    """How many equal edges carry as much evidence: the perplexity of the weights."""
    if W.weights.min() == W.weights.max():
        return len(W.weights) / 2
    shares = W.weights / W.weights.sum()
    return math.exp(-shares @ np.log(np.maximum(shares, 1e-300))) / 2


def compression(cut: Array, volume: Array, size: Array, edges: float) -> float:
    """The nats that the groups save in describing the graph, less what it takes to name them."""
    n, k = size.sum(), len(size)
    naming = -size @ np.log(size / n) + (k - 1) * math.log(n * max(edges, 1)) / 2
    return edges * likelihood(cut, volume) - float(naming)


def most_probable_groups(level: Level, labels: Array, k: int) -> Array:
    """Each node's likeliest group, by mean-field belief propagation from `labels`.

    A hard optimum also fits the noise. Here a neighbour counts as far as its own group is sure.
    """
    if k > MOST_SOFT_GROUPS:
        return labels
    unit = level.W.weights.mean()
    product = BlockProduct(level.W, np.float32)
    beliefs, messages, field = (new_block(level.n, block_width(k, np.float32), np.float32) for _ in range(3))
    beliefs[np.arange(level.n), labels] = 1
    trust = np.full(1, EDGE_TRUST / unit, np.float32)
    degree, labels = level.mass / unit, labels.copy()
    cut, volume, size = group_totals(level, labels, k)[1]
    edges = degree.sum()
    seen, expected = _shares(cut, volume)
    rates = (seen * edges + 1) / (expected * edges + 1)
    contrast = np.maximum(rates[:-1] / rates[-1] - 1, 0)
    totals = np.array([volume / unit, size])
    for _ in range(BELIEF_STEPS):
        run_spans(lambda *span: _send(beliefs, contrast, messages, *span), product.bounds)
        product(field, trust, messages)
        crowding = EDGE_TRUST * rates[-1] * contrast * totals[0] / edges
        terms = np.array([crowding, np.log(totals[1] + 1e-9)])
        totals = sum(
            run_spans(
                lambda *span, terms=terms: _believe(field, degree, terms, beliefs, labels, *span),
                product.bounds,
            )
        )
    return labels


@kernel
def _send(beliefs: Array, contrast: Array, messages: Array, start: int, stop: int) -> None:
    for node in range(start, stop):
        for group in range(len(contrast)):
            messages[node, group] = math.log(1 + beliefs[node, group] * contrast[group])


@kernel
def _believe(
    field: Array, degree: Array, terms: Array, beliefs: Array, labels: Array, start: int, stop: int
) -> Array:
    k = terms.shape[1]
    totals, odds = np.zeros((2, k)), np.zeros(k)
    for node in range(start, stop):
        top, total = -np.inf, 0.0
        for group in range(k):
            odds[group] = field[node, group] - degree[node] * terms[0, group] + terms[1, group]
            top = max(top, odds[group])
        for group in range(k):
            odds[group] = math.exp(odds[group] - top)
            total += odds[group]
        best = 0
        for group in range(k):
            belief = DAMPING * beliefs[node, group] + (1 - DAMPING) * odds[group] / total
            beliefs[node, group] = belief
            totals[0, group] += belief * degree[node]
            totals[1, group] += belief
            if beliefs[node, group] > beliefs[node, best]:
                best = group
        labels[node] = best
    return totals

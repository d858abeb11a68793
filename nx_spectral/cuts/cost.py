"""What refinement minimises: a sum with one term for each group, of its cut and its mass."""

import math
from typing import NamedTuple

import numpy as np

from ..graph.csr import Csr
from ..multilevel.level import Level
from ..runtime.arrays import Array, Index
from ..runtime.jit import helper, kernel

# (cut + penalty)/(mass + penalty): with no penalty, the normalized and ratio cuts.
QUOTIENT = 0
# cut + penalty·mass²: modularity, and with no penalty the plain cut.
PENALISED = 1
# conductance¹⁶, whose sum follows the worst group but still rewards gains in the others.
WORST = 2
# Less the log-likelihood of a group with its own density, where the rest has that of `penalty`.
LIKELIHOOD = 3

NO_LIMITS = np.empty(0)


class Cost(NamedTuple):
    kind: int
    total_mass: float
    penalty: float = 0.0
    limits: Array = NO_LIMITS  # each group's most nodes, or one limit for all


class Score(NamedTuple):
    """Compares as partitions do: keeping the limits comes first."""

    overload: float
    value: float


@helper
def term(cost: Cost, cut: float, mass: float) -> float:
    if cost.kind == PENALISED:
        return cut + cost.penalty * mass * mass
    if cost.kind == LIKELIHOOD:
        inside, expected = mass - cut, cost.penalty * mass * mass
        return (
            inside - expected - inside * math.log(inside / expected)
            if inside > expected > 0
            else 0.0
        )
    if cost.kind == WORST:
        mass = min(mass, cost.total_mass - mass)
    quotient = (cut + cost.penalty) / (mass + cost.penalty) if mass > 0 else 0.0
    # Squaring gives the same bits compiled or not, which a power does not.
    for _ in range(4 if cost.kind == WORST else 0):
        quotient *= quotient
    return quotient


@helper
def overload(cost: Cost, group: Index, size: float) -> float:
    if len(cost.limits) == 0:
        return 0.0
    return max(size - cost.limits[min(group, len(cost.limits) - 1)], 0.0)


def score(level: Level, cost: Cost, labels: Array) -> Score:
    totals = group_totals(level, labels)
    return Score(excess(cost.limits, totals), value(cost, totals))


def value(cost: Cost, totals: Array) -> float:
    values = terms(cost, totals[0], totals[1])
    return float(values.max() if cost.kind == WORST else values.sum())


def excess(limits: Array, totals: Array) -> float:
    """The nodes by which the groups pass their limits."""
    sizes = totals[2]
    return float(np.maximum(sizes - limits[: len(sizes)], 0).sum()) if len(limits) else 0.0


def terms(cost: Cost, cut: Array, mass: Array) -> Array:
    values = np.empty(len(cut))
    _fill_terms(cost, cut, mass, values)
    return values


def group_totals(level: Level, labels: Array, k: int = 0) -> Array:
    """Three rows: the cuts, masses and sizes of the groups, or of `k` that include them."""
    return ties_and_totals(level, labels, k or int(labels.max()) + 1)[1]


def ties_and_totals(level: Level, labels: Array, k: int) -> tuple[Array, Array]:
    """Each node's weight to its own group, and the `group_totals`."""
    inside, totals = np.empty(level.n), np.zeros((3, k))
    _add_up_groups(level, labels, inside, totals)
    return inside, totals


def leaving_weight(W: Csr, labels: Array) -> Array:
    """The weight of each node's edges to other groups."""
    leaving = np.empty(W.n)
    _add_crossing_edges(W, labels, leaving)
    return leaving


@helper
def _leaving(W: Csr, labels: Array, node: int) -> float:
    total = 0.0
    for entry in range(np.uint32(W.indptr[node]), np.uint32(W.indptr[node + 1])):
        total += W.weights[entry] * (labels[np.uint32(W.indices[entry])] != labels[node])
    return total


@kernel
def _add_crossing_edges(W: Csr, labels: Array, leaving: Array) -> None:
    for node in range(len(leaving)):
        leaving[node] = _leaving(W, labels, node)


@kernel
def _add_up_groups(level: Level, labels: Array, inside: Array, totals: Array) -> None:
    for node, group in enumerate(labels):
        leaving = _leaving(level.W, labels, node) + level.leak[node]
        inside[node] = level.outer[node] - leaving
        totals[0, group] += leaving
        totals[1, group] += level.mass[node]
        totals[2, group] += level.size[node]


@kernel
def _fill_terms(cost: Cost, cut: Array, mass: Array, values: Array) -> None:
    for group in range(len(values)):
        values[group] = term(cost, cut[group], mass[group])

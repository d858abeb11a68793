"""Mean-field belief propagation: a neighbour counts as far as its own group is sure.

A hard optimum also fits the noise, and these soft updates undo that. A node keeps only its two
likeliest groups, so that time and memory do not grow with k.
"""

import math
from typing import NamedTuple, Protocol

import numpy as np

from ...graph.csr import Csr
from ...multilevel.level import Level
from ...runtime.arrays import Array
from ...runtime.jit import helper, kernel
from ..weights import dispersion

# Later sweeps no longer bring the groups closer to known ones.
SWEEPS = 3
# However large a group is, it draws no node whose tie to it is under this share of its strongest.
LEAST_TIE = 0.5
# A belief, or a change in one, that is smaller is not worth telling the neighbours.
NEWS = 0.05


class Beliefs(NamedTuple):
    groups: Array  # n by 2: each node's likeliest group, and the next
    shares: Array  # their probabilities
    waiting: Array  # whether a node has news from its neighbours
    # For each group: log-odds = attraction·tie - crowding·volume·degree + prior.
    attraction: Array
    crowding: Array
    volume: Array


class Edges(Protocol):
    """A graph, wherever its edges lie."""

    degree: Array

    def dispersion(self) -> float: ...

    def sweep(self, beliefs: Beliefs) -> None:
        """Update every waiting node, in place."""


class HeldEdges:
    """Those of a level in this process."""

    def __init__(self, level: Level) -> None:
        self.level, self.degree = level, level.mass

    def dispersion(self) -> float:
        return dispersion(self.level)

    def sweep(self, beliefs: Beliefs) -> None:
        update_beliefs(self.level.W, self.degree, beliefs)


def likeliest_groups(edges: Edges, labels: Array, attraction: Array, crowding: Array) -> Array:
    """Each node's likeliest group, starting from `labels`. Groups may be left empty."""
    groups, shares = np.column_stack([labels, labels]), np.zeros((len(labels), 2), np.float32)
    shares[:, 0] = 1
    volume = np.bincount(labels, edges.degree, len(attraction))
    beliefs = Beliefs(groups, shares, np.ones(len(labels), bool), attraction, crowding, volume)
    for _ in range(SWEEPS):
        edges.sweep(beliefs)
    return groups[:, 0].copy()


@kernel
def update_beliefs(W: Csr, degree: Array, beliefs: Beliefs) -> None:
    groups, shares, waiting, _, _, volume = beliefs
    k = len(volume)
    tie, seen, prior = np.zeros(k), np.zeros(k + 1, np.uint32), np.zeros(k)
    for group in range(k):
        prior[group] = math.log(max(volume[group], 1e-300))
    for node in range(len(degree)):
        start, stop = np.uint32(W.indptr[node]), np.uint32(W.indptr[node + 1])
        if not waiting[node] or start == stop:
            continue
        waiting[node], count = False, 0
        for entry in range(start, stop):
            other = np.uint32(W.indices[entry])
            count = _add_tie(
                tie, seen, count, groups[other, 0], W.weights[entry] * shares[other, 0]
            )
            if shares[other, 1]:
                count = _add_tie(
                    tie, seen, count, groups[other, 1], W.weights[entry] * shares[other, 1]
                )
        was_in, was_sure = groups[node, 0], shares[node, 0]
        _share_out(beliefs, node, -degree[node])
        _believe(beliefs, prior, tie, seen[:count], node, degree[node])
        _share_out(beliefs, node, degree[node])
        if groups[node, 0] != was_in or abs(float(shares[node, 0]) - float(was_sure)) > NEWS:
            for entry in range(start, stop):
                waiting[np.uint32(W.indices[entry])] = True


@helper
def _add_tie(tie: Array, seen: Array, count: int, group: int, weight: float) -> int:
    before = tie[np.uint32(group)]
    tie[np.uint32(group)], seen[np.uint32(count)] = before + weight, group
    return count + int(before == 0)


@helper
def _share_out(beliefs: Beliefs, node: int, degree: float) -> None:
    for rank in range(2):
        beliefs.volume[beliefs.groups[node, rank]] += beliefs.shares[node, rank] * degree


@helper
def _believe(
    beliefs: Beliefs, prior: Array, tie: Array, seen: Array, node: int, degree: float
) -> None:
    """Set the beliefs of `node` from its `tie` to each group in `seen`, and clear those."""
    strongest, top, next_best, first, second, total = 0.0, -np.inf, -np.inf, seen[0], seen[0], 0.0
    for group in seen:
        strongest = max(strongest, tie[group])
    for group in seen:
        if tie[group] >= LEAST_TIE * strongest:
            crowd = beliefs.crowding[group] * beliefs.volume[group] * degree
            odds = beliefs.attraction[group] * tie[group] - crowd + prior[group]
            if odds > top:
                total = total and total * math.exp(top - odds)
                top, next_best, first, second = odds, top, group, first
            elif odds > next_best:
                next_best, second = odds, group
            total += 1.0 if odds == top else math.exp(odds - top)
        tie[group] = 0
    runner_up = math.exp(next_best - top) / total if total > 1 else 0.0
    beliefs.groups[node, 0], beliefs.groups[node, 1] = first, second
    beliefs.shares[node, 0], beliefs.shares[node, 1] = 1 / total, runner_up * (runner_up > NEWS)

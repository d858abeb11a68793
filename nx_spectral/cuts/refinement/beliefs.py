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
from ...runtime.jit import kernel
from ..weights import dispersion

# Later sweeps no longer bring the groups closer to known ones.
SWEEPS = 4
# However large a group is, it draws no node whose tie to it is under this share of its strongest.
LEAST_TIE = 0.5
# A belief that changes by less is not worth telling the neighbours.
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
    groups, shares, waiting, attraction, crowding, volume = beliefs
    k = len(volume)
    tie, odds, seen, prior = np.zeros(k), np.zeros(k), np.zeros(k + 1, np.uint32), np.zeros(k)
    for place in range(k):
        prior[place] = math.log(max(volume[place], 1e-300))
    for node in range(len(degree)):
        start, stop = np.uint32(W.indptr[node]), np.uint32(W.indptr[node + 1])
        if not waiting[node] or start == stop:
            continue
        waiting[node], count = False, 0
        for entry in range(start, stop):
            other = np.uint32(W.indices[entry])
            for rank in range(2):
                group, added = (
                    np.uint32(groups[other, rank]),
                    W.weights[entry] * shares[other, rank],
                )
                before = tie[group]
                seen[np.uint32(count)] = group
                count += (before == 0) & (added > 0)
                tie[group] = before + added
        for rank in range(2):
            volume[groups[node, rank]] -= shares[node, rank] * degree[node]

        strongest, first, second = 0.0, 0, 0
        for place in range(count):
            strongest = max(strongest, tie[seen[place]])
        for place in range(count):
            group = seen[place]
            odds[place] = (
                attraction[group] * tie[group] - crowding[group] * volume[group] * degree[node]
            )
            odds[place] += prior[group] if tie[group] >= LEAST_TIE * strongest else -np.inf
            tie[group] = 0
            if odds[place] > odds[first]:
                first, second = place, first
            elif second == first or odds[place] > odds[second]:
                second = place
        total = 0.0
        for place in range(count):
            if odds[place] > odds[first] - 20:
                total += math.exp(odds[place] - odds[first])

        news = groups[node, 0] != seen[first] or abs(shares[node, 0] - 1 / total) > NEWS
        groups[node, 0], groups[node, 1], shares[node, 0] = seen[first], seen[second], 1 / total
        shares[node, 1] = math.exp(odds[second] - odds[first]) / total if second != first else 0.0
        for rank in range(2):
            volume[groups[node, rank]] += shares[node, rank] * degree[node]
        for entry in range(start, stop if news else start):
            waiting[np.uint32(W.indices[entry])] = True

"""Gather nodes into small clusters, and shrink each cluster to a node."""

import numpy as np

from ..graph.csr import Csr, with_room
from ..runtime.arrays import Array, Index
from ..runtime.jit import helper, kernel

THIN_EDGES = 3


def aggregate(
    W: Csr,
    mass: Array,
    order: Array,
    *,
    within: Array | None = None,
    most_mass: float = np.inf,
    least_density: float = 0.0,
) -> Array:
    """Number each node's cluster.

    In the given `order`, each node that is still alone joins the neighbouring cluster with the
    highest tie²/mass, a tie being the weight between
    them. Clusters stay `within` one group and under `most_mass`, and a join needs
    tie > `least_density`·mass·mass.
    """
    within = np.zeros(W.n, np.int32) if within is None else within
    leaders = np.arange(W.n, dtype=np.int32)
    _join_clusters(W, mass.copy(), order, within, most_mass, least_density, leaders)
    return renumber(leaders)


def thin_out(W: Csr, within: Array) -> Csr:
    """A few of each node's heavier edges inside its group: enough to form clusters by."""
    thin = with_room(W.n, THIN_EDGES * W.n)
    _keep_few(W, within, thin)
    return thin.trimmed()


def renumber(labels: Array) -> Array:
    """Close the gaps between labels, and keep their order."""
    numbered = np.empty(len(labels), np.int32)
    _close_gaps(labels, numbered)
    return numbered


def inherit(labels: Array, clusters: Array) -> Array:
    """The label of each cluster, all of whose nodes agree."""
    coarse = np.empty(clusters.max() + 1, np.int32)
    coarse[clusters] = labels
    return coarse


def contract(W: Csr, clusters: Array) -> Csr:
    """The graph between clusters. Parallel edges add, and edges inside a cluster go."""
    count = int(clusters.max()) + 1
    coarse = with_room(count, min(len(W.indices), count * count) + 1)
    _add_up_rows(W, clusters, coarse)
    return coarse.trimmed()


@helper
def add_ties(W: Csr, node: Index, labels: Array, tie: Array, seen: Array, count: int) -> int:
    """Add `node`'s edges to `tie` by label, and list the new labels in `seen[count:]`.

    Returns the new count. The caller sets `tie` back to zero; `seen` has a spare place.
    """
    for entry in range(np.uint32(W.indptr[node]), np.uint32(W.indptr[node + 1])):
        label = np.uint32(labels[np.uint32(W.indices[entry])])
        before = tie[label]
        # Writing always and counting sometimes avoids a branch that cannot be predicted.
        seen[np.uint32(count)] = label
        count += before == 0
        tie[label] = before + W.weights[entry]
    return count


@kernel
def _close_gaps(labels: Array, numbered: Array) -> None:
    top = 0
    for label in labels:
        top = max(top, label)
    below = np.zeros(top + 2, np.int32)
    for label in labels:
        below[label + 1] = 1
    for label in range(top):
        below[label + 1] += below[label]
    for place, label in enumerate(labels):
        numbered[place] = below[label]


@kernel
def _keep_few(W: Csr, within: Array, thin: Csr) -> None:
    for node in range(len(within)):
        first = filled = thin.indptr[node]
        start, count = W.indptr[node], W.indptr[node + 1] - W.indptr[node]
        for step in range(count):
            # Rows are sorted, so starting at the front would favour the same few neighbours.
            entry = start + (step + node) % count
            place = filled
            if filled - first == THIN_EDGES:  # the lightest so far may give way
                place = first
                for other in range(first + 1, filled):
                    if thin.weights[other] < thin.weights[place]:
                        place = other
                if thin.weights[place] >= W.weights[entry]:
                    continue
            if within[W.indices[entry]] == within[node]:
                thin.indices[place], thin.weights[place] = W.indices[entry], W.weights[entry]
                filled += place == filled
        thin.indptr[node + 1] = filled


@kernel
def _join_clusters(
    W: Csr,
    mass: Array,
    order: Array,
    within: Array,
    most_mass: float,
    least_density: float,
    leaders: Array,
) -> None:
    n = len(leaders)
    tie, seen, joined = np.zeros(n), np.zeros(n + 1, np.int32), np.zeros(n, np.int32)
    for node in order:
        if joined[node]:
            continue
        best, best_rating = node, -1.0  # a very light tie's rating underflows to zero
        for place in range(add_ties(W, node, leaders, tie, seen, 0)):
            other = seen[place]
            rating = tie[other] * (tie[other] / mass[other])
            if (
                rating > best_rating
                and within[other] == within[node]
                and mass[node] + mass[other] <= most_mass
                and tie[other] > least_density * mass[node] * mass[other]
            ):
                best, best_rating = other, rating
            tie[other] = 0
        if best != node:
            leaders[node] = best
            mass[best] += mass[node]
            joined[best] = 1


@kernel
def _add_up_rows(W: Csr, clusters: Array, coarse: Csr) -> None:
    count = len(coarse.indptr) - 1
    # Each cluster's members as a linked list, shifted by one so that 0 ends it.
    first, after = np.zeros(count, np.int32), np.zeros(len(clusters), np.int32)
    for node in range(len(clusters) - 1, -1, -1):
        after[node] = first[clusters[node]]
        first[clusters[node]] = node + 1
    tie, seen = np.zeros(count), np.zeros(count + 1, np.int32)
    filled = 0
    for cluster in range(count):
        neighbours = 0
        member = first[cluster]
        while member:
            neighbours = add_ties(W, member - 1, clusters, tie, seen, neighbours)
            member = after[member - 1]
        for place in range(neighbours):
            other = np.uint32(seen[place])
            coarse.indices[np.uint32(filled)] = other
            coarse.weights[np.uint32(filled)] = tie[other]
            filled += other != cluster
            tie[other] = 0
        coarse.indptr[cluster + 1] = filled

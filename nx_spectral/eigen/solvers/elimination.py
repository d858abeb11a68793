"""Gaussian elimination on a Laplacian, in a form that keeps its digits whatever the weights.

Eliminating a node joins its neighbours by wᵢwⱼ/pivot. A pivot is the sum of the node's edges and
of its `excess` on the diagonal, never a difference (Grassmann, Taksar and Heyman, 1985).
"""

from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import spilu

from ...graph.csr import Csr
from ...runtime.arrays import Array
from ...runtime.jit import kernel

# An exact factor may hold so many entries for each of the graph's, which suits any planar mesh.
MOST_FILL = 30
# Any graph's may hold this many: they take seconds to compute, and little memory.
SMALL_FACTOR = 3_000_000
# Nodes that one call of a kernel eliminates exactly. Ctrl-C is seen between calls.
NODES_AT_ONCE = 256


class Factor(NamedTuple):
    """Row i of `shares` holds the edges of the i-th node to go, over its pivot."""

    order: Array
    shares: Csr
    pivots: Array
    excess: Array

    def solve(self, loads: Array) -> Array:
        x = loads[self.order]
        _substitute(self.shares, self.pivots, self.excess, x)
        x[self.order] = x.copy()
        return x


def sampled_factor(W: Csr, excess: Array, rng: np.random.Generator) -> Factor:
    """Near L + diag(excess), and with little fill on any graph (Kyng and Sachdeva, 2016)."""
    rank = W.counts() + rng.random(W.n)
    # The last node is held at zero, and rounding in the loads must drain to it easily.
    rank[W.row_sums().argmax()] = np.inf
    order = np.argsort(rank)
    pivots, excesses = np.zeros(W.n), excess[order]
    shares = _eliminate_by_sampling(_later_edges(W, order), pivots, excesses, rng.random(W.n))
    return Factor(order, Csr(*shares), pivots, excesses)


class ExactFactors:
    """Factors of L + diag(excess), which all have one pattern. False if that fills in too far."""

    def __init__(self, W: Csr) -> None:
        self.order = _fill_reducing_order(W)
        self.edges = _later_edges(W, self.order)
        earlier = Csr.from_scipy(self.edges.to_scipy().T)
        room = min(max(SMALL_FACTOR, MOST_FILL * len(W.indices)), np.iinfo(np.int32).max)
        rows = Csr(np.zeros(W.n + 1, np.int32), np.empty(room, np.int32), np.empty(0))
        self.fits = _find_pattern(earlier, rows)
        if self.fits:
            rows = rows.trimmed()._replace(weights=np.zeros(rows.indptr[-1]))
            self.rows, self.shares = rows, Csr.from_scipy(rows.to_scipy().T)

    def __bool__(self) -> bool:
        return self.fits

    def factor(self, excess: Array) -> Factor:
        """It writes over the last."""
        n, next_entry = len(excess), self.shares.indptr[:-1].copy()
        found, ties = Factor(self.order, self.shares, np.zeros(n), excess[self.order]), np.zeros(n)
        for start in range(0, n, NODES_AT_ONCE):
            stop = min(start + NODES_AT_ONCE, n)
            _eliminate_exactly(self.edges, self.rows, found, next_entry, ties, start, stop)
        return found


def _later_edges(W: Csr, order: Array) -> Csr:
    return Csr.from_scipy(sparse.triu(W.subgraph(order).to_scipy(), format="csr"))


def _fill_reducing_order(W: Csr) -> Array:
    """COLAMD's, which SciPy offers only with a factorisation: here one that drops everything."""
    pattern = W._replace(weights=np.ones(len(W.indices))).to_scipy()
    dominant = (pattern + W.n * sparse.eye_array(W.n)).tocsc()
    return np.argsort(spilu(dominant, drop_tol=1, fill_factor=1, diag_pivot_thresh=0).perm_c)


@kernel
def _eliminate_by_sampling(
    edges: Csr, pivots: Array, excess: Array, luck: Array
) -> tuple[Array, Array, Array]:
    """In place of a clique, join each neighbour to one heavier neighbour, drawn by weight.

    Each edge is on the linked list of its earlier end. New edges take the slots of the old.
    """
    n, ends, weights = len(pivots), edges.indices.copy(), edges.weights.copy()
    first, following = np.full(n, -1), np.empty(len(ends), np.int64)
    for node in range(n):
        for slot in range(edges.indptr[node], edges.indptr[node + 1]):
            following[slot], first[node] = first[node], slot
    indptr, indices, shares = np.zeros(n + 1, np.int64), np.empty(n, np.int32), np.empty(n)
    ties, slots, is_seen = np.zeros(n), np.empty(n, np.int64), np.zeros(n, np.bool_)
    for node in range(n):
        count, slot = 0, first[node]
        while slot >= 0:
            if not is_seen[ends[slot]]:
                is_seen[ends[slot]], slots[count] = True, slot
                count += 1
            ties[ends[slot]] += weights[slot]
            slot = following[slot]
        others = ends[slots[:count]]
        others = others[np.argsort(ties[others], kind="mergesort")]
        running, at = np.cumsum(ties[others]), indptr[node]
        total = running[-1] if count else 0.0
        pivots[node], indptr[node + 1] = total + excess[node], at + count
        if at + count > len(indices):
            indices, shares = np.concatenate((indices, indices)), np.concatenate((shares, shares))
        for place, other in enumerate(others):
            share = ties[other] / pivots[node] if pivots[node] else 0.0
            indices[at + place], shares[at + place] = other, share
            excess[other] += share * excess[node]
            ties[other], is_seen[other] = 0.0, False
            if place < count - 1:
                heavier = total - running[place]
                # Steps of the golden ratio spread one random number over all the draws.
                drawn = running[place] + (luck[node] + 0.6180339887 * place) % 1 * heavier
                partner = others[min(max(np.searchsorted(running, drawn), place + 1), count - 1)]
                slot, earlier = slots[place], min(other, partner)
                ends[slot], weights[slot] = max(other, partner), share * heavier
                following[slot], first[earlier] = first[earlier], slot
    return indptr, indices[: indptr[-1]], shares[: indptr[-1]]


@kernel
def _find_pattern(earlier: Csr, rows: Csr) -> bool:
    """List the nodes whose elimination reaches each node, by the elimination tree, if they fit."""
    n, filled = len(rows.indptr) - 1, 0
    parent, visitor = np.full(n, -1), np.full(n, -1)
    for node in range(n):
        visitor[node] = node
        for entry in range(earlier.indptr[node], earlier.indptr[node + 1]):
            other = earlier.indices[entry]
            while visitor[other] != node:
                if filled == len(rows.indices):
                    return False
                rows.indices[filled], visitor[other] = other, node
                filled += 1
                if parent[other] < 0:
                    parent[other] = node
                other = parent[other]
        rows.indptr[node + 1] = filled
    return True


@kernel
def _eliminate_exactly(
    edges: Csr, rows: Csr, factor: Factor, next_entry: Array, ties: Array, start: int, stop: int
) -> None:
    """A node's ties are its own edges, and what each node in its row has passed on."""
    _, (indptr, indices, shares), pivots, excess = factor
    for node in range(start, stop):
        for entry in range(edges.indptr[node], edges.indptr[node + 1]):
            ties[edges.indices[entry]] = edges.weights[entry]
        for gone in rows.indices[rows.indptr[node] : rows.indptr[node + 1]]:
            share = shares[next_entry[gone]]
            next_entry[gone] += 1
            excess[node] += share * excess[gone]
            weight = share * pivots[gone]
            for later in range(np.uint32(next_entry[gone]), np.uint32(indptr[gone + 1])):
                ties[np.uint32(indices[later])] += weight * shares[later]
        pivots[node] = excess[node]
        for entry in range(indptr[node], indptr[node + 1]):
            pivots[node] += ties[indices[entry]]
        for entry in range(indptr[node], indptr[node + 1]):
            shares[entry] = ties[indices[entry]] / pivots[node] if pivots[node] else 0.0
            ties[indices[entry]] = 0.0


@kernel
def _substitute(shares: Csr, pivots: Array, excess: Array, x: Array) -> None:
    """Pass the loads on, then find each xᵢ = loadᵢ/pivotᵢ + Σ shareᵢⱼxⱼ from the last node back.

    It is summed as a step from the closest neighbour, so that rounding stretches no stiff edge.
    """
    indptr, indices, weights = shares
    for node in range(len(x)):
        for entry in range(indptr[node], indptr[node + 1]):
            other, share = indices[entry], weights[entry]
            for column in range(x.shape[1]):
                x[other, column] += share * x[node, column]
    for node in range(len(x) - 1, -1, -1):
        closest, largest = -1, 0.0
        for entry in range(indptr[node], indptr[node + 1]):
            if weights[entry] > largest:
                closest, largest = indices[entry], weights[entry]
        for column in range(x.shape[1]):
            base = x[closest, column] if largest else 0.0
            step = (x[node, column] - excess[node] * base) / pivots[node] if pivots[node] else 0.0
            for entry in range(indptr[node], indptr[node + 1]):
                step += weights[entry] * (x[indices[entry], column] - base)
            x[node, column] = base + step

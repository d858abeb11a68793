"""The exact minimum cut, by Nagamochi and Ibaraki's contractions."""

import numpy as np

from ...graph.csr import Csr
from ...multilevel.coarsen import contract, renumber
from ...runtime.arrays import Array
from ...runtime.heap import Heap, is_empty, new_heap, pop, set_key
from ...runtime.jit import helper, kernel


def minimum_cut(W: Csr) -> Array:
    """Labels 0 and 1 for a connected graph.

    The best cut so far is always some cluster against the rest. Each round contracts the edges
    that no lighter cut needs, and there is always at least one.
    """
    clusters = np.arange(W.n, dtype=np.int32)
    lightest, side = np.inf, clusters == 0
    while W.n > 1:
        degree = W.row_sums()
        if degree.min() < lightest:
            lightest, side = degree.min(), clusters == degree.argmin()
        leaders = np.arange(W.n, dtype=np.int32)
        _join_inseparable(W, degree, lightest, new_heap(W.n), leaders)
        step = renumber(leaders)
        clusters, W = step[clusters], contract(W, step)
    return side.astype(np.int32)


@helper
def _leader(leaders: Array, node: int) -> int:
    while leaders[node] != node:
        leaders[node] = leaders[leaders[node]]
        node = leaders[node]
    return node


@kernel
def _join_inseparable(W: Csr, degree: Array, lightest: float, heap: Heap, leaders: Array) -> None:
    """Visit the node most tied to those visited. That tie bounds any cut of its last edge."""
    n = len(leaders)
    tie, visited, paired = np.zeros(n), np.zeros(n, np.int32), np.zeros(n, np.int32)
    set_key(heap, 0, 0.0)
    previous = node = 0
    while not is_empty(heap):
        previous, (node, _) = node, pop(heap)
        visited[node] = 1
        for entry in range(W.indptr[node], W.indptr[node + 1]):
            other, weight = W.indices[entry], W.weights[entry]
            if not visited[other]:
                tie[other] += weight
                set_key(heap, other, min(tie[other], lightest))
                # Padberg and Rinaldi: a node may always follow an edge that is half its degree.
                follows = 2 * weight >= min(degree[node], degree[other])
                if follows and not (paired[node] or paired[other]):
                    paired[node] = paired[other] = 1
                elif tie[other] < lightest:
                    continue
                leaders[_leader(leaders, other)] = _leader(leaders, node)
    leaders[_leader(leaders, node)] = _leader(leaders, previous)
    for node in range(n):
        leaders[node] = _leader(leaders, node)

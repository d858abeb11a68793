"""Connected components, and how far apart nodes lie."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ..runtime.arrays import Array
from ..runtime.jit import kernel
from .csr import Csr

# So many rows of a block stay in the first-level cache.
TILE_NODES = 512


@dataclass(frozen=True)
class Components:
    labels: Array  # numbered in the order of their first nodes
    sizes: Array
    hops: Array  # each node's distance from the first node of its component

    def __len__(self) -> int:
        return len(self.sizes)


def find_components(W: Csr, groups: Array | None = None) -> Components:
    """Traverse the graph; with `groups`, only along the edges inside each group."""
    labels = np.full(W.n, -1, np.int32)
    hops = np.zeros(W.n, np.int32)
    groups = np.zeros(W.n, np.int32) if groups is None else groups
    _breadth_first(W, groups, labels, hops, np.empty(W.n, np.int32))
    return Components(labels, np.bincount(labels), hops)


def streaming_order(W: Csr) -> Array:
    """An order in which products run fast.

    Neighbours lie close, which saves cache misses, and rows of one length come in runs, whose
    ends the processor can predict.
    """
    labels, queue = np.full(W.n, -1, np.int32), np.empty(W.n, np.int32)
    _breadth_first(W, np.zeros(W.n, np.int32), labels, np.zeros(W.n, np.int32), queue)
    tiles = np.arange(W.n) // TILE_NODES
    return queue[np.argsort(tiles * W.n + W.counts()[queue], kind="stable")]


def members(labels: Array, count: int = 0) -> list[Array]:
    """The nodes with each label, in order."""
    ends = np.cumsum(np.bincount(labels, minlength=count))
    return np.split(np.argsort(labels, kind="stable"), ends[:-1])


def split_components(W: Csr, components: Components) -> Iterator[tuple[Array, Csr]]:
    """The nodes and the graph of each component."""
    if len(components) == 1:
        yield np.arange(W.n), W
        return
    # In this order each component is one block, so cutting it out costs only its size.
    groups = members(components.labels)
    ordered = W.subgraph(np.concatenate(groups))
    for nodes, stop in zip(groups, components.sizes.cumsum(), strict=True):
        yield nodes, ordered.block(stop - len(nodes), stop)


@kernel
def _breadth_first(W: Csr, groups: Array, labels: Array, hops: Array, queue: Array) -> None:
    component = head = tail = 0
    for root in range(len(labels)):
        if labels[root] >= 0:
            continue
        labels[root] = component
        queue[tail] = root
        tail += 1
        while head < tail < len(labels):  # once every node is queued, no edge can add one
            node = queue[head]
            head += 1
            for entry in range(W.indptr[node], W.indptr[node + 1]):
                neighbour = W.indices[entry]
                if labels[neighbour] < 0 and groups[neighbour] == groups[node]:
                    labels[neighbour] = component
                    hops[neighbour] = hops[node] + 1
                    queue[tail] = neighbour
                    tail += 1
        component += 1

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
    labels, hops, _ = _traverse(W, np.zeros(W.n, np.int32) if groups is None else groups)
    return Components(labels, np.bincount(labels), hops)


def streaming_order(W: Csr) -> Array:
    """An order in which products run fast.

    Neighbours lie close, which saves cache misses, and rows of one length come in runs, whose
    ends the processor can predict.
    """
    queue = _traverse(W, np.zeros(W.n, np.int32))[2]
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


def _traverse(W: Csr, groups: Array) -> Array:
    """Three rows: each node's component and hops, and the nodes in the order of their visits."""
    labels, hops, queue = found = np.empty((3, W.n + 1), np.int32)
    _breadth_first(W, groups.astype(np.int32), labels[:-1], hops, queue)
    return found[:, :-1]


@kernel
def _breadth_first(W: Csr, groups: Array, labels: Array, hops: Array, queue: Array) -> None:
    """`groups` is used up: a node that was reached gets -1. `queue` has a spare place."""
    n, component, head, tail = len(labels), 0, 0, 0
    for root in range(n):
        group = groups[root]
        if group < 0:
            continue
        groups[root], queue[tail] = -1, root
        tail += 1
        rim, distance = tail, 0
        while head < tail:
            if head == rim:
                rim, distance = tail, distance + 1
            node = np.uint32(queue[head])
            labels[node], hops[node] = component, distance
            head += 1
            # Once every node is queued, no edge can add one.
            for entry in range(
                np.uint32(W.indptr[node]), np.uint32(W.indptr[node + 1] * (tail < n))
            ):
                queue[np.uint32(tail)] = other = np.uint32(W.indices[entry])
                is_new = int(groups[other] == group)
                groups[other] |= -is_new
                tail += is_new
        component += 1

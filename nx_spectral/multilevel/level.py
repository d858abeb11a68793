"""A graph whose nodes may each stand for a cluster of the original's."""

from typing import NamedTuple

import numpy as np

from ..graph.csr import Csr
from ..runtime.arrays import Array
from ..runtime.jit import kernel
from .coarsen import contract

# Under this many entries, a search takes less time than handing it to a thread.
THREADED_ENTRIES = 5000


class Level(NamedTuple):
    W: Csr
    mass: Array  # what the objective weighs a node by: its volume or its size
    size: Array  # how many original nodes it stands for
    leak: Array  # the weight of its edges to nodes that are not in this graph
    outer: Array  # the weight of all its edges to other nodes, `leak` included

    @classmethod
    def of(cls, W: Csr, mass: Array) -> Level:
        return cls(W, mass, np.ones(W.n), np.zeros(W.n), W.row_sums())

    @property
    def n(self) -> int:
        return len(self.mass)

    @property
    def is_large(self) -> bool:
        return len(self.W.indices) >= THREADED_ENTRIES

    def totals(self) -> Array:
        """Three rows: each node's cut, mass and size, were it a group."""
        return np.array([self.outer, self.mass, self.size])

    def contract(self, clusters: Array) -> Level:
        W = contract(self.W, clusters)
        mass, size, leak = sums = np.zeros((3, W.n))
        _add_up(self, clusters, sums)
        return Level(W, mass, size, leak, W.row_sums() + leak)

    def part(self, nodes: Array) -> Level:
        """The graph among `nodes`, which remember their edges to the rest."""
        W, outer = self.W.subgraph(nodes), self.outer[nodes]
        return Level(
            W, self.mass[nodes], self.size[nodes], np.maximum(outer - W.row_sums(), 0), outer
        )


@kernel
def _add_up(level: Level, clusters: Array, sums: Array) -> None:
    for node, cluster in enumerate(clusters):
        sums[0, cluster] += level.mass[node]
        sums[1, cluster] += level.size[node]
        sums[2, cluster] += level.leak[node]

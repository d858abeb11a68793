"""What a graph of points remembers of them, beyond its edges."""

import zlib
from typing import NamedTuple

import networkx as nx
import numpy as np
from scipy import sparse

from ..runtime.arrays import Array
from .csr import Csr

# The graph attribute that says how sharp the weights are, if they are the default ones.
SHARPNESS = "sharpness"


class Coordinates(NamedTuple):
    """On the principal axes, the widest first."""

    points: Array
    blur: Array  # the covariance of their errors from rounding, as to yes or no

    def on_first(self, count: int) -> "Coordinates":
        return Coordinates(self.points[:, :count], self.blur[:count, :count])


class Cloud(NamedTuple):
    """The distinct points. In its graphs, a point's loop is the weight among its copies."""

    which: Array  # each node's point
    sharp: sparse.csr_array  # the graph that the caller's options describe
    broad: sparse.csr_array | None = None  # its rival, with more neighbours and flatter weights
    coordinates: Coordinates | None = None
    bridges: Array | None = None  # the pairs that span the components, the nearest first


class CloudGraph(nx.Graph):
    """A NetworkX graph that keeps its `Cloud` out of its attributes, where files cannot hold it."""

    _remembered: tuple[int, Cloud] | None = None

    def remember(self, cloud: Cloud, edges: Csr) -> None:
        self._remembered = _checksum(edges), cloud

    def recall(self, edges: Csr) -> Cloud | None:
        """The cloud, unless the graph was edited since."""
        if self._remembered and self._remembered[0] == _checksum(edges):
            return self._remembered[1]
        return None

    def copy(self, as_view: bool = False) -> "CloudGraph":
        twin = super().copy(as_view)
        twin._remembered = self._remembered
        return twin


def cloud_of(G: nx.Graph, edges: Csr) -> Cloud | None:
    """That of `G`, whose `edges` these are; or what they alone tell of it."""
    if isinstance(G, CloudGraph) and (cloud := G.recall(edges)):
        return cloud
    if not isinstance(sharpness := G.graph.get(SHARPNESS), float) or sharpness <= 1:
        return None
    flatter = edges._replace(weights=edges.weights ** (1 / sharpness))
    return Cloud(np.arange(edges.n), edges.to_scipy(), flatter.to_scipy())


def _checksum(edges: Csr) -> int:
    return zlib.crc32(edges.weights.data, zlib.crc32(edges.indices.data))

"""What a graph of points remembers of them, beyond its edges."""

import zlib
from functools import reduce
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

    def on_first(self, count: int) -> Coordinates:
        return Coordinates(self.points[:, :count], self.blur[:count, :count])


class Cloud(NamedTuple):
    """The distinct points. In its graphs, a point's loop is the weight among its copies."""

    which: Array  # each node's point
    sharp: sparse.csr_array  # the graph that the caller's options describe
    broad: sparse.csr_array | None = None  # its rival, with more neighbours and flatter weights
    coordinates: Coordinates | None = None
    bridges: Array | None = None  # the pairs that span the components, the nearest first


class Carrier(str):
    """The name of a graph attribute, with a cloud attached.

    NetworkX takes graph attributes along whenever it copies or relabels a graph, but also writes
    them to files, which hold no arrays. On a name, the cloud follows the first and not the second.
    """

    cloud: Cloud
    checksum: int

    @classmethod
    def of(cls, name: str, cloud: Cloud, edges: Csr) -> Carrier:
        carrier = cls(name)
        carrier.cloud, carrier.checksum = cloud, _checksum(edges)
        return carrier


def recall_cloud(G: nx.Graph, edges: Csr) -> Cloud | None:
    """The one that `G` carries if its `edges` are unchanged, or else what they alone tell."""
    for name in G.graph:
        if isinstance(name, Carrier) and name.checksum == _checksum(edges):
            return name.cloud
    if not isinstance(sharpness := G.graph.get(SHARPNESS), float) or sharpness <= 1:
        return None
    flatter = edges._replace(weights=edges.weights ** (1 / sharpness))
    return Cloud(np.arange(edges.n), edges.to_scipy(), flatter.to_scipy())


def _checksum(edges: Csr) -> int:
    return reduce(lambda total, part: zlib.crc32(part.data, total), edges, 0)

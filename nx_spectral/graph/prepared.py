"""The checked form of a graph, which every public function starts from."""

from bisect import bisect
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import networkx as nx
import numpy as np
from scipy import sparse

from ..errors import EmptyGraphError, InputError, InputTypeError
from ..runtime.arrays import Array
from ..runtime.progress import announce
from .cloud import Cloud, recall_cloud
from .csr import Csr
from .from_matrix import ROUNDING, asymmetry, read_matrix
from .from_networkx import is_directed, read_networkx, stable_order
from .order import sorted_order
from .weights import Weight, check_total, check_weights

# The graph attribute by which a graph says whether it is spread out in space.
GEOMETRIC = "geometric"


@dataclass(frozen=True, eq=False, repr=False)
class PreparedGraph:
    """An immutable snapshot of a graph's nodes and weights. Make one with `prepare`."""

    nodes: Sequence[Hashable]
    edges: Csr
    loops: Array
    weight: Weight = "weight"
    stable_order: Array | None = None
    said_geometric: bool | None = None  # None: its distances decide
    cloud: Cloud | None = None  # if it was built from points
    sizes: Array | None = None  # if its nodes stand for several each

    @cached_property
    def degree(self) -> Array:
        return self.edges.row_sums() + self.loops

    @cached_property
    def canonical_order(self) -> Array | None:
        """The order in which the core sees the nodes, if it is not their own."""
        return sorted_order(self.nodes, self.stable_order)

    def in_canonical_order(self, values: Array) -> Array:
        """`values` are in the order of the nodes."""
        return values if self.canonical_order is None else values[self.canonical_order]

    def in_node_order(self, values: Array) -> Array:
        """The reverse of `in_canonical_order`."""
        return values if self.canonical_order is None else values[self._canonical_places]

    @cached_property
    def _canonical_places(self) -> Array:
        return np.argsort(self.in_canonical_order(np.arange(len(self))))

    def canonical(self) -> PreparedGraph:
        """The same edges among the numbers from 0, which follow the canonical order."""
        W = self.edges
        if (order := self.canonical_order) is not None:
            W = Csr.from_scipy(W.subgraph(order).to_scipy().T)
        return PreparedGraph(range(len(self)), W, self.in_canonical_order(self.loops))

    @property
    def edge_count(self) -> int:
        return len(self.edges.indices) // 2 + int(np.count_nonzero(self.loops))

    def __len__(self) -> int:
        return len(self.nodes)

    def __repr__(self) -> str:
        return f"<PreparedGraph of {len(self)} nodes and {self.edge_count} edges>"


type GraphLike = nx.Graph | sparse.sparray | sparse.spmatrix | Array | PreparedGraph


def prepare(G: GraphLike, *, weight: Weight = "weight") -> PreparedGraph:
    """Convert and check a graph once, for use in many calls.

    The snapshot does not follow later changes to `G`, and calls on it write nothing to `G`.

    Parameters
    ----------
    G : NetworkX graph, SciPy sparse matrix or square NumPy array
    weight : key, function of ``(u, v, data)``, or None
        Where an edge's weight comes from. None counts each edge as 1.

    Examples
    --------
    >>> snapshot = nxs.prepare(nx.karate_club_graph())
    >>> snapshot
    <PreparedGraph of 34 nodes and 78 edges>
    """
    return detach(convert(G, weight), G)


def detach(graph: PreparedGraph, G: GraphLike) -> PreparedGraph:
    """`graph`, on memory of its own if it was converted from a sparse matrix."""
    if not sparse.issparse(G):
        return graph
    return replace(graph, edges=Csr(*(part.copy() for part in graph.edges)))


def convert(G: GraphLike, weight: Weight) -> PreparedGraph:
    """Like `prepare`, but the result may share a matrix's memory."""
    if isinstance(G, PreparedGraph):
        if weight not in ("weight", G.weight):
            raise InputError(
                f"a prepared graph's weights are fixed; pass weight={weight!r} to prepare"
            )
        return G
    if not (isinstance(G, nx.Graph | np.ndarray) or sparse.issparse(G)):
        raise InputTypeError(
            "G must be a NetworkX graph, a SciPy sparse matrix or a square NumPy array, "
            f"not {type(G).__name__}"
        )
    announce("Converting")
    if isinstance(G, nx.Graph):
        nodes, arcs = read_networkx(G, weight)
        edges, loops = undirected(arcs, nodes, is_directed(G))
        said = G.graph[GEOMETRIC] if isinstance(G.graph.get(GEOMETRIC), bool) else None
        order = stable_order(G, nodes)
        cloud = recall_cloud(G, edges) if said and not loops.any() else None
        graph = PreparedGraph(tuple(nodes), edges, loops, weight, order, said, cloud)
    else:
        arcs = read_matrix(G, weight)
        ids = range(arcs.shape[0])
        graph = PreparedGraph(ids, *undirected(arcs, ids, None), weight)
    with np.errstate(over="ignore"):
        check_total(graph.degree)
    return graph


def undirected(
    arcs: sparse.csr_array, nodes: Sequence[Any], directed: bool | None
) -> tuple[Csr, Array]:
    """The edges and the loops of `arcs`, which is left as it is. If None, `directed` is found."""
    if not nodes:
        raise EmptyGraphError("the graph has no nodes")

    def edge_at(entry: int) -> tuple[Any, Any]:
        return nodes[bisect(arcs.indptr, entry) - 1], nodes[arcs.indices[entry]]

    check_weights(arcs.data, edge_at)
    W = arcs
    if not (W.has_canonical_format and W.data.all()):
        # Transposing sorts the rows in linear time, and W + Wᵀ does not mind it.
        W = W.T.tocsr()
        W.sum_duplicates()
        W.eliminate_zeros()
    mismatch = asymmetry(Csr.from_scipy(W)) if directed is None else float(directed)
    if mismatch:
        W = W + W.T if mismatch > ROUNDING else (W + W.T) / 2
    loops = W.diagonal()
    if loops.any():
        W = W - sparse.diags_array(loops)
    return Csr.from_scipy(W), loops

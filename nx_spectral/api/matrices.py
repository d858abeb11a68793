"""A graph's matrices. Rows and columns are in ``list(G)`` order."""

from collections.abc import Hashable, Sequence

import networkx as nx
import numpy as np
from scipy import sparse

from ..graph.csr import Csr
from ..graph.prepared import GraphLike, convert
from ..graph.weights import Weight
from ..options import check_choice
from ..runtime.arrays import Array
from .store import store


def adjacency(G: GraphLike, *, weight: Weight = "weight") -> sparse.csr_array:
    """The symmetric weight matrix W.

    Examples
    --------
    >>> nxs.adjacency(nx.DiGraph([(0, 1), (1, 0), (1, 2)])).toarray()
    array([[0., 2., 0.],
           [2., 0., 1.],
           [0., 1., 0.]])
    """
    graph = convert(G, weight)
    return sparse.diags_array(graph.loops, format="csr") + graph.edges.to_scipy()


def weighted_degree(
    G: GraphLike, *, weight: Weight = "weight", store_as: str | None = None
) -> dict[Hashable, float]:
    """Each node's row sum of W, in which a self-loop counts once.

    With ``store_as="spectral"`` it is also written to the nodes as ``spectral_degree``.

    Examples
    --------
    >>> nxs.weighted_degree(nx.Graph([("a", "b"), ("b", "b")]))
    {'a': 1.0, 'b': 2.0}
    """
    graph = convert(G, weight)
    degree = graph.degree.tolist()
    store(G, graph.nodes, store_as, {"degree": degree})
    return dict(zip(graph.nodes, degree, strict=True))


def laplacian(G: GraphLike, *, weight: Weight = "weight") -> sparse.csr_array:
    """The Laplacian L = D - W.

    Examples
    --------
    >>> nxs.laplacian(nx.path_graph(2)).toarray()
    array([[ 1., -1.],
           [-1.,  1.]])
    """
    return laplacian_of(convert(G, weight).edges)


def normalized_laplacian(
    G: GraphLike, *, kind: str = "symmetric", weight: Weight = "weight"
) -> sparse.csr_array:
    """I - D^-1/2 W D^-1/2, or with ``kind="random_walk"`` I - D^-1 W.

    An isolated node's row is zero, so that zero eigenvalues count the components.

    Examples
    --------
    >>> nxs.normalized_laplacian(nx.path_graph(3), kind="random_walk").toarray()[1]
    array([-0.5,  1. , -0.5])
    """
    check_choice("kind", kind, ("symmetric", "random_walk"))
    graph = convert(G, weight)
    L = laplacian_of(graph.edges)
    if kind == "symmetric":
        return scale_both_sides(L, graph.degree)
    L.data /= np.repeat(graph.degree, np.diff(L.indptr))
    return L


def as_networkx(G: GraphLike, names: Sequence[Hashable] | None = None) -> nx.Graph:
    """`G` itself, or the graph of a snapshot or of a matrix whose nodes may have `names`."""
    if isinstance(G, nx.Graph):
        return G
    graph = convert(G, "weight")
    names = names or graph.nodes
    upper = sparse.triu(adjacency(graph), format="coo")
    sources, targets = (map(names.__getitem__, ends.tolist()) for ends in upper.coords)
    built = nx.empty_graph(names)
    built.add_weighted_edges_from(zip(sources, targets, upper.data.tolist(), strict=True))
    return built


def laplacian_of(W: Csr) -> sparse.csr_array:
    return sparse.diags_array(W.row_sums(), format="csr") - W.to_scipy()


def scale_both_sides(L: sparse.csr_array, degree: Array) -> sparse.csr_array:
    """Turn L into D^-1/2 L D^-1/2, in place."""
    root = np.sqrt(degree)
    L.data /= np.repeat(root, np.diff(L.indptr)) * root[L.indices]
    return L

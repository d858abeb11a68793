"""`laplacian_matrix` and `normalized_laplacian_matrix`."""

from typing import Any

import networkx as nx
import numpy as np
from scipy import sparse

from ..api.matrices import scale_both_sides
from .arcs import signed_arcs


def laplacian_matrix(G: nx.Graph, nodelist: Any = None, weight: Any = "weight") -> sparse.csr_array:
    return _laplacian_and_degree(G, nodelist, weight)[0]


def normalized_laplacian_matrix(
    G: nx.Graph, nodelist: Any = None, weight: Any = "weight"
) -> sparse.csr_array:
    L, degree = _laplacian_and_degree(G, nodelist, weight)
    L = scale_both_sides(L.astype(float), np.where(degree == 0, np.inf, degree))
    L.eliminate_zeros()
    return L


def _laplacian_and_degree(G: nx.Graph, nodelist: Any, weight: Any) -> tuple[sparse.csr_array, Any]:
    if len(G) == 0:
        raise nx.NetworkXError("Graph has no nodes or edges")
    A = signed_arcs(G, weight)
    if nodelist is not None:
        places = _places(G, list(nodelist))
        A = A[places][:, places]
    A = A.tocsc().tocsr()  # sorts the rows in linear time
    A.sum_duplicates()
    A = A if A.nnz else A.astype(float)
    degree = A.sum(axis=1)
    return sparse.diags_array(degree, format="csr", dtype=degree.dtype) - A, degree


def _places(G: nx.Graph, nodelist: list[Any]) -> list[int]:
    if not nodelist:
        raise nx.NetworkXError("nodelist has no nodes")
    for node in nodelist:
        if node not in G:
            raise nx.NetworkXError(f"Node {node} in nodelist is not in G")
    if len(set(nodelist)) < len(nodelist):
        raise nx.NetworkXError("nodelist contains duplicates.")
    return list(map(dict(zip(G, range(len(G)), strict=True)).__getitem__, nodelist))

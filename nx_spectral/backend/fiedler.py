"""The Fiedler family, on absolute weights and without loops."""

from itertools import compress
from typing import Any

import networkx as nx
import numpy as np

from ..eigen.pairs import eigenpairs, node_mass
from ..eigen.problem import Accuracy
from ..graph.components import find_components, split_components
from ..graph.csr import Csr
from ..graph.from_networkx import is_directed
from ..graph.prepared import PreparedGraph, undirected
from ..runtime.arrays import Array
from ..runtime.threads import own_threads
from .arcs import signed_arcs

METHODS = "tracemin", "tracemin_pcg", "tracemin_lu", "lanczos", "lobpcg"


def algebraic_connectivity(
    G: nx.Graph, weight: Any = "weight", normalized: bool = False, tol: float = 1e-8,
    method: str = "tracemin_pcg", seed: Any = None,
) -> float:  # fmt: skip
    W = _connected_edges(G, weight)
    return 0.0 if W is None else _second_pair(W, normalized, tol, method)[0]


def fiedler_vector(
    G: nx.Graph, weight: Any = "weight", normalized: bool = False, tol: float = 1e-8,
    method: str = "tracemin_pcg", seed: Any = None,
) -> Array:  # fmt: skip
    if (W := _connected_edges(G, weight)) is None:
        raise nx.NetworkXError("graph is not connected.")
    return np.array([1.0, -1.0]) if W.n == 2 else _second_pair(W, normalized, tol, method)[1]


def spectral_bisection(G: nx.Graph, *args: Any, **kwargs: Any) -> tuple[set[Any], set[Any]]:
    if G.is_directed():
        raise nx.NetworkXNotImplemented("not implemented for directed type")
    negative = fiedler_vector(G, *args, **kwargs) < 0
    return set(compress(G, negative.tolist())), set(compress(G, (~negative).tolist()))


@own_threads()
def spectral_ordering(
    G: nx.Graph, weight: Any = "weight", normalized: bool = False, tol: float = 1e-8,
    method: str = "tracemin_pcg", seed: Any = None,
) -> list[Any]:  # fmt: skip
    if len(G) == 0:
        raise nx.NetworkXError("graph is empty.")
    _check_method(method)
    W, order = _edges(G, weight), []
    for places, part in split_components(W, find_components(W)):
        if part.n > 2:
            places = places[
                np.argsort(_second_pair(part, normalized, tol, method)[1], kind="stable")
            ]
        order += places.tolist()
    return list(map(list(G).__getitem__, order))


def _edges(G: nx.Graph, weight: Any) -> Csr:
    arcs = signed_arcs(G, weight)
    arcs.data = np.abs(arcs.data, dtype=float)
    return undirected(arcs, range(len(G)), is_directed(G))[0]


def _connected_edges(G: nx.Graph, weight: Any) -> Csr | None:
    if len(G) < 2:
        raise nx.NetworkXError("graph has less than two nodes.")
    W = _edges(G, weight)
    return W if len(find_components(W)) == 1 else None


def _check_method(method: str) -> None:
    if method not in METHODS:
        raise nx.NetworkXError(f"unknown method {method!r}.")


def _second_pair(W: Csr, normalized: bool, tol: float, method: str) -> tuple[float, Array]:
    """λ₂, and its unit vector of L or of the symmetric normalized Laplacian."""
    _check_method(method)
    graph = PreparedGraph(range(W.n), W, np.zeros(W.n))
    # NetworkX measures a residual against the matrix's norm, and we against the far smaller λ₂.
    accuracy = Accuracy(relative=min(100 * tol, 1e-3))
    values, vectors, _ = eigenpairs(graph, 2, normalized, accuracy, 0)
    return float(values[1]), vectors[:, 1] * np.sqrt(node_mass(graph, normalized))

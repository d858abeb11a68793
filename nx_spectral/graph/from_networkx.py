"""Read a NetworkX graph's dictionaries into a sparse matrix, with no loop in Python."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from itertools import chain, compress, islice
from operator import methodcaller
from typing import Any

import networkx as nx
import numpy as np
from scipy import sparse

from ..compute import Array
from ..errors import InputTypeError
from .weights import EdgeAt, Weight, as_floats, check_weight_key

# Integer nodes are looked up in an array if it is at most this many times as long as their list.
SPARSEST_IDS = 16


def read_networkx(G: nx.Graph, weight: Weight) -> tuple[list[Any], sparse.csr_array]:
    """The nodes, and a matrix with one unchecked entry for each arc, parallel ones included."""
    nodes = list(G)
    shape = len(nodes), len(nodes)
    if callable(weight):
        return nodes, _call_on_edges(G, weight, nodes)
    if not isinstance(weight, Hashable):
        raise InputTypeError(f"weight must be a key, a function or None, not {weight!r}")
    rows = _rows(G, nodes)
    indptr = _row_bounds(rows)
    indices = _locator(nodes)(chain.from_iterable(rows), int(indptr[-1]))
    if G.is_multigraph():
        copies = np.fromiter(map(len, _values(rows)), np.int64, len(indices))
        indices = np.repeat(indices, copies)
        indptr = np.concatenate([[0], np.cumsum(copies)])[indptr]
        rows = list(_values(rows))

    def edge_at(entry: int) -> tuple[Any, Any]:
        return nodes[np.searchsorted(indptr, entry, "right") - 1], nodes[indices[entry]]

    weights = _look_up(rows, weight, len(indices), edge_at)
    return nodes, sparse.csr_array((weights, indices, indptr.astype(np.int32)), shape=shape)


def edge_batches(G: nx.Graph, size: int) -> Iterator[tuple[Array, Array, list[Any]]]:
    """Each edge once: the places of its ends in ``list(G)``, and its entry in the adjacency."""
    nodes = list(G)
    rows = list(map(G._adj.__getitem__, nodes))
    indptr, locate = _row_bounds(rows), _locator(nodes)
    neighbours, entries = chain.from_iterable(rows), _values(rows)
    for start in range(0, indptr[-1], size):
        places = np.arange(start, min(start + size, indptr[-1]))
        sources = np.searchsorted(indptr, places, "right") - 1
        targets = locate(neighbours, len(places))
        kept = (targets >= sources) | G.is_directed()
        yield sources[kept], targets[kept], list(compress(islice(entries, size), kept.tolist()))


def _row_bounds(rows: Sequence[Mapping[Any, Any]]) -> Array:
    return np.cumulative_sum(np.fromiter(map(len, rows), np.int64, len(rows)), include_initial=True)


def _rows(G: nx.Graph, nodes: list[Any]) -> list[Mapping[Any, Any]]:
    """Each node's neighbours. A view's rows are filtered once, here."""
    adjacency = G._adj
    if type(adjacency) is dict and list(adjacency) == nodes:
        return list(adjacency.values())
    return [dict(adjacency[node].items()) for node in nodes]


def _values(rows: Sequence[Mapping[Any, Any]]) -> Iterator[Any]:
    plain = set(map(type, rows)) <= {dict}
    return chain.from_iterable(map(dict.values if plain else methodcaller("values"), rows))  # type: ignore[arg-type]


def _locator(nodes: list[Any]) -> Callable[[Iterable[Any], int], Array]:
    """A function that reads so many nodes from an iterator, and gives their places in `nodes`."""
    n = len(nodes)
    if _are_integers(nodes) and min(nodes) >= 0 and max(nodes) < min(SPARSEST_IDS * n, 2**31):
        ids = np.fromiter(nodes, np.int32, n)
        place = np.empty(ids.max() + 1, np.int32)
        place[ids] = np.arange(n)
        return lambda some, count: place.take(np.fromiter(some, np.int32, count))
    index = dict(zip(nodes, range(n), strict=True)).__getitem__
    return lambda some, count: np.fromiter(map(index, some), np.int32, count)


def _are_integers(nodes: list[Any]) -> bool:
    return set(map(type, nodes)) == {int}


def _look_up(rows: Sequence[Mapping[Any, Any]], key: Weight, count: int, edge_at: EdgeAt) -> Array:
    if key is None or not count or (key == "weight" and not any(_values(rows))):
        return np.ones(count)
    if any(key in data for data in _values(rows)):
        return as_floats([data.get(key, 1.0) for data in _values(rows)], edge_at)
    check_weight_key(key, set(chain.from_iterable(_values(rows))))
    return np.ones(count)


def _call_on_edges(G: nx.Graph, weight: Any, nodes: list[Any]) -> sparse.csr_array:
    """Call `weight(u, v, data)` once an edge, so that an undirected graph stays symmetric."""
    edges = list(G.edges(data=True))
    weights = as_floats([weight(*edge) for edge in edges], lambda place: edges[place][:2])
    ends = _locator(nodes)(chain.from_iterable(edge[:2] for edge in edges), 2 * len(edges))
    u, v = ends[::2], ends[1::2]
    if not G.is_directed():
        back = u != v
        u, v, weights = np.r_[u, v[back]], np.r_[v, u[back]], np.r_[weights, weights[back]]
    order = np.argsort(u, kind="stable")
    indptr = np.searchsorted(u[order], np.arange(len(nodes) + 1)).astype(np.int32)
    return sparse.csr_array((weights[order], v[order], indptr), shape=(len(nodes), len(nodes)))


def stable_order(G: nx.Graph, nodes: list[Any]) -> Array | None:
    """Positions of a view's nodes in the order of the graph beneath, if that is another order.

    A subgraph view iterates over a set, so its own order changes with the hash seed.
    """
    root = G
    while hasattr(root, "_graph"):
        root = root._graph
    if root is G or _are_integers(nodes):
        return None
    inherited = filter(set(nodes).__contains__, root)
    order = _locator(nodes)(inherited, len(nodes))
    return None if (order[1:] > order[:-1]).all() else order

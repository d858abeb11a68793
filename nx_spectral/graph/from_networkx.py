"""Read a NetworkX graph's dictionaries into a sparse matrix, with no loop in Python."""

from bisect import bisect
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from itertools import chain, compress, islice
from operator import methodcaller
from typing import Any

import networkx as nx
import numpy as np
from scipy import sparse

from ..errors import InputTypeError
from ..runtime.arrays import Array
from .weights import Weight, as_floats, check_weight_key

# Integer nodes are looked up in an array if it is at most this many times as long as their list.
SPARSEST_IDS = 16


class Arcs:
    """A graph's adjacency as compressed rows, with an entry for each parallel edge."""

    def __init__(self, G: nx.Graph) -> None:
        self.nodes = list(G)
        self._rows = _rows(G, self.nodes)
        self.indptr = _row_bounds(self._rows)
        self.indices = _locator(self.nodes)(chain.from_iterable(self._rows), int(self.indptr[-1]))
        if G.is_multigraph():
            self._rows = list(_values(self._rows))
            bounds = _row_bounds(self._rows)
            self.indices, self.indptr = self.indices.repeat(np.diff(bounds)), bounds[self.indptr]

    def values(self, key: Hashable) -> list[Any] | None:
        """Each arc's attribute `key`, or 1 where it has none. None if no arc has it."""
        if key is None or not any(key in data for data in filter(None, _values(self._rows))):
            return None
        return [data.get(key, 1) for data in _values(self._rows)]

    def first_attributes(self) -> Collection[Hashable]:
        return next(_values(self._rows), {})

    def keys(self) -> set[Hashable]:
        return set(chain.from_iterable(filter(None, _values(self._rows))))

    def edge_at(self, entry: int) -> tuple[Any, Any]:
        return self.nodes[bisect(self.indptr, entry) - 1], self.nodes[self.indices[entry]]

    def matrix(self, weights: Array) -> sparse.csr_array:
        n = len(self.nodes)
        return sparse.csr_array((weights, self.indices, self.indptr.astype(np.int32)), shape=(n, n))


def read_networkx(G: nx.Graph, weight: Weight) -> tuple[list[Any], sparse.csr_array]:
    """The nodes, and a matrix with one unchecked entry for each arc, parallel ones included."""
    if callable(weight):
        return list(G), _call_on_edges(G, weight, list(G))
    if not isinstance(weight, Hashable):
        raise InputTypeError(f"weight must be a key, a function or None, not {weight!r}")
    arcs = Arcs(G)
    if weight is not None and len(arcs.indices):
        first = arcs.first_attributes()
        # Usually the first edge shows the key, and otherwise one pass shows that none has it.
        present = first if weight in first else arcs.keys()
        check_weight_key(weight, present)
        if weight in present:
            return arcs.nodes, arcs.matrix(as_floats(arcs.values(weight) or [], arcs.edge_at))
    return arcs.nodes, arcs.matrix(np.ones(len(arcs.indices)))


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


def graphs_beneath(G: nx.Graph) -> list[nx.Graph]:
    """The graphs whose data a view shares, the nearest first."""
    return [G._graph, *graphs_beneath(G._graph)] if hasattr(G, "_graph") else []


def is_directed(G: nx.Graph) -> bool | None:
    """None for an undirected view, which can show an edge differently from its two ends."""
    return None if graphs_beneath(G) and not G.is_directed() else G.is_directed()


def stable_order(G: nx.Graph, nodes: list[Any]) -> Array | None:
    """Positions of a view's nodes in the order of the graph beneath, if that is another order.

    A subgraph view iterates over a set, so its own order changes with the hash seed.
    """
    if not (beneath := graphs_beneath(G)) or _are_integers(nodes):
        return None
    inherited = filter(set(nodes).__contains__, beneath[-1])
    order = _locator(nodes)(inherited, len(nodes))
    return None if (order[1:] > order[:-1]).all() else order

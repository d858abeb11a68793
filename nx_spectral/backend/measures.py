"""The cut measures. A loop counts twice in an undirected degree, and integers stay integers."""

from collections.abc import Iterable
from typing import Any

import networkx as nx
import numpy as np
from networkx.algorithms.community.quality import NotAPartition

from ..runtime.arrays import Array
from .arcs import signed_arcs


class _Measurer:
    def __init__(self, G: nx.Graph, weight: Any) -> None:
        self.G, self.place = G, dict(zip(G, range(len(G)), strict=True))
        arcs = signed_arcs(G, weight).tocoo()
        self.tails, self.heads, self.weights = arcs.row, arcs.col, arcs.data
        if not G.is_directed():  # where every other edge is two arcs
            self.weights = self.weights * (1 + (self.tails == self.heads))

    def copies(self, nodes: Iterable[Any]) -> Array:
        """How often each of the graph's nodes is among `nodes`. Strangers are ignored."""
        places = [place for place in map(self.place.get, nodes) if place is not None]
        return np.bincount(np.array(places, int), minlength=len(self.G))

    def sides(self, S: Iterable[Any], T: Iterable[Any] | None) -> tuple[Array, Array]:
        first = self.copies(S)
        return first, first == 0 if T is None else self.copies(T)

    def volume(self, copies: Array) -> Any:
        return (self.weights @ copies[self.tails]).item()

    def cut(self, first: Array, second: Array) -> Any:
        sides = ((first > 0) + 2 * (second > 0)).astype(np.int8)
        tail, head = sides[self.tails], sides[self.heads]
        crossing = ((tail | head) == 3) & (tail > 0) & (head > 0)
        if self.G.is_directed():  # an arc counts once for each side that its tail is on
            return (self.weights @ (crossing * (1 + (tail == 3)))).item()
        both_ways = (self.weights @ crossing).item()
        return both_ways // 2 if isinstance(both_ways, int) else both_ways / 2


def cut_size(G: nx.Graph, S: Any, T: Any = None, weight: Any = None) -> Any:
    measurer = _Measurer(G, weight)
    return measurer.cut(*measurer.sides(S, T))


def volume(G: nx.Graph, S: Any, weight: Any = None) -> Any:
    measurer = _Measurer(G, weight)
    return measurer.volume(measurer.copies(G if S is None else S))


def normalized_cut_size(G: nx.Graph, S: Any, T: Any = None, weight: Any = None) -> float:
    measurer = _Measurer(G, weight)
    sides = measurer.sides(S, T)
    return measurer.cut(*sides) * sum(1 / measurer.volume(side) for side in sides)


def conductance(G: nx.Graph, S: Any, T: Any = None, weight: Any = None) -> float:
    measurer = _Measurer(G, weight)
    sides = measurer.sides(S, T)
    return measurer.cut(*sides) / min(map(measurer.volume, sides))


def modularity(
    G: nx.Graph, communities: Any, weight: Any = "weight", resolution: float = 1
) -> float:
    measurer = _Measurer(G, weight)
    communities = communities if isinstance(communities, list) else list(communities)
    members = [node for community in communities for node in community]
    if len(members) != len(G) or not measurer.copies(members).all():
        raise NotAPartition(G, communities)
    labels = np.empty(len(G), int)
    groups = np.repeat(np.arange(len(communities)), list(map(len, communities)))
    labels[list(map(measurer.place.__getitem__, members))] = groups
    tails, heads, weights = labels[measurer.tails], labels[measurer.heads], measurer.weights
    leaving, arriving = (np.bincount(ends, weights, len(communities)) for ends in (tails, heads))
    total = float(weights.sum())
    if not total:  # 0 or an error, by NetworkX's version
        return nx.community.modularity.orig_func(G, communities, weight, resolution)
    return (
        float(weights @ (tails == heads)) / total
        - resolution * float(leaving @ arriving) / total**2
    )

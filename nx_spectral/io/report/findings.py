"""What the page says of a partition, as rows for its tables."""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from heapq import nlargest
from typing import Any, NamedTuple

import networkx as nx
import numpy as np

from ...api import frames
from ...api.quotient import quotient_graph
from ...api.report import fragment_note
from ...api.result import Partition
from ...cuts.cost import leaving_weight
from ...errors import InputError
from ...graph.prepared import PreparedGraph
from ...runtime.arrays import Array

# Readers skim longer lists, and `Partition` has the rest.
MOST_GROUPS, MOST_TRAITS, MOST_ROWS = 40, 3, 10
# A wider table of ties does not fit the page.
MOST_CROSSED = 12
# Weaker evidence is common by chance.
LEAST_EVIDENCE = 2
# A node that is surer than this is not worth a second look.
SURE = 0.99


class Group(NamedTuple):
    id: int
    size: int
    conductance: float
    confidence: float
    traits: list[dict[str, Any]]  # rows of `Partition.describe`


class Ties(NamedTuple):
    directed: bool
    shares: dict[int, list[float]]  # of each large group's weight, what goes to each of them
    strongest: list[tuple[int, int, float]]
    total: int
    weight: float


class Doubt(NamedTuple):
    name: Hashable
    group: int
    confidence: float
    rival: int | None
    rival_probability: float


def confidences(p: Partition) -> Array:
    return np.fromiter(p.confidence.values(), float, len(p.nodes))


def choices(p: Partition, is_fragment: Array) -> list[tuple[Partition, int]]:
    """The partition and its runners-up, each with its number of groups, fragments aside."""
    return [(one, len(np.unique(one.array[~is_fragment]))) for one in (p, *p.alternatives)]


def groups(
    p: Partition, listed: list[int], is_fragment: Array, traits: list[dict[str, Any]]
) -> list[Group]:
    sure = confidences(p)
    return [
        Group(
            group,
            int(p.scores.sizes[group]),
            float(p.scores.conductances[group]),
            float(sure[(p.array == group) & ~is_fragment].mean()),
            [trait for trait in traits if trait["group"] == group],
        )
        for group in listed
    ]


def clearest_traits(
    p: Partition, G: object, attributes: Sequence[Hashable] | None
) -> list[dict[str, Any]]:
    """Each group's first rows of `describe`. None stands for all attributes, if `G` has any."""
    if not (isinstance(G, nx.Graph) if attributes is None else attributes):
        return []
    table = p.describe(*attributes or ())
    return (
        table[table.evidence >= LEAST_EVIDENCE]
        .groupby("group")
        .head(MOST_TRAITS)
        .to_dict("records")
    )


def fragments(p: Partition, is_fragment: Array) -> str:
    if not p.fragments:
        return ""
    homes = np.intersect1d(p.array[is_fragment], p.array[~is_fragment])
    return fragment_note(list(map(len, p.fragments)), homes)


def ties(p: Partition, graph: PreparedGraph, listed: list[int]) -> Ties:
    try:
        Q = p.quotient()
    except InputError, KeyError:
        # The graph was edited, or has new edges that a weight function cannot read.
        Q = quotient_graph(None, graph, p.array, p.names)
    crossed, shares = listed[:MOST_CROSSED], {}
    for group in crossed:
        sent = {other: tie["weight"] for other, tie in Q[group].items()}
        # An undirected edge inside a group belongs to two of its members.
        sent[group] = Q.nodes[group]["inner_weight"] * (1 if Q.is_directed() else 2)
        total = sum(sent.values()) or 1
        shares[group] = [sent.get(other, 0) / total for other in crossed]
    strongest = nlargest(MOST_ROWS, Q.edges(data="weight"), key=lambda tie: tie[2])
    return Ties(Q.is_directed(), shares, strongest, Q.number_of_edges(), Q.size("weight"))


def bridges(p: Partition, graph: PreparedGraph, names: Sequence[Hashable]) -> list[dict[str, Any]]:
    """The rows of `Partition.bridges`, found by number, since pandas refuses lone surrogates."""
    numbered, labels = replace(graph, nodes=range(len(graph))), p.array.astype(np.int32)
    leaving = leaving_weight(graph.edges, labels)
    table = frames.bridges(numbered, numbered.nodes, labels, leaving, MOST_ROWS)
    return [row | {"name": names[node]} for node, row in table.to_dict("index").items()]


def doubts(p: Partition, names: Sequence[Hashable], is_fragment: Array) -> tuple[list[Doubt], int]:
    """The least certain nodes, and how many are uncertain at all."""
    sure = confidences(p)
    unsure = np.flatnonzero((sure < SURE) & ~is_fragment)
    rows = []
    for node in unsure[np.argsort(sure[unsure], kind="stable")[:MOST_ROWS]].tolist():
        group, chances = int(p.array[node]), p.memberships[[node]].toarray()[0]
        chances[group] = 0
        rival = int(chances.argmax()) if chances.any() else None
        rows.append(Doubt(names[node], group, float(sure[node]), rival, float(chances.max())))
    return rows, len(unsure)

"""Write lasting ids onto a sequence of graphs: onto all of them, or none."""

from collections.abc import Hashable, Sequence
from contextlib import ExitStack
from itertools import compress
from typing import Any

import networkx as nx
import numpy as np

from ..errors import InputWarning
from ..graph.from_networkx import graphs_beneath
from .naming import StoredGroups
from .result import Partition
from .store import OPTIONAL_ATTRIBUTES, store, will_store

Labels = dict[Hashable, int | None]


def store_steps(
    graphs: Sequence[object],
    partitions: Sequence[Partition],
    labels: Sequence[Labels],
    prefix: str | None,
) -> None:
    """A graph that comes several times, changed in between, gets its last step."""
    steps = zip(graphs, partitions, labels, strict=True)
    last = {G: (found, ids) for G, found, ids in steps if will_store(G, prefix)}
    if _share_nodes(list(last)):
        InputWarning(
            "the graphs are views that share their nodes' attributes, so each node holds only "
            "its last group",
            "draw a step with groups=result.labels[i], and pass {store_as=None} or copies",
        ).issue()
    with ExitStack() as undo:
        for G, (found, ids) in last.items():
            undo.callback(_restore, G, G.graph, _saved(G))
            _store_step(G, found, ids, prefix)
        undo.pop_all()


def _share_nodes(graphs: list[nx.Graph]) -> bool:
    records = [id(record) for G in graphs for record in G._node.values()]
    return len(set(records)) < len(records)


def _saved(G: nx.Graph) -> list[tuple[Any, dict[Any, Any]]]:
    """Each dict that storing may change, with a copy."""
    records = *G._node.values(), *(graph.graph for graph in (G, *graphs_beneath(G)))
    return [(record, dict(record)) for record in records]


def _restore(G: nx.Graph, data: dict[Any, Any], saved: list[tuple[Any, dict[Any, Any]]]) -> None:
    G.graph = data
    for record, copy in saved:
        # By identity, since a user's array has no plain ==.
        if list(map(id, record.values())) != list(map(id, copy.values())):
            record.clear()
            record.update(copy)


def _store_step(G: nx.Graph, found: Partition, ids: Labels, prefix: str | None) -> None:
    # A generator may have taken nodes out after it gave the graph.
    remains = np.array([node in G for node in found.nodes])
    nodes = list(compress(found.nodes, remains))
    columns = {name: column[remains].tolist() for name, column in found._columns().items()}
    store(G, nodes, prefix, columns, found.scores.totals, outdated=OPTIONAL_ATTRIBUTES)
    members = [node for node in nodes if ids[node] is not None]
    loose = [node for node in nodes if ids[node] is None]
    store(G, members, prefix, {"cluster": [ids[node] for node in members]}, left_out=loose)
    found._stored[G, prefix] = StoredGroups(G, prefix, found.nodes, np.array(list(ids.values())))

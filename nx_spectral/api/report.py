"""A partition in words: what to call each group, and what `print` says of them."""

from collections.abc import Hashable, Mapping, Sequence
from typing import Any

import networkx as nx
import numpy as np

from ..cuts.cost import leaving_weight
from ..cuts.drivers.communities import NO_GROUPS
from ..graph.prepared import PreparedGraph
from ..runtime.arrays import Array
from .printout import Printout, counted, rounded
lazy from .result import Partition

NAMED_MEMBERS = 3


def node_names(G: object, nodes: Sequence[Hashable]) -> Sequence[Hashable]:
    """The nodes' ``label`` or ``name``, if that tells most of them apart, and else `nodes`."""
    for key in ("label", "name") if isinstance(G, nx.Graph) else ():
        texts = [G._node.get(node, {}).get(key) for node in nodes]  # type: ignore[attr-defined]
        known = {text for text in texts if isinstance(text, str) and text}
        if 2 * len(known) > len(nodes) and not known <= set(map(str, nodes)):
            pairs = zip(texts, nodes, strict=True)
            return [text if isinstance(text, str) and text else node for text, node in pairs]
    return nodes


def strongest_members(graph: PreparedGraph, labels: Array) -> list[list[int]]:
    """For each group, the few nodes with the most weight inside it. The label -1 is no group."""
    inside = graph.degree - graph.loops - leaving_weight(graph.edges, labels)
    order = np.lexsort((-inside, labels))
    order = order[labels[order] >= 0]
    groups = np.split(order, np.bincount(labels[order]).cumsum())[:-1]
    return [group[:NAMED_MEMBERS].tolist() for group in groups]


def default_names(G: object, graph: PreparedGraph, labels: Array, is_fragment: Array) -> list[str]:
    """Each group's strongest members. Fragments count only in a group that has nothing else."""
    names = node_names(G, graph.nodes)
    has_more = np.bincount(labels, ~is_fragment) > 0
    labels = np.where(is_fragment & has_more[labels], -1, labels)
    return [
        ", ".join(str(names[node]) for node in nodes) for nodes in strongest_members(graph, labels)
    ]


def partition_printout(
    found: Partition, table: Mapping[str, Any], is_fragment: Array, choice: str
) -> Printout:
    """The rows of `table` for the groups that are more than fragments, and notes on the rest."""
    title = (
        f"{counted(found.k, 'group')} of {len(found.nodes)} nodes: modularity "
        f"{found.scores.modularity:.3f}, normalized cut {found.scores.normalized_cut:.3g}"
    )
    shown, notes = np.flatnonzero(np.bincount(found.array, ~is_fragment)).tolist(), []
    if found.fragments:
        homes = np.intersect1d(found.array[is_fragment], np.array(shown, int))
        notes.append(fragment_note(list(map(len, found.fragments)), homes))
    notes.append(found.method)
    if choice == NO_GROUPS:
        notes.append("Pass k to cut the graph anyway")
    if found.alternatives:
        notes.append(runners_up_note(found))
    columns = {name: [column[row] for row in shown] for name, column in table.items()}
    return Printout(title, columns, notes)


def runners_up_note(found: Partition) -> str:
    def shown(one: Partition) -> str:
        return f"{one.k} ({rounded(one.merit.value)})" if one.merit else str(one.k)

    note = f"Runners-up: k = {', '.join(map(shown, found.alternatives))}"
    return f"{note}, against {shown(found)} by {found.merit.name}" if found.merit else note


def fragment_note(sizes: list[int], homes: Array) -> str:
    """One line for all fragments. `homes` are the other groups that they joined."""
    isolated = sizes.count(1)
    parts = [counted(isolated, "isolated node")] if isolated else []
    if larger := len(sizes) - isolated:
        parts.append(f"{counted(larger, 'component')} with {sum(sizes) - isolated} nodes")
    if not len(homes):
        return f"Not listed, and each a group of its own: {' and '.join(parts)}"
    where = f"group {homes[0]}" if len(homes) == 1 else "groups with room"
    return f"Left over, and put in {where} without a tie to the rest: {' and '.join(parts)}"

"""The groups that a picture shows: who is in each, which colour it takes, and its name."""

from collections import Counter
from collections.abc import Hashable, Sequence
from itertools import count
from typing import Any, NamedTuple

import networkx as nx
import numpy as np

from ..api.result import Partition
from ..graph.groups import is_blank, labels_of
from ..runtime.arrays import Array

STORED_GROUPS = "spectral_cluster"


class Grouping(NamedTuple):
    numbers: Array  # each node's place in the lists below, or -1 for a blank or a fragment
    values: list[Hashable]  # as the caller gave them
    ids: list[int]  # ascending; they decide the colours

    def largest(self, most: int) -> list[int]:
        """The numbers of the largest groups, from the largest down."""
        sizes = np.bincount(self.numbers[self.numbers >= 0])
        return np.argsort(-sizes, kind="stable")[:most].tolist()


def shown_grouping(G: object, nodes: Sequence[Any], groups: Any) -> Grouping | None:
    """That of `groups`, or by default the one that `partition` stored, if there is one."""
    records = G._node.values() if isinstance(G, nx.Graph) else ()
    if groups is None and not any(STORED_GROUPS in data for data in records):
        return None
    return grouping_of(G, nodes, STORED_GROUPS if groups is None else groups)


def grouping_of(G: object, nodes: Sequence[Any], groups: Any) -> Grouping:
    """A whole number from 0 up is its own id. Other values take the free ids, commonest first."""
    labels = labels_of(G, nodes, groups)
    if fragments := _in_fragments(G, groups):
        pairs = zip(nodes, labels, strict=True)
        labels = [None if node in fragments else label for node, label in pairs]
    counts = Counter(labels)
    ranked: list[Any] = [label for label, _ in counts.most_common() if not is_blank(label)]
    own_ids = set(filter(_is_id, ranked))
    free_ids = (id_ for id_ in count() if id_ not in own_ids)
    id_of = {label: int(label) if label in own_ids else next(free_ids) for label in ranked}
    values = sorted(ranked, key=id_of.__getitem__)
    number = dict.fromkeys(counts, -1) | {label: place for place, label in enumerate(values)}
    numbers = np.fromiter(map(number.__getitem__, labels), np.int32, len(labels))
    return Grouping(numbers, values, sorted(id_of.values()))


def group_names(G: Any, nodes: Sequence[Any], groups: Any, grouping: Grouping) -> list[str]:
    """A `Partition`'s names, or those stored beside the groups, or else the groups' own values."""
    if isinstance(groups, Partition):
        return [groups.names[id_] for id_ in grouping.ids]
    stored = {}
    if key := _stored_key(STORED_GROUPS if groups is None else groups, "name"):
        names = (G._node[node].get(key) for node in nodes)
        pairs = zip(grouping.numbers.tolist(), names, strict=True)
        stored = {number: name for number, name in pairs if not is_blank(name)}
    return [str(stored.get(number, value)) for number, value in enumerate(grouping.values)]


def _is_id(value: Any) -> bool:
    """Floats count, since a column of integers with blanks is read as floats."""
    if isinstance(value, float | np.floating):
        return bool(value >= 0 and float(value).is_integer())
    return isinstance(value, int | np.integer | np.bool_) and bool(value >= 0)


def _stored_key(groups: Any, column: str) -> str | None:
    """The attribute that holds another `column` of the partition stored under `groups`."""
    if isinstance(groups, str) and groups.endswith("_cluster"):
        return groups.removesuffix("cluster") + column
    return None


def _in_fragments(G: Any, groups: Any) -> set[Any]:
    """The nodes that a `Partition`, or the one stored under that name, has in its fragments."""
    if key := _stored_key(groups, "fragment"):
        return {node for node, data in G._node.items() if data.get(key) is True}
    return set().union(*groups.fragments) if isinstance(groups, Partition) else set()

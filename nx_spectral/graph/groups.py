"""Read a partition in any of the forms that users hold one in."""

from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from typing import Any

import networkx as nx
import numpy as np

from ..errors import InputError, InputTypeError
from ..runtime.arrays import Array


def read_groups(G: object, nodes: Sequence[Any], groups: Any) -> tuple[Array, list[Hashable]]:
    """Each node's group as a number, and the caller's label for each number."""
    labels = labels_of(G, nodes, groups)
    names = list(dict.fromkeys(labels))
    for name in filter(is_blank, names):
        node = next(node for node, label in zip(nodes, labels, strict=True) if label is name)
        raise InputError(f"node {node!r} is in no group; every node needs one")
    number = {name: place for place, name in enumerate(names)}
    return np.fromiter(map(number.__getitem__, labels), np.int32, len(nodes)), names


def is_blank(value: Any) -> bool:
    """None, NaN, or pandas' NA and NaT."""
    if isinstance(value, float | np.generic):
        return bool(value != value)
    return value is None or type(value).__name__ in ("NAType", "NaTType")


def labels_of(G: object, nodes: Sequence[Any], groups: Any) -> list[Hashable]:
    """The label of each node, or None where it has none."""
    if isinstance(groups, str):
        labels = _attribute(G, nodes, groups)
    elif isinstance(getattr(groups, "labels", None), Mapping):  # a Partition
        labels = _look_up(nodes, groups.labels.items())
    elif hasattr(groups, "items"):  # a dict, or a pandas Series indexed by node
        labels = _look_up(nodes, groups.items())
    elif isinstance(groups, Iterable):
        labels = _from_sequence(
            nodes, groups.tolist() if isinstance(groups, np.ndarray) else list(groups)
        )
    else:
        raise InputTypeError(
            "groups must be a dict of labels, a list of node sets, a sequence of labels or an "
            f"attribute's name, not {type(groups).__name__}"
        )
    try:
        set(labels)
    except TypeError as error:
        raise InputTypeError(f"a group's label must be hashable ({error})") from None
    return labels


def _attribute(G: object, nodes: Sequence[Any], name: str) -> list[Hashable]:
    if not isinstance(G, nx.Graph):
        raise InputError(f"{name!r} names a node attribute, and only a NetworkX graph has those")
    labels = [G._node[node].get(name) for node in nodes]
    if all(label is None for label in labels):
        raise InputError(f"no node has the attribute {name!r}")
    return labels


def _from_sequence(nodes: Sequence[Any], items: list[Any]) -> list[Hashable]:
    def is_group(item: object) -> bool:
        if isinstance(item, tuple):  # one for each node: those are labels
            return len(items) != len(nodes)
        return isinstance(item, Collection) and not isinstance(item, str | bytes)

    if items and all(map(is_group, items)):
        return _look_up(
            nodes, ((node, place) for place, group in enumerate(items) for node in group)
        )
    if len(items) != len(nodes):
        raise InputError(f"there are {len(items)} labels for {len(nodes)} nodes")
    return items


def _look_up(nodes: Sequence[Any], pairs: Iterable[tuple[Any, Hashable]]) -> list[Hashable]:
    labels: dict[Any, Hashable] = dict.fromkeys(nodes)
    for node, label in pairs:
        if node not in labels:
            raise InputError(f"node {node!r} is in the groups but not in the graph")
        if labels[node] is not None:
            raise InputError(f"node {node!r} is in the groups twice")
        labels[node] = label
    return list(labels.values())

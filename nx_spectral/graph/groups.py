"""Read a partition in any of the forms that users hold one in."""

from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from itertools import count, filterfalse, repeat
from typing import Any

import networkx as nx
import numpy as np

from ..errors import InputError, InputTypeError
from ..runtime.arrays import Array


def read_groups(G: object, nodes: Sequence[Any], groups: Any) -> tuple[Array, list[Hashable]]:
    """Each node's group as a number, -1 for a blank, and the caller's label for each number."""
    labels = labels_of(G, nodes, groups)
    number = dict.fromkeys(labels, -1)
    names = list(filterfalse(says_nothing, number))
    number.update(zip(names, count()))
    return np.fromiter(map(number.__getitem__, labels), np.int32, len(nodes)), names


def says_nothing(value: Any) -> bool:
    """A blank, or text that is empty but for spaces."""
    return not value.strip() if isinstance(value, str) else is_blank(value)


def among(nodes: Sequence[Any], groups: Any) -> tuple[Any, int]:
    """A dict or Series of labels cut down to `nodes`, and how many other nodes it had.

    Any other form of `groups` comes back as it is.
    """
    if not hasattr(groups, "items"):
        return groups, 0
    known = set(nodes)
    pairs = [(node, label) for node, label in groups.items() if node in known]
    if not pairs:
        raise InputError("the two sets of groups have no node in common")
    return dict(zip(nodes, _look_up(nodes, pairs), strict=True)), len(groups) - len(pairs)


def is_blank(value: Any) -> bool:
    """None, NaN, or pandas' NA and NaT."""
    if isinstance(value, float | np.generic):
        return bool(value != value)
    return value is None or type(value).__name__ in ("NAType", "NaTType")


def labels_of(G: object, nodes: Sequence[Any], groups: Any) -> list[Hashable]:
    """The label of each node, or None where it has none."""
    if isinstance(groups, str):
        labels = attribute_values(G, nodes, groups)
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


def node_records(G: object, nodes: Sequence[Any]) -> list[Mapping[Any, Any]]:
    """Each node's attributes. A node that has since left the graph has none."""
    if not isinstance(G, nx.Graph):
        raise InputError("only a NetworkX graph has node attributes, and this is not one")
    return list(map(G._node.get, nodes, repeat({})))


def attribute_values(G: object, nodes: Sequence[Any], name: Hashable) -> list[Any]:
    """Each node's value of an attribute, or None where it has none."""
    if not isinstance(name, Hashable):
        raise InputTypeError(f"{name!r} cannot name an attribute; pass the names one by one")
    if not isinstance(G, nx.Graph):
        raise InputError(f"{name!r} names a node attribute, and only a NetworkX graph has those")
    values = [record.get(name) for record in node_records(G, nodes)]
    if all(value is None for value in values):
        raise InputError(f"no node has the attribute {name!r}")
    return values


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

"""The names that users give to groups: checking them, and writing them where the groups are."""

from collections.abc import Hashable, Sequence
from itertools import compress
from numbers import Integral
from typing import Any, NamedTuple

import networkx as nx

from ..errors import InputError, InputTypeError
from ..runtime.arrays import Array
from .store import store


def check_group(group: object, k: int) -> int:
    if isinstance(group, bool) or not (isinstance(group, Integral) and 0 <= int(group) < k):
        raise InputError(f"there is no group {group!r}; the groups are 0 to {k - 1}")
    return int(group)


def check_names(names: Any, k: int) -> dict[int, str]:
    if not hasattr(names, "items"):
        raise InputTypeError(
            f"names must be a dict such as {{0: 'Left'}}, not {type(names).__name__}"
        )
    checked = {check_group(group, k): name for group, name in names.items()}
    for group, name in checked.items():
        if not isinstance(name, str):
            raise InputTypeError(f"the name of group {group} must be text, not {name!r}")
        if not name.strip():
            raise InputError(f"the name of group {group} is blank")
    return {group: str(name) for group, name in checked.items()}


class StoredGroups(NamedTuple):
    """Where a partition was written, and the number that each node got there."""

    G: nx.Graph
    prefix: str | None
    nodes: Sequence[Hashable]
    numbers: Array

    def write_names(self, names: Array) -> None:
        """Give each node that remains its name, unless the graph now holds other groups."""
        remains = [node in self.G for node in self.nodes]
        nodes, key = list(compress(self.nodes, remains)), f"{self.prefix}_cluster"
        if [self.G._node[node].get(key) for node in nodes] == self.numbers[remains].tolist():
            store(self.G, nodes, self.prefix, {"name": names[remains].tolist()})

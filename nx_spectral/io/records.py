"""Assemble a network from a file that describes each node and each edge in turn."""

import math
from collections.abc import Callable, Collection, Iterable, Sequence
from itertools import chain
from typing import Any

import numpy as np

from ..errors import InputError
from .network import Network, Record
from .source import Source, quoted, some

# "value" is what GML and igraph call a weight.
WEIGHT_NAMES = ("weight", "value")


class Records:
    """Nodes by id, and edges that may come before the nodes that they join."""

    def __init__(self) -> None:
        self.nodes: dict[str, Record] = {}
        self.sources: list[Any] = []
        self.targets: list[Any] = []
        self.edges: list[Record] = []

    def add_node(self, id_: str | None, record: Record, line: int) -> None:
        if id_ is None:
            raise InputError(f"line {line}: a node has no id")
        if id_ in self.nodes:
            raise InputError(f"line {line}: a second node has the id {quoted(id_)}")
        self.nodes[id_] = record

    def add_edge(self, source: str | None, target: str | None, record: Record) -> None:
        self.sources.append(source)
        self.targets.append(target)
        self.edges.append(record)

    def network(
        self,
        file: Source,
        line_of_edge: Callable[[int], int],
        directed: bool,
        weight_names: Sequence[str] = WEIGHT_NAMES,
    ) -> Network:
        place = {id_: at for at, id_ in enumerate(self.nodes)}
        ends = []
        for role, ids in ("source", self.sources), ("target", self.targets):
            try:
                ends.append(np.fromiter(map(place.__getitem__, ids), np.int32, len(ids)))
            except KeyError as error:
                id_ = error.args[0]
                fault = "is missing" if id_ is None else f"{quoted(id_)} is not a declared node"
                line = line_of_edge(ids.index(id_))
                raise InputError(f"line {line}: an edge's {role} {fault}") from None
        weights = self._take_weights(file, weight_names, line_of_edge)
        return Network(
            list(self.nodes), ends[0], ends[1], weights, directed, list(self.nodes.values()),
            lambda: self.edges, keeps_parallel_edges=True,
        )  # fmt: skip

    def _take_weights(
        self, file: Source, usual: Sequence[str], line_of_edge: Callable[[int], int]
    ) -> Any:
        keys = list(dict.fromkeys(chain.from_iterable(self.edges)))
        key = weight_name(keys, file, usual) if self.edges else None
        values = [] if key is None else [edge.pop(key, 1.0) for edge in self.edges]
        for old, new in set_aside(keys, key).items():
            for edge in self.edges:
                if old in edge:
                    edge[new] = edge.pop(old)
        try:
            weights = np.fromiter(map(float, values), float, len(values))
        except (ValueError, TypeError, OverflowError):
            weights = np.fromiter(map(_float_or_nan, values), float, len(values))
        for at in np.flatnonzero(~np.isfinite(weights))[:1]:
            raise InputError(f"line {line_of_edge(at)}: {bad_weight(values[at])}")
        return None if key is None else weights


def _float_or_nan(value: Any) -> float:
    try:
        return float(value)
    except (ValueError, TypeError, OverflowError):
        return math.nan


def bad_weight(value: object) -> str:
    return (
        f"the weight {quoted(value)} is not a finite number; mend it, "
        "or say with weight= where the weights are"
    )


def find_name(names: Collection[str], wanted: object, option: str) -> str:
    """The name that an option asks for, in any letter case."""
    if str(wanted) in names:
        return str(wanted)
    found = [name for name in names if name.casefold() == str(wanted).strip().casefold()]
    if len(found) != 1:
        raise InputError(
            f"{option}={wanted!r} is not one of the names: {some(names, 10) or 'none'}"
        )
    return found[0]


def weight_name(names: Collection[str], file: Source, usual: Iterable[str]) -> str | None:
    if file.weight is False:
        return None
    if file.weight not in (None, "weight"):
        return find_name(names, file.weight, "weight")
    for wanted in usual:
        if any(name.casefold() == wanted for name in names):
            return find_name(names, wanted, "weight")
    return None


def set_aside(names: Collection[str], weight: str | None) -> dict[str, str]:
    """New names for attributes that would be taken for the weight, though they are not."""
    clashes = ("weight",) if weight else ("weight", "Weight", "WEIGHT")
    return {name: unused(name, names) for name in clashes if name in names and name != weight}


def unused(name: str, taken: Collection[str]) -> str:
    while name in taken:
        name += "_"
    return name


def settle_direction(arrows: Sequence[bool], edges: Sequence[Record], default: bool) -> bool:
    """Whether any edge is directed. If so, the others are marked, and stay one arc each."""
    if not any(arrows):
        return default and not len(arrows)
    for arrow, edge in zip(arrows, edges, strict=True):
        if not arrow:
            edge.setdefault("type", "undirected")
    return True


def name_by_labels(network: Network) -> Network:
    """Name the nodes by their labels, if each has one of its own."""
    records = network.node_data or []
    labels = [str(record["label"]) for record in records if "label" in record]
    if len(set(labels)) == len(records):
        for id_, record in zip(network.nodes, records, strict=True):
            del record["label"]
            record.setdefault("id", id_)
        network.nodes = labels
    return network

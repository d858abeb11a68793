"""Assemble a network from a file that describes each node and each edge in turn."""

import math
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from .columns import keys_of
from .names import WEIGHT_NAMES, bad_weight, quoted, set_aside, weight_name
from .network import Network, Record
from .source import Source, at_line
from .structure import mark_directions, with_structure


class Records:
    """Nodes by id, and edges that may come before the nodes that they join."""

    def __init__(self) -> None:
        self.nodes: dict[str, Record] = {}
        self.edges: list[Record] = []
        self.sources: list[Any] = []
        self.targets: list[Any] = []
        self.kinds: list[str] = []
        self.lines: list[int] = []
        # The attribute that holds each of GEXF's fields, where the format has it.
        self.fields: dict[str, dict[str, str]] = {"node": {}, "edge": {}}

    def add_node(self, id_: str | None, record: Record, line: int) -> None:
        if id_ is None:
            raise at_line(line, "a node has no id")
        if id_ in self.nodes:
            raise at_line(line, f"a second node has the id {quoted(id_)}")
        self.nodes[id_] = record

    def add_edge(self, source: Any, target: Any, record: Record, line: int, kind: str) -> None:
        """`kind` is "directed", "undirected" or "mutual"."""
        self.sources.append(source)
        self.targets.append(target)
        self.edges.append(record)
        self.lines.append(line)
        self.kinds.append(kind)

    def network(
        self,
        file: Source,
        default_kind: str = "undirected",
        graph_data: Record | None = None,
        weight_names: Sequence[str] = WEIGHT_NAMES,
        **structure: Record,
    ) -> Network:
        place = {id_: at for at, id_ in enumerate(self.nodes)}
        ends = self._places(self.sources, place), self._places(self.targets, place)
        if "type" in self.fields["edge"]:
            mark_directions(self.kinds, self.edges, self.fields["edge"]["type"])
        keys = {"node": keys_of(self.nodes.values()), "edge": keys_of(self.edges)}
        for owner, fields in self.fields.items():
            structure[f"{owner}_fields"] = {f: at for f, at in fields.items() if at in keys[owner]}
        weight = weight_name(keys["edge"], file, weight_names) if self.edges else None
        values = [] if weight is None else [edge.pop(weight, 1.0) for edge in self.edges]
        renamed = set_aside(keys["edge"], weight)
        _rename(self.edges, renamed)
        if timeline := structure["edge_fields"].get("timeline"):
            timelines = [edge[timeline] for edge in self.edges if timeline in edge]
            _rename(timelines, renamed | ({weight: "weight"} if weight else {}))
        return Network(
            list(self.nodes), *ends, None if weight is None else self._floats(values),
            "directed" in (self.kinds or [default_kind]), list(self.nodes.values()),
            lambda: self.edges, with_structure(graph_data or {}, **structure), "parallel",
            weights_from=repr(weight),
        )  # fmt: skip

    def _places(self, ids: list[Any], place: dict[str, int]) -> Any:
        try:
            return np.fromiter(map(place.__getitem__, ids), np.int32, len(ids))
        except KeyError as error:
            id_ = error.args[0]
            fault = "is missing" if id_ is None else f"{quoted(id_)} is not a declared node"
            raise at_line(self.lines[ids.index(id_)], f"an edge's end {fault}") from None

    def _floats(self, values: list[Any]) -> Any:
        weights = np.fromiter(map(_float_or_nan, values), float, len(values))
        for at in np.flatnonzero(~np.isfinite(weights))[:1]:
            raise bad_weight(values[at], f"line {self.lines[at]}")
        return weights


def _rename(records: Iterable[Record], new_names: dict[str, str]) -> None:
    for old, new in new_names.items():
        for record in records:
            if old in record:
                record[new] = record.pop(old)


def _float_or_nan(value: Any) -> float:
    try:
        return float(value)
    except ValueError, TypeError, OverflowError:
        return math.nan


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

"""Read GraphML. NetworkX's reader expands entities, and loses nodes that are nested deeply."""

import json
from contextlib import suppress
from typing import Any

from ...errors import InputError
from .. import xml
from ..looks import add_look, look_in, show_name
from ..names import quoted, unused
from ..network import Network, Record
from ..records import Records
from ..source import Source, at_line

# Where else a label may be.
LABELS = {"node": "name", "edge": "Edge Label"}


def read_graphml(file: Source) -> Network:
    reader = _Reader()
    reader.read(file, "graphml")
    if reader.graph is None:
        raise InputError("the file has no <graph>")
    found, names = reader.found, reader.names
    for owner, records in ("node", found.nodes.values()), ("edge", found.edges):
        for record in records if names[owner] & {"x", "r", "color", "viz", LABELS[owner]} else ():
            _find_look(record, LABELS[owner])
    key = found.fields["edge"]["id"]
    if len(set(ids := [edge[key] for edge in found.edges if key in edge])) < len(ids):
        del found.fields["edge"]["id"]  # NetworkX writes a multigraph's keys there
    return found.network(file, reader.graph[1], reader.graph[0])


def _find_look(record: Record, label: str) -> None:
    with suppress(KeyError, TypeError, ValueError, RecursionError):
        record["viz"] = dict(json.loads(record["viz"]))  # what our writer had no columns for
    add_look(record, look_in(record))
    show_name(record, label)


class _Reader(xml.Reader):
    """`within` has the nearest record, its owner's tag, a node's id, and the default direction."""

    def __init__(self) -> None:
        self.found = Records()
        self.found.fields = {"node": {"pid": "pid"}, "edge": {"id": "id", "type": "type"}}
        self.graph: tuple[Record, str] | None = None
        # By owner and id: the name and the type.
        self.keys: dict[tuple[str, Any], tuple[str, str]] = {}
        self.names: dict[str, set[str]] = {"node": set(), "edge": set(), "graph": set()}
        self.defaults: dict[str, Record] = {owner: {} for owner in self.names}
        handlers = {
            "key": self._key, "graph": self._graph, "node": self._node, "edge": self._edge,
            "data": self._data, "port": self._port, "hyperedge": self._hyperedge,
            "NodeLabel": self._label, "EdgeLabel": self._label,
            "Geometry": self._drawing, "Fill": self._drawing,
        }  # fmt: skip
        super().__init__(handlers, ({}, "graphml", None, "undirected"))

    def _key(self, data: Record) -> None:
        name, kind = data.get("attr.name") or data.get("id", ""), data.get("attr.type", "string")
        owners = [owner for owner in self.names if data.get("for", "all") in (owner, "all")]
        for owner in *owners, "any":
            self.keys[owner, data.get("id")] = name, kind
        for owner in owners:
            self.names[owner].add(name)
        for owner, fields in self.found.fields.items():
            fields.update({field: unused(field, self.names[owner]) for field in fields})

        def keep(text: str) -> None:
            for owner in (
                owners if (value := self.typed(text or None, kind, name)) is not None else ()
            ):
                self.defaults[owner][name] = value

        self.handlers["default"] = lambda _: self.take_text(keep)

    def _graph(self, data: Record) -> None:
        _, owner, node, _ = self.within[-1]
        record = self.defaults["graph"].copy()
        kind = "directed" if data.get("edgedefault") == "directed" else "undirected"
        if owner == "graphml":
            if self.graph:
                raise at_line(self.line, "the file has more than one graph")
            self.graph = record, kind
        self.within[-1] = record, "graph", node, kind

    def _node(self, data: Record) -> None:
        record, (_, _, parent, kind) = self.defaults["node"].copy(), self.within[-1]
        if parent is not None:
            record[self.found.fields["node"]["pid"]] = parent
        self.found.add_node(data.get("id"), record, self.line)
        self.within[-1] = record, "node", data["id"], kind

    def _edge(self, data: Record) -> None:
        record, kind = self.defaults["edge"].copy(), self.within[-1][3]
        if "id" in data:
            record[self.found.fields["edge"]["id"]] = data["id"]
        if "directed" in data:
            kind = "directed" if data["directed"] in ("true", "1") else "undirected"
        self.found.add_edge(data.get("source"), data.get("target"), record, self.line, kind)
        self.within[-1] = record, "edge", None, kind

    def _port(self, _: Record) -> None:
        self.within[-1] = {}, "port", None, "undirected"

    def _hyperedge(self, _: Record) -> None:
        raise at_line(self.line, "hyperedges cannot be read")

    def _data(self, data: Record) -> None:
        record, id_ = self.within[-1][0], data.get("key")
        if not (key := self.keys.get((self.within[-1][1], id_)) or self.keys.get(("any", id_))):
            raise at_line(self.line, f"no key has the id {quoted(id_)}")

        def keep(text: str) -> None:
            if text and (value := self.typed(text, key[1], key[0])) is not None:
                record[key[0]] = value

        self.take_text(keep)

    def _label(self, _: Record) -> None:
        """From one of yEd's drawings."""
        record = self.within[-1][0]
        self.take_text(lambda text: text.strip() and record.setdefault("label", text.strip()))

    def _drawing(self, data: Record) -> None:
        record = self.within[-1][0]
        for axis in filter(data.__contains__, "xy"):
            record.setdefault(axis, self.typed(data[axis], "double", axis))
        add_look(record, look_in(data))

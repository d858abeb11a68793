"""Read GEXF of any version. Its structure becomes attributes, which the writer turns back."""

import json
import re
from collections import defaultdict
from contextlib import suppress
from functools import partial
from typing import Any

from ...errors import InputError
from .. import xml
from ..looks import MALFORMED, PARTS
from ..names import quoted, unused
from ..network import Network, Record
from ..records import Records
from ..source import Source, at_line
from ..structure import EDGE_FIELDS, NODE_FIELDS, TIMES

# Gephi's first versions wrote "dir".
KINDS = {"directed": "directed", "dir": "directed", "mutual": "mutual"}
TIME_FORMATS = {name.lower(): name for name in ("integer", "double", "date", "dateTime")}
BOUNDS = frozenset((*TIMES, "startopen", "endopen"))
# No XML attribute may pose as what is read from the elements within a node or an edge.
ELEMENTS = frozenset(("viz", "spells", "parents", "timeline"))
SPECIAL = BOUNDS | ELEMENTS
DATE = re.compile(r"(\d{4}-\d\d-\d\d)(?:[ T](\d\d:\d\d)(:\d\d)?)?")


def read_gexf(file: Source) -> Network:
    reader = _Reader()
    reader.read(file, "gexf")
    if reader.graph is None:
        raise InputError("the file has no <graph>")
    found, nodes, edges = reader.found, reader.owners["node"], reader.owners["edge"]
    for owner, records in (nodes, found.nodes.values()), (edges, found.edges):
        for key, default in owner.defaults.items():
            for record in () if default is None else records:
                record.setdefault(key, default.copy() if isinstance(default, list) else default)
    found.fields = {"node": nodes.fields, "edge": edges.fields}
    for loss in sorted(reader.losses):
        file.warn(loss)
    return found.network(
        file, reader.default_kind, reader.graph_data(), ["weight"], graph=reader.time_settings(),
        node_columns=nodes.declared, edge_columns=edges.declared,
    )  # fmt: skip


class _Owner:
    """What the file declares for its nodes, or for its edges."""

    def __init__(self, name: str, fields: tuple[str, ...]) -> None:
        self.name, self.fields = name, {field: field for field in fields}
        # By id: the attribute that holds a column, and its type.
        self.columns: dict[Any, tuple[str, str]] = {}
        self.declared: dict[str, Record] = {}
        self.defaults: Record = {}
        self.moved: dict[str, str] = {}

    def declare(self, data: Record, dynamic: bool) -> tuple[str, str]:
        """A field makes way for a column of its name, but a label or a look does not."""
        id_, kind = data.get("id", ""), data.get("type", "string").lower()
        # Gephi's weight over time is a column with this id, whatever its title.
        key = id_ if (self.name, id_) == ("edge", "weight") else data.get("title") or id_
        key = unused(key + "_" * (key in ("label", "viz")), self.declared)
        self.columns[id_], self.declared[key] = (key, kind), {"type": kind, "dynamic": dynamic}
        self.moved = {f: unused(f, self.declared) for f in self.fields if f in self.declared}
        self.fields |= self.moved
        return key, kind


class _Reader(xml.Reader):
    """`within` has the record of the nearest node or edge, its `_Owner`, and a node's id."""

    def __init__(self) -> None:
        self.found, self.meta = Records(), defaultdict[str, str](str)
        self.owners = {"node": _Owner("node", NODE_FIELDS), "edge": _Owner("edge", EDGE_FIELDS)}
        self.edges = self.owners["edge"]
        self.edges.columns["weight"] = "weight", "double"
        self.graph: Record | None = None
        self.default_kind, self.dynamic, self.column = "undirected", False, ("", "")
        self.seen: Record = {}
        self.losses: set[str] = set()
        handlers = {
            **{name: partial(self._meta, name) for name in ("creator", "description", "keywords")},
            **{name: partial(self._declared_text, name) for name in ("default", "options")},
            **{name: partial(self._viz, name) for parts in PARTS.values() for name in parts},
            "graph": self._graph, "attributes": self._attributes, "attribute": self._attribute,
            "node": self._node, "edge": self._edge, "attvalue": self._attvalue,
            "spell": self._spell, "slice": self._spell, "parent": self._parent,
        }  # fmt: skip
        super().__init__(handlers, ({}, _Owner("node", NODE_FIELDS), None))

    def graph_data(self) -> Record:
        if self.meta["creator"] == "nx_spectral":
            with suppress(ValueError, RecursionError):
                if isinstance(data := json.loads(self.meta["description"] or "{}"), dict):
                    return data
        return {name: text for name, text in self.meta.items() if text}

    def time_settings(self) -> Record:
        """The graph's own XML attributes, as version 1.3 spells them."""
        said, settings = self.graph or {}, dict(self.seen)
        settings |= {name: said[name] for name in (*TIMES, "timezone") if name in said}
        if time_format := TIME_FORMATS.get(said.get("timeformat", "").lower()):
            settings["timeformat"] = time_format
        for name, values in ("mode", "dynamic slice"), ("timerepresentation", "interval timestamp"):
            if said.get(name, "").lower() in values.split():
                settings[name] = said[name].lower()
        return settings

    def _meta(self, name: str, _: Record) -> None:
        self.take_text(partial(self.meta.__setitem__, name))

    def _graph(self, data: Record) -> None:
        if self.graph is not None:
            raise at_line(self.line, "the file has more than one graph")
        self.graph, self.meta["name"] = self._timed(data), data.get("name", "")
        self.default_kind = KINDS.get(data.get("defaultedgetype", "").lower(), "undirected")

    def _attributes(self, data: Record) -> None:
        self.dynamic = data.get("mode", data.get("type")) == "dynamic"
        self.within[-1] = {}, self.owners.get(data.get("class", "node"), self.within[0][1]), None

    def _attribute(self, data: Record) -> None:
        self.column = self.within[-1][1].declare(data, self.dynamic)

    def _declared_text(self, name: str, _: Record) -> None:
        owner, (key, kind) = self.within[-1][1], self.column

        def keep(text: str) -> None:
            if text.strip() and key in owner.declared:
                owner.declared[key][name] = text
                if name == "default":
                    owner.defaults[key] = self.typed(text, kind, key)

        self.take_text(keep)

    def _node(self, data: Record) -> None:
        id_, parent = data.pop("id", None), self.within[-1][2]
        if parent is not None:
            data["pid"] = parent
        self.found.add_node(id_, data, self.line)
        self.within[-1] = data, self.owners["node"], id_
        self._tidy(data, self.owners["node"])

    def _edge(self, data: Record) -> None:
        source, target = data.pop("source", None), data.pop("target", None)
        kind = data.pop("type", None)
        kind = self.default_kind if kind is None else KINDS.get(kind.lower(), "undirected")
        self.found.add_edge(source, target, data, self.parser.CurrentLineNumber, kind)
        self.within[-1] = data, self.edges, None
        if self.edges.moved or not SPECIAL.isdisjoint(data):
            self._tidy(data, self.edges)

    def _tidy(self, data: Record, owner: _Owner) -> None:
        self._timed(data)
        data.update({f"{name}_": data.pop(name) for name in ELEMENTS & data.keys()})
        for field, key in owner.moved.items():
            if field in data:
                data[key] = data.pop(field)

    def _attvalue(self, data: Record) -> None:
        record, owner, _ = self.within[-1]
        if not (column := owner.columns.get(id_ := data.get("for") or data.get("id"))):
            raise at_line(self.line, f"no attribute has the id {quoted(id_)}")
        key, kind = column
        if (value := self.typed(data.get("value"), kind, key)) is None:
            return
        timeline = record.get(owner.fields["timeline"], {})
        times = self._timed(data) if len(data) > 2 else {}
        if (change := {name: times[name] for name in TIMES if name in times}) or key in timeline:
            if isinstance(record.get(key), str):  # the edge's own weight is still text
                record[key] = self.typed(record[key], kind, key)
            before = [{"value": record[key]}] if key in record else []
            timeline.setdefault(key, before).append({"value": value} | change)
            record[owner.fields["timeline"]] = timeline
        record[key] = value

    def _spell(self, data: Record) -> None:
        moment = self._timed(data).get("timestamp")
        self._append("spells", (data.get("start", moment), data.get("end", moment)))

    def _parent(self, data: Record) -> None:
        if "for" in data:
            self._append("parents", data["for"])

    def _append(self, field: str, value: Any) -> None:
        record, owner, _ = self.within[-1]
        if field in owner.fields:
            record.setdefault(owner.fields[field], []).append(value)

    def _viz(self, name: str, data: Record) -> None:
        record, owner, _ = self.within[-1]
        try:
            value = data.get("uri") or data.get("value") or {"x": 0, "y": 0} | data
            value = PARTS[owner.name][name](value)
            record.setdefault("viz", {})[name] = value
        except MALFORMED:
            self.losses.add(f"a viz:{name} that Gephi could not show was left out")

    def _timed(self, data: Record) -> Record:
        """Respell the times in `data` as version 1.3 has them, and note their format."""
        for name in sorted(BOUNDS.intersection(data)):
            time = data.pop(name).strip()
            if name.endswith("open"):
                self.losses.add("open intervals were read as closed ones, as Gephi reads them")
            if time.lower().lstrip("+-") in ("", "inf", "infinity"):
                continue
            if (date := DATE.match(time)) and date[2]:
                time = f"{date[1]}T{date[2]}{date[3] or ':00'}{time[date.end() :]}"
            data[name.removesuffix("open")] = time
            self.seen.setdefault("mode", "dynamic")
            if self.seen.get("timeformat") != "dateTime":
                self.seen["timeformat"] = ("dateTime" if date[2] else "date") if date else "double"
            if name == "timestamp":
                self.seen["timerepresentation"] = "timestamp"
        return data

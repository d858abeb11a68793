"""Read GEXF of any version, flattening time and hierarchy."""

import json
from contextlib import suppress
from itertools import chain
from operator import methodcaller
from typing import Any

from ..errors import InputError
from . import xml
from .network import Network, Record
from .records import Records, settle_direction, unused
from .source import Source, quoted
from .xml import Element


def read_gexf(file: Source) -> Network:
    root = xml.parse(file, "gexf")
    graph, found = xml.only_graph(root), Records()
    contents = _Contents(graph, "node")
    for node in graph.iter("{*}node"):
        record = dict(node.items())
        id_ = record.pop("id", None)
        if (parent := xml.parent_id(node)) is not None:
            record["pid"] = parent
        found.add_node(id_, contents.fill(record, node), node.sourceline)

    default = graph.get("defaultedgetype", "undirected")
    kinds = _read_edges(graph, found, default)
    # Gephi's first versions wrote "dir" and "sim".
    arrow = {kind: kind.lower() in ("directed", "dir") for kind in {*kinds, default}}
    directed = settle_direction(list(map(arrow.__getitem__, kinds)), found.edges, arrow[default])
    network = found.network(file, xml.edge_lines(graph), directed, ["weight"])
    network.graph_data = _graph_data(root)
    return network


def _read_edges(graph: Element, found: Records, default: str) -> list[str]:
    """Add the edges, and return their types. Asking lxml for one attribute at a time is fastest."""
    edges, contents = list(graph.iter("{*}edge")), _Contents(graph, "edge")
    names = dict.fromkeys(chain.from_iterable(map(methodcaller("keys"), edges)))
    found.sources = [edge.get("source") for edge in edges]
    found.targets = [edge.get("target") for edge in edges]
    found.edges = [{} for _ in edges]
    records = found.edges
    for name in names:
        if name not in ("source", "target", "type"):
            for record, edge in zip(records, edges, strict=True):
                if (value := edge.get(name)) is not None:
                    record[name] = value
    for at, edge in enumerate(edges):
        if contents.defaults or len(edge):
            records[at] = contents.fill(records[at], edge)
    if "type" not in names:
        return [default] * len(edges)
    return [edge.get("type", default) for edge in edges]


def _graph_data(root: Element) -> Record:
    description = root.findtext("{*}meta/{*}description")
    if description and root.findtext("{*}meta/{*}creator") == "nx_spectral":
        with suppress(ValueError, RecursionError):
            if isinstance(data := json.loads(description), dict):
                return data
    return {"description": description} if description else {}


class _Contents:
    """Reads the elements inside a node or an edge, by the graph's declarations."""

    def __init__(self, graph: Element, owner: str) -> None:
        self.columns: dict[str, tuple[str, str]] = {}
        self.defaults: Record = {}
        self.names: dict[str, str] = {}
        for column in graph.iterfind(f"{{*}}attributes[@class='{owner}']/{{*}}attribute"):
            id_, kind = column.get("id"), column.get("type", "string").lower()
            title = column.get("title") or id_ or ""
            # Gephi's weight over time is a column with this id, whatever its title.
            title = "weight" if (owner, id_) == ("edge", "weight") else title
            title = unused(title, [taken for taken, _ in self.columns.values()])
            self.columns[id_] = title, kind
            if (
                default := xml.typed(column.findtext("{*}default"), kind, title, column)
            ) is not None:
                self.defaults[title] = default
        if owner == "edge":
            self.columns.setdefault("weight", ("weight", "double"))

    def fill(self, record: Record, element: Element) -> Record:
        viz: Record = {}
        for child in element:
            name = self.names.get(tag := child.tag) or self.names.setdefault(
                tag, xml.local_name(child)
            )
            if name == "attvalues":
                self._read_values(record, child)
            elif name in VIZ:
                try:
                    viz[name] = VIZ[name](child)
                except (TypeError, ValueError):
                    raise InputError(
                        f"line {child.sourceline}: viz:{name} has a missing or malformed value"
                    ) from None
            elif name == "parents":
                record[name] = [parent.get("for") for parent in child]
            elif name in ("spells", "slices"):
                record["spells"] = [(spell.get("start"), spell.get("end")) for spell in child]
        if viz:
            if "viz" in record:
                record[unused("viz", record)] = record["viz"]
            record["viz"] = viz
        return self.defaults | record if self.defaults else record

    def _read_values(self, record: Record, values: Element) -> None:
        for item in values:
            id_ = item.get("for") or item.get("id")
            if id_ not in self.columns:
                raise InputError(f"line {item.sourceline}: no attribute has the id {quoted(id_)}")
            title, kind = self.columns[id_]
            if (value := xml.typed(item.get("value"), kind, title, item)) is not None:
                record[title] = value


def _colour(element: Element) -> Record:
    colour: dict[str, Any]
    if (digits := element.get("hex")) is None:
        colour = {channel: int(float(element.get(channel))) for channel in "rgb"}
    else:
        colour = dict(zip("rgb", bytes.fromhex(digits.removeprefix("#")[:6]), strict=True))
    colour["a"] = float(element.get("a", 1))
    return colour


VIZ = {
    "color": _colour,
    "position": lambda element: {axis: float(element.get(axis, 0)) for axis in "xyz"},
    "size": lambda element: float(element.get("value")),
    "thickness": lambda element: float(element.get("value")),
    "shape": lambda element: element.get("uri") or element.get("value"),
}

"""GraphML. NetworkX's reader expands entities, and loses nodes that are nested deeply."""

from collections.abc import Mapping
from typing import IO, Any

import networkx as nx
import numpy as np

from ..errors import InputError
from ..graph.groups import is_blank
from . import xml
from .columns import as_text, legal
from .network import Network, Record
from .records import Records, settle_direction
from .source import Source, quoted
from .xml import Element


def read_graphml(file: Source) -> Network:
    root = xml.parse(file, "graphml")
    graph, keys, found = xml.only_graph(root), _Keys(root), Records()
    for element in graph.iter("{*}hyperedge"):
        raise InputError(f"line {element.sourceline}: hyperedges cannot be read")
    for node in graph.iter("{*}node"):
        record = keys.data(node, "node")
        if (parent := xml.parent_id(node)) is not None:
            record.setdefault("pid", parent)
        found.add_node(node.get("id"), record, node.sourceline)
    arrows = []
    for edge in graph.iter("{*}edge"):
        record = keys.data(edge, "edge")
        if (id_ := edge.get("id")) is not None:
            record.setdefault("id", id_)
        found.add_edge(edge.get("source"), edge.get("target"), record)
        said = edge.get("directed") or edge.getparent().get("edgedefault")
        arrows.append(said in ("true", "1", "directed"))
    directed = settle_direction(arrows, found.edges, graph.get("edgedefault") == "directed")
    network = found.network(file, xml.edge_lines(graph), directed)
    network.graph_data = keys.data(graph, "graph")
    return network


class _Keys:
    def __init__(self, root: Element) -> None:
        self.columns: dict[str, tuple[str, str]] = {}
        self.defaults: dict[str, Record] = {"node": {}, "edge": {}, "graph": {}}
        for key in root.iterfind("{*}key"):
            name, kind = key.get("attr.name") or key.get("id", ""), key.get("attr.type", "string")
            self.columns[key.get("id")] = name, kind
            default = xml.typed(key.findtext("{*}default"), kind, name, key)
            for owner, defaults in self.defaults.items():
                if default is not None and key.get("for", "all") in (owner, "all"):
                    defaults[name] = default

    def data(self, element: Element, owner: str) -> Record:
        record = self.defaults[owner].copy()
        for item in element.iterchildren("{*}data"):
            if (key := item.get("key")) not in self.columns:
                raise InputError(f"line {item.sourceline}: no key has the id {quoted(key)}")
            name, kind = self.columns[key]
            if len(item):
                record = _drawing(item) | record
            elif (value := xml.typed(item.text, kind, name, item)) is not None:
                record[name] = value
        return record


def _drawing(item: Element) -> Record:
    """The label and the place in one of yEd's drawings."""
    record = {}
    if label := item.findtext(".//{*}NodeLabel") or item.findtext(".//{*}EdgeLabel"):
        record["label"] = label.strip()
    if (box := item.find(".//{*}Geometry")) is not None:
        record |= {axis: xml.typed(box.get(axis), "double", axis, box) for axis in "xy"}
    return record


def write_graphml(G: nx.Graph, file: IO[bytes]) -> None:
    """NetworkX's writer, given only values that GraphML has a type for."""

    def plain(data: Mapping[Any, Any]) -> dict[str, Any]:
        values = (
            (key, value.item() if isinstance(value, np.generic) else value)
            for key, value in data.items()
        )
        return {
            legal(str(key)): value if isinstance(value, int | float) else legal(as_text(value))
            for key, value in values
            if not is_blank(value)
        }

    H = G.__class__()
    H.graph.update(
        plain(
            {
                key: value
                for key, value in G.graph.items()
                if key not in ("node_default", "edge_default")
            }
        )
    )
    H.add_nodes_from((legal(str(node)), plain(data)) for node, data in G.nodes(data=True))
    H.add_edges_from(
        (legal(str(u)), legal(str(v)), plain(data)) for u, v, data in G.edges(data=True)
    )
    nx.write_graphml(H, file, infer_numeric_types=True, named_key_ids=False)

"""Write GraphML, with each node's look in the attributes from which Gephi takes it."""

from collections.abc import Collection, Hashable, Iterator
from typing import Any

from ..columns import distinct_names, escape, keys_of, xml_attributes
from ..export import Columns, Export
from ..looks import Look, leftover, look_in
from ..structure import own_data

HEADER = """<?xml version="1.0" encoding="UTF-8"?>
<graphml xmlns="http://graphml.graphdrawing.org/xmlns">
"""


def graphml_document(export: Export) -> Iterator[str]:
    """The weights are those under ``weight``. Columns have their names for ids, as in Gephi's."""
    taken, fields = keys_of(export.records), export.structure["edge_fields"]
    looks = (
        dict(zip(export.looks, row, strict=True))
        for row in zip(*export.looks.values(), strict=True)
    )
    rows = zip(export.records, looks, export.own_looks, strict=True)
    nodes, graph = [_with_look(*row, taken) for row in rows], [own_data(export.G.graph)]
    columns = {"edge": export.edge_columns, "node": Columns(), "graph": Columns()}
    columns["node"].observe(nodes)
    columns["graph"].observe(graph)
    direction = "directed" if export.G.is_directed() else "undirected"
    fields = {f: fields[f] for f in ("id", "type")[: 1 + export.G.is_directed()] if f in fields}
    for key in fields.values():
        columns["edge"].pop(key, None)
    declarations, tags = _keys(columns)

    def cells(owner: str, records: Any) -> Any:
        return columns[owner].cells(records, tags[owner], "</data>")

    yield f'{HEADER}{declarations}<graph edgedefault="{direction}">\n'
    yield from cells("graph", graph)
    yield from map(
        '<node id="{}">{}</node>\n'.format, export.ids, cells("node", nodes), strict=True
    )
    for sources, targets, records in export.edges():
        heads = [_edge_fields(record, fields) if fields else "" for record in records]
        parts = export.ids[sources], export.ids[targets], heads, cells("edge", records)
        yield "".join(
            map('<edge source="{}" target="{}"{}>{}</edge>\n'.format, *parts, strict=True)
        )
    yield "</graph>\n</graphml>\n"


def _keys(columns: dict[str, Columns]) -> tuple[str, dict[str, dict[Hashable, str]]]:
    """The declarations, and the tag for each column. Ids are distinct in the whole file."""
    tags: dict[str, dict[Hashable, str]] = {owner: {} for owner in columns}
    lines, taken = "", {""}
    # The nodes' looks and the edges' weight have first claim to their names.
    for owner in "node", "edge", "graph":
        keys = [key for key, column in columns[owner].items() if column.kinds]
        names = distinct_names(keys)
        ids = distinct_names(names, taken | {"weight"} if owner == "node" else taken)
        taken.update(ids)
        for key, name, id_ in zip(keys, map(escape, names), map(escape, ids), strict=True):
            tags[owner][key] = f'<data key="{id_}">'
            type_ = columns[owner][key].type.replace("integer", "int")
            lines += f'<key id="{id_}" for="{owner}" attr.name="{name}" attr.type="{type_}"/>\n'
    return lines, tags


def _edge_fields(record: Any, fields: dict[str, str]) -> str:
    found = {field: record.get(key) for field, key in fields.items()}
    return xml_attributes({"id": found.get("id"), "directed": found.get("type") and "false"})


def _with_look(record: Any, look: Look, own: Look, taken: Collection[Any]) -> Any:
    """No look displaces data. The parts of a node's own that find no place stay in `viz`."""
    flat = dict(record)
    if "size" not in taken:
        flat["size"] = look["size"]
    if look.get("position") and not ("x" in taken or "y" in taken or "z" in taken):
        flat |= look["position"]
    if look.get("color"):
        rgb = {channel: look["color"][channel] for channel in "rgb"}
        is_old_colour = "color" in own and all(record.get(c) == own["color"][c] for c in rgb)
        if is_old_colour or not any(channel in taken for channel in rgb):
            flat |= rgb
    if "viz" in record:
        shown = [part for part, value in look_in(flat).items() if value == look.get(part)]
        flat["viz"] = leftover(record["viz"], shown)
    return flat

"""Join a table of attributes to a graph's nodes."""

import os
from collections.abc import Container
from typing import Any
from unicodedata import normalize

import networkx as nx
lazy import pandas as pd

from ...errors import InputError, InputTypeError, InputWarning
from ...graph.groups import is_blank
from ..names import find_name, plain, quoted, some
from ..network import Record
from ..source import Source, blaming
from .table import UNNAMED, find_table, open_grid

# In order of trust.
ID_NAMES = ("id", "nodeid", "node", "vertex", "name", "label")


def join_nodes(G: nx.Graph, nodes: Any, node_id: str | None, add: bool) -> None:
    """`nodes` is a `Source` or a DataFrame. Rows that match no node become nodes if `add`."""
    if isinstance(nodes, Source):
        rows, name = read_node_table(nodes, node_id, G), os.fspath(nodes.path)
    elif hasattr(nodes, "columns") and hasattr(nodes, "to_dict"):
        with blaming(name := "the nodes table"):
            rows = _from_frame(nodes, node_id, G)
    else:
        raise InputTypeError(
            f"nodes must be a file's name or a DataFrame, not {type(nodes).__name__}"
        )
    strangers, bare = [id_ for id_ in rows if id_ not in G], [id_ for id_ in G if id_ not in rows]
    G.add_nodes_from((id_, record) for id_, record in rows.items() if add or id_ in G)
    faults = []
    if strangers:
        fate = "added as isolated nodes" if add else "left out"
        faults.append(
            f"{len(strangers)} of its ids match no node and were {fate} ({some(strangers)})"
        )
    if bare:
        faults.append(f"{len(bare)} of the graph's nodes have no row ({some(bare)})")
    if faults:
        InputWarning("; ".join(faults), file=name).issue()


def read_node_table(file: Source, node_id: str | None, G: Container[str]) -> dict[str, Record]:
    """Each id's attributes."""
    with blaming(file.path):
        try:
            return _from_file(file, node_id, G)
        except InputError as error:
            for option in "sheet", "encoding":
                error.advice = error.advice.replace(f"{{{option}=", f"{{node_{option}=")
            # The other options are the graph's alone.
            if any(option.startswith(("format", "separator")) for option in error.options):
                error.advice = "save it as CSV in UTF-8, with quotes round any value with a comma"
            raise


def _from_file(file: Source, node_id: str | None, G: Container[str]) -> dict[str, Record]:
    wanted = {plain(node_id)} if node_id else set(ID_NAMES)
    table = find_table(
        open_grid(file, usual_sheet="nodes"),
        file,
        lambda row: any(
            plain(cell) in wanted and cell not in G and not cell.isdigit() for cell in row
        ),
        lambda rows: rows[0][0] not in G,
    ).without_total()
    firsts = {name: column.to_pylist() for name, column in table.columns.items()}
    column = _id_column(firsts, node_id, G)
    records = table.records({name: name for name in table.columns if name != column})
    return _by_id(table.ids(column, "id").to_pylist(), records, table.place, G)


def _from_frame(frame: Any, node_id: str | None, G: Container[str]) -> dict[str, Record]:

    # The index may hold the ids. Mere row numbers are used only if no column is named like one.
    if frame.index.name is not None or not pd.api.types.is_integer_dtype(frame.index):
        frame = frame.reset_index(drop=frame.index.name in frame.columns)
    elif node_id is None and not any(plain(name) in ID_NAMES for name in frame.columns):
        firsts = frame.iloc[:, :1].to_numpy().ravel()
        if _matches(frame.index, G) == len(frame) > _matches(firsts, G):
            frame = frame.reset_index()
    frame = frame.rename(columns=str)
    if not frame.columns.is_unique:
        raise InputError("two columns have the same name")
    column = _id_column({name: frame[name] for name in frame.columns}, node_id, G)
    for at in frame[column].isna().to_numpy().nonzero()[0][:1]:
        raise InputError("the id is blank", place=f"row {at + 1}")
    records = [
        {key: value for key, value in row.items() if key != column and not is_blank(value)}
        for row in frame.to_dict("records")
    ]
    return _by_id(list(frame[column]), records, lambda at: f"row {at + 1}", G)


def _matches(ids: Any, G: Container[str]) -> int:
    return sum(_node(id_, G) in G for id_ in set(map(str, ids)))


def _node(id_: str, G: Container[str]) -> str:
    """The id, or else the node that it stands for: `1` for `1.0`, and `@a` for our CSV's `'@a`."""
    if id_ in G:
        return id_
    spellings = id_.removesuffix(".0"), f"{id_}.0", id_.removeprefix("'")
    accents = normalize("NFC", id_), normalize("NFD", id_)
    return next((text for text in spellings + accents if text in G), id_)


def _id_column(columns: dict[str, Any], node_id: str | None, G: Container[str]) -> str:
    """Of the columns named like ids and the first, the one that matches the most nodes."""
    if node_id is not None:
        return find_name(columns, node_id, "node_id")
    likely = [name for usual in ID_NAMES for name in columns if plain(name) == usual]
    counts = {
        name: _matches(columns[name], G) for name in dict.fromkeys(likely + list(columns)[:1])
    }
    best = max(counts, key=counts.__getitem__)
    # Row numbers match nodes that are numbers, by chance.
    by_chance = best == UNNAMED and any(
        _matches(ids, G) >= counts[best] and list(map(str, ids)) != list(map(str, columns[best]))
        for ids in columns.values()
    )
    if by_chance or not (likely or counts[best]):
        raise InputError(
            f"one of the columns {some(columns, 10)} must hold the ids", "name it with {node_id=}"
        )
    return best


def _by_id(
    ids: list[Any], records: list[Record], place: Any, G: Container[str]
) -> dict[str, Record]:
    rows: dict[str, Record] = {}
    ids = [_node(str(id_), G) for id_ in ids]
    for at, (id_, record) in enumerate(zip(ids, records, strict=True)):
        # Gephi's Label is the label of GEXF and of our results.
        if "Label" in record and "label" not in record:
            record["label"] = record.pop("Label")
        if rows.setdefault(id_, record) != record:
            raise InputError(
                f"the id {quoted(id_)} comes again with other values",
                "keep one row, or name another column with {node_id=}",
                place=place(at),
            )
    return rows

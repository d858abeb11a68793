"""Join a table of attributes to a graph's nodes."""

import os
from typing import Any

import networkx as nx

from ..errors import InputError, InputTypeError
from ..graph.groups import is_blank
from .network import Record
from .records import find_name
from .source import Source, blaming, quoted, some, warn
from .tables import find_table, looks_like_header, open_grid, plain

# In order of trust.
ID_NAMES = ("id", "nodeid", "node", "vertex", "name", "label")


def join_nodes(G: nx.Graph, nodes: Any, node_id: str | None, like: Source, add: bool) -> None:
    """Rows that match no node become isolated nodes if `add`. `like` is the graph's own file."""
    if isinstance(nodes, str | os.PathLike):
        with blaming(nodes):
            rows, name = (
                _from_file(Source(nodes, decimal=like.decimal, encoding=like.encoding), node_id, G),
                os.fspath(nodes),
            )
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
        warn(f"{name}: {'; '.join(faults)}")


def _from_file(file: Source, node_id: str | None, G: nx.Graph) -> dict[str, Record]:
    wanted = {plain(node_id)} if node_id else set(ID_NAMES)
    table = find_table(
        open_grid(file, usual_sheet="nodes"),
        file,
        lambda row: any(
            plain(cell) in wanted and cell not in G and not cell.isdigit() for cell in row
        ),
        lambda rows: False if rows[0][0] in G else looks_like_header(rows) or None,
    )
    firsts = {name: map(str, column.to_pylist()) for name, column in table.columns.items()}
    column = _id_column(firsts, node_id, G)
    records = table.records({name: name for name in table.columns if name != column})
    return _by_id(table.ids(column, "id").to_pylist(), records, table.place)


def _from_frame(frame: Any, node_id: str | None, G: nx.Graph) -> dict[str, Record]:
    import pandas as pd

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
        raise InputError(f"row {at + 1}: the id is blank")
    records = [
        {key: value for key, value in row.items() if key != column and not is_blank(value)}
        for row in frame.to_dict("records")
    ]
    return _by_id(list(map(str, frame[column])), records, lambda at: f"row {at + 1}")


def _matches(ids: Any, G: nx.Graph) -> int:
    return sum(id_ in G for id_ in set(map(str, ids)))


def _id_column(columns: dict[str, Any], node_id: str | None, G: nx.Graph) -> str:
    """Of the columns named like ids and the first, the one that matches the most nodes."""
    if node_id is not None:
        return find_name(columns, node_id, "node_id")
    likely = [name for usual in ID_NAMES for name in columns if plain(name) == usual]
    counts = {
        name: _matches(columns[name], G) for name in dict.fromkeys(likely + list(columns)[:1])
    }
    if not likely and not any(counts.values()):
        raise InputError(
            f"which of the columns {some(columns, 10)} holds the ids? Name it with node_id="
        )
    return max(counts, key=counts.__getitem__)


def _by_id(ids: list[str], records: list[Record], place: Any) -> dict[str, Record]:
    rows: dict[str, Record] = {}
    for at, (id_, record) in enumerate(zip(ids, records, strict=True)):
        # Gephi's Label is the label of GEXF and of our results.
        if "Label" in record and "label" not in record:
            record["label"] = record.pop("Label")
        if rows.setdefault(id_, record) != record:
            raise InputError(
                f"{place(at)}: the id {quoted(id_)} comes again with other values; "
                "keep one row, or name another column with node_id="
            )
    return rows

"""`--points`: a table of coordinates as a similarity graph."""

from argparse import Namespace
from dataclasses import replace

import networkx as nx
import numpy as np
import pandas as pd

from ..errors import InputError, InputWarning
from ..io.names import some
from ..io.tables.cells import Table
from ..io.tables.formatted import Reading, read_numbers
from ..io.tables.summaries import summary_rows
from ..io.tables.table import UNNAMED
from ..points.graph import graph_from_points
from ..runtime.arrays import Array
from .point_columns import coordinate_columns, measures

ID_NAMES = "id", "name", "node", "index"


def graph_of(table: Table, options: Namespace) -> tuple[nx.Graph, str]:
    """Numeric columns are coordinates, and all columns become attributes."""
    id_column = options.node_id and table.find(options.node_id, "node_id")
    columns = [table.find(name, "columns") for name in options.columns or ()]
    if not columns and id_column != UNNAMED:
        table = _with_index_named(table)
    table, readings = _without_summaries(table, columns)
    attributes = table.to_pandas()
    if id_column := id_column or _usual_id_column(attributes):
        attributes = attributes.set_index(id_column)
        if attributes.index.has_duplicates:
            repeated = attributes.index[attributes.index.duplicated()].tolist()
            raise InputError(f"the id {repeated[0]!r} names two rows")
    columns = columns or coordinate_columns(readings, id_column)
    coordinates = {
        name: _sure_values(table, name, readings[name], attributes.index) for name in columns
    }
    G = graph_from_points(
        pd.DataFrame(coordinates, attributes.index), n_neighbors=options.neighbors,
        metric=options.metric, kernel=options.kernel, seed=options.seed,
    )  # fmt: skip
    nx.set_node_attributes(G, attributes.to_dict("index"))
    others = [name for name in attributes if name not in coordinates]
    return G, (
        f"{len(G):,} points, with coordinates from columns {some(columns, 10)}, "
        f"joined by {G.number_of_edges():,} undirected edges"
        + (f"; ids from column {id_column!r}" if id_column else "")
        + (f"; only as attributes: {some(others, len(others))}" if others else "")
    )


def _with_index_named(table: Table) -> Table:
    """pandas and R save the rows' names without a heading. Without a header, there is a "2"."""
    numbered = "2" in table.columns and "0" not in table.columns
    if len(table.columns) == 1 or numbered or "index" in table.columns:
        return table
    first, *others = table.columns
    names = "index" if first in (UNNAMED, f"{UNNAMED}_") else first, *others
    return replace(table, columns=dict(zip(names, table.columns.values(), strict=True)))


def _without_summaries(table: Table, columns: list[str]) -> tuple[Table, dict[str, Reading]]:
    readings = read_numbers(table)
    if not (rows := summary_rows(table, readings, columns or measures(readings))):
        return table, readings
    places = ", ".join(map(table.place, rows))
    InputWarning(f"not taken as points, since they sum up other rows: {places}").issue()
    table = table.keeping(np.setdiff1d(np.arange(len(table)), rows))
    return table, read_numbers(table)


def _usual_id_column(table: pd.DataFrame) -> str | None:
    names = (name for usual in ID_NAMES for name in table if name.lower() == usual)
    return next((name for name in names if table[name].is_unique), None)


def _sure_values(table: Table, name: str, reading: Reading, ids: pd.Index) -> Array:
    """Or an error that names the cell."""
    fault, at = reading.fault, reading.misfit
    if not fault and (blank := np.isnan(reading.values)).any():
        at = int(blank.argmax())
        advice = "fill it in, delete the row, or name other {columns=}"
        fault = InputError("the number is missing", advice, place=table.place(at))
    if not fault:
        return reading.values
    if at is not None and ids.name and pd.notna(ids[at]):
        fault.place += f", row {ids.tolist()[at]!r}"
    fault.place += f", column {name!r}"
    raise fault

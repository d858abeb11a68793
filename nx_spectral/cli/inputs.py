"""What a command reads."""

import os
import warnings
from argparse import Namespace
from typing import Any

import networkx as nx

from ..errors import InputError
from ..graph.prepared import PreparedGraph
from ..progress import announce
from .parser import EXAMPLES

TABLE_OPTIONS = "separator", "decimal", "encoding", "sheet", "header"
GRAPH_OPTIONS = *TABLE_OPTIONS, "format", "source", "target", "weight", "directed"
# In a table of points, numbers under these headings name a point or its class.
NOT_COORDINATES = {"id", "name", "label", "class", "cluster", "group", "target", "index", ""}


def read_input(options: Namespace, needs_graph: bool) -> nx.Graph | PreparedGraph:
    """A NetworkX graph if the outputs need one, and otherwise whatever is quickest."""
    announce("Reading")
    if options.nodes and (options.points or options.file in EXAMPLES):
        raise InputError("--nodes joins a table to a graph file, not to points or an example")
    if options.file in EXAMPLES:
        return getattr(nx, EXAMPLES[options.file])()
    if options.points:
        return _read_points(options)
    from ..readers.read import read_graph, read_snapshot

    if needs_graph or options.nodes or options.unweighted:
        return read_graph(options.file, options.nodes, **_given(options, *GRAPH_OPTIONS, "node_id"))
    return read_snapshot(options.file, **_given(options, *GRAPH_OPTIONS))


def read_groups(options: Namespace, nodes: Any) -> Any:
    """The name of an attribute, or a dict from a table whose first column holds the ids."""
    if not os.path.isfile(options.groups):
        return options.groups
    from ..readers.tables import read_table

    table = read_table(options.groups)
    if table.shape[1] < 2:
        raise InputError(f"{options.groups}: needs a column of node ids and one of groups")
    named = [name for name in ("spectral_cluster", "group", "cluster") if name in table.columns]
    labels = table[named[0]] if named else table.iloc[:, 1]
    # Our own CSV files put an apostrophe before an id that looks like a formula.
    by_text = {f"'{node}": node for node in nodes} | {str(node): node for node in nodes}
    return labels.set_axis([by_text.get(str(text), text) for text in table.iloc[:, 0]])


def _given(options: Namespace, *names: str) -> dict[str, Any]:
    return {name: value for name in names if (value := getattr(options, name)) is not None}


def _read_points(options: Namespace) -> nx.Graph:
    """Numeric columns are coordinates, and all columns become attributes."""
    import pandas as pd

    from ..points.graph import graph_from_points
    from ..readers.tables import read_table

    table = read_table(options.file, **_given(options, *TABLE_OPTIONS)).rename(columns=str)
    for name in (*(options.columns or ()), *filter(None, [options.node_id])):
        if name not in table.columns:
            raise InputError(f"{options.file}: no column {name!r}; there are {list(table.columns)}")
    ids = [name for name in table if name.lower() in ("id", "name") and table[name].is_unique]
    if id_column := options.node_id or next(iter(ids), None):
        table = table.set_index(id_column)
    # A column that is mostly numbers counts, so that a slip in it is reported and not dropped.
    numbers = table.apply(pd.to_numeric, errors="coerce")
    numeric = [name for name in table if 2 * numbers[name].count() > table[name].count()]
    columns = options.columns or [name for name in numeric if name.lower() not in NOT_COORDINATES]
    if not columns:
        raise InputError(
            f"{options.file}: no column of numbers; name the coordinates with --columns"
        )
    if not options.columns and (left_out := [name for name in numeric if name not in columns]):
        warnings.warn(
            f"not taken as coordinates: {', '.join(left_out)} (see --columns)", stacklevel=1
        )
    coordinates = numbers[columns].astype(object).where(numbers[columns].notna(), table[columns])
    try:
        G = graph_from_points(
            coordinates, n_neighbors=options.neighbors, metric=options.metric,
            kernel=options.kernel, seed=options.seed,
        )  # fmt: skip
    except InputError as error:
        raise InputError(f"{options.file}: {error}") from None
    nx.set_node_attributes(G, table.to_dict("index"))
    return G

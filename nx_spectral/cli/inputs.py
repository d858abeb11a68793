"""What a command reads."""

import os
from argparse import Namespace
from typing import Any

import networkx as nx

from ..errors import InputError
from ..graph.prepared import PreparedGraph
from ..runtime.progress import announce
from .parser import EXAMPLES

TABLE_OPTIONS = "separator", "decimal", "encoding", "sheet", "header"
GRAPH_OPTIONS = *TABLE_OPTIONS, "format", "source", "target", "weight", "directed"
NODE_OPTIONS = "node_id", "node_sheet", "node_encoding"
GROUP_NAMES = "spectralcluster", "group", "cluster", "community", "modularityclass"


def reads_graph_file(options: Namespace) -> bool:
    return not (options.points or options.file in EXAMPLES)


def read_input(options: Namespace, needs_graph: bool) -> nx.Graph | PreparedGraph:
    """A NetworkX graph if the outputs need one, and otherwise whatever is quickest."""
    announce("Reading")
    if options.nodes and not reads_graph_file(options):
        raise InputError("--nodes joins a table to a graph file, not to points or an example")
    if options.file in EXAMPLES:
        return getattr(nx, EXAMPLES[options.file])()
    if options.points:
        return _read_points(options)
    from ..io.read import read_for_nodes, read_graph

    given = _given(options, *GRAPH_OPTIONS)
    if options.unweighted:
        given["weight"] = False
    if needs_graph or options.nodes:
        return read_graph(options.file, options.nodes, **given, **_given(options, *NODE_OPTIONS))
    return read_for_nodes(options.file, **given)


def read_groups(options: Namespace, nodes: Any) -> Any:
    """The name of an attribute, or a dict from a table of ids and groups."""
    is_table = options.groups.lower().endswith((".csv", ".tsv", ".xlsx", ".parquet"))
    if not (is_table or os.path.isfile(options.groups)):
        return options.groups
    from ..io.source import Source, some
    from ..io.tables.node_tables import read_node_table
    from ..io.tables.table import UNNAMED, plain

    encoding = options.node_encoding or options.encoding
    file = Source(options.groups, encoding=encoding, sheet=options.node_sheet)
    by_text = {str(node): node for node in nodes}
    rows = read_node_table(file, options.node_id, by_text)
    names = list({name: None for row in rows.values() for name in row if name != UNNAMED})
    names = [name for usual in GROUP_NAMES for name in names if plain(name) == usual][:1] or names
    if len(names) != 1:
        raise InputError(
            f"{options.groups}: which column holds the groups ({some(names) or 'none is left'})? "
            "Join the table with --nodes, and name the column with --groups"
        )
    return {by_text.get(id_, id_): row.get(names[0]) for id_, row in rows.items()}


def _given(options: Namespace, *names: str) -> dict[str, Any]:
    return {name: value for name in names if (value := getattr(options, name)) is not None}


def _read_points(options: Namespace) -> nx.Graph:
    from ..io.source import blaming
    from ..io.tables.table import read_table
    from .point_files import graph_of

    table = read_table(options.file, **_given(options, *TABLE_OPTIONS))
    with blaming(options.file):
        return graph_of(table.rename(columns=str), options)

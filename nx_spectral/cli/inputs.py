"""What a command reads."""

import os
from argparse import Namespace
from dataclasses import fields
from typing import Any

import networkx as nx

from ..errors import InputError
from ..graph.prepared import PreparedGraph
from ..graph.weights import Weight
from ..io.names import plain, some
from ..io.read import finish, read_network
from ..io.source import Source, blaming
from ..io.structure import ACCOUNT
from ..runtime.progress import announce
from .parser import EXAMPLES
lazy from ..io.tables.node_tables import read_node_table
lazy from ..io.tables.table import UNNAMED, read_table
lazy from .point_files import graph_of

TABLE_EXTENSIONS = ".csv", ".tsv", ".xlsx", ".xls", ".ods", ".parquet"
GRAPH_EXTENSIONS = ".gexf", ".graphml"
GROUP_NAMES = "spectralcluster", "group", "cluster", "community", "modularityclass"


def reads_graph_file(options: Namespace) -> bool:
    return not (options.points or options.file in EXAMPLES)


def weight_of(options: Namespace) -> Weight:
    """A file's weights are simply not read, so its repeated rows still add up."""
    return None if options.unweighted and not reads_graph_file(options) else "weight"


def read_input(options: Namespace, needs_graph: bool) -> tuple[nx.Graph | PreparedGraph, str]:
    """A NetworkX graph if the outputs need one, or else whatever is quickest; and what it is."""
    announce("Reading")
    if options.nodes and not reads_graph_file(options):
        raise InputError("--nodes joins a table to a graph file, not to points or an example")
    if options.file in EXAMPLES:
        G = getattr(nx, EXAMPLES[options.file])()
        weights = "with" if nx.is_weighted(G) and not options.unweighted else "no"
        return G, f"{len(G)} nodes and {G.number_of_edges()} undirected edges, {weights} weights"
    if options.points:
        return _read_points(options)
    network = read_network(_source(options))
    has_sides = network.sides is not None and (options.output or options.command == "track")
    if (
        needs_graph
        or has_sides
        or options.nodes
        or network.node_table
        or any(network.node_data or ())
    ):
        G = finish(network, options.nodes and _beside(options, options.nodes), options.node_id)
        return G, G.graph[ACCOUNT]
    with blaming(options.file):
        graph, edges = network.to_snapshot()
    return graph, network.account(len(graph), edges)


def _source(options: Namespace) -> Source:
    given = {option.name: getattr(options, option.name) for option in fields(Source)[1:]}
    given["weight"] = False if options.unweighted else options.weight
    return Source(options.file, **given)


def _beside(options: Namespace, path: str) -> Source:
    return _source(options).beside(path, options.node_encoding, options.node_sheet)


def named_groups(options: Namespace) -> list[str]:
    """The attributes and files that the options name as holding groups."""
    return list(filter(None, map(vars(options).get, ("groups", "known", "start"))))


def names_file(given: str) -> bool:
    return Source(given).suffix in TABLE_EXTENSIONS + GRAPH_EXTENSIONS or os.path.isfile(given)


def read_groups(options: Namespace, given: str, nodes: Any) -> Any:
    """The name of an attribute, or a dict from a file of ids and groups."""
    if not names_file(given):
        return given
    by_text = {str(node): node for node in nodes}
    file = _beside(options, given)
    if file.suffix in GRAPH_EXTENSIONS:
        rows = finish(read_network(Source(given, weight=False, max_bytes=file.max_bytes)))._node
        unnamed = None
    else:
        rows, unnamed = read_node_table(file, options.node_id, by_text), UNNAMED
    names = list({name: None for row in rows.values() for name in row if name != unnamed})
    usual = [name for usual in GROUP_NAMES for name in names if plain(name) == usual]
    if not usual and file.suffix in GRAPH_EXTENSIONS:
        raise InputError("its nodes have no spectral_cluster or other groups", file=given)
    if len(names := usual[:1] or names) != 1:
        raise InputError(
            f"{given}: which column holds the groups ({some(names) or 'none is left'})? "
            "Join the table with --nodes, and name the column in place of the file"
        )
    return {by_text.get(id_, id_): row.get(names[0]) for id_, row in rows.items()}


def _read_points(options: Namespace) -> tuple[nx.Graph, str]:
    table = read_table(_source(options))
    with blaming(options.file):
        return graph_of(table, options)

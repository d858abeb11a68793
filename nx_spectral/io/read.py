"""Read a graph from a file of any known format."""

import os
import re
from importlib import import_module
from typing import Any, Literal

import networkx as nx

from ..errors import InputError
from ..runtime.collector import building_records
from .files import FilePath
from .network import Network
from .source import Source, blaming
from .structure import ACCOUNT
lazy from .tables.node_tables import join_nodes

TABLES = (
    "csv", "tsv", "xlsx", "xls", "ods", "parquet",
    "edgelist", "snap", "konect", "adjacency", "incidence", "adjlist", "sif",
)  # fmt: skip
# Each reader's module and name. It is imported only when it is needed, with its libraries.
READERS = {
    "gexf": "gexf.reader.read_gexf", "graphml": "graphml.reader.read_graphml",
    "gml": "gml.read_gml", "pajek": "pajek.read_pajek", "metis": "metis.read_metis",
    "mtx": "matrix_market.read_matrix_market", "dicts": "dict_lists.read_dict_list",
    **dict.fromkeys(TABLES, "tables.layouts.read_table_graph"),
}  # fmt: skip
EXTENSIONS = {
    ".gexf": "gexf", ".graphml": "graphml", ".gml": "gml", ".net": "pajek", ".pajek": "pajek",
    ".mtx": "mtx", ".mm": "mtx", ".graph": "metis", ".mgraph": "metis", ".metis": "metis",
    ".adjlist": "adjlist", ".sif": "sif",
}  # fmt: skip
# How a format starts, for files whose names do not tell.
SIGNATURES = {
    "gexf": rb"(?s)\W*<.*<gexf\b", "graphml": rb"(?s)\W*<.*<graphml\b",
    "gml": rb'(?:\w+ .*\s+){0,3}graph\s*\[\s', "mtx": rb"(?i)%%MatrixMarket",
    "pajek": rb"(?i)(?:%.*\s+)*+\*(?:vertices|network)\s",
    "dicts": rb"(?:#.*\n)*+\S+ \S+ \{(?:\}|'.*\})\s",
}  # fmt: skip
# Formats that would give nonsense if they were read as tables.
FOREIGN = (
    ".col",
    ".dl",
    ".dot",
    ".gdf",
    ".gephi",
    ".gr",
    ".gv",
    ".html",
    ".json",
    ".tar",
    ".xml",
    ".zip",
)


def read_graph(
    path: FilePath,
    nodes: Any = None,
    *,
    format: str | None = None,
    source: str | None = None,
    target: str | None = None,
    weight: str | Literal[False] | None = None,
    header: bool | None = None,
    comments: bool | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    directed: bool | None = None,
    bipartite: bool | None = None,
    sheet: str | int | None = None,
    max_bytes: float | None = None,
    node_id: str | None = None,
    node_sheet: str | int | None = None,
    node_encoding: str | None = None,
) -> nx.Graph:
    """Read a table of edges, a matrix, an adjacency list, or a file of another graph program.

    Nodes are text, and weights are floats under ``"weight"``. The options are needed only where
    a file is ambiguous, and the error then names the one to give. ``G.graph["spectral_read"]``
    says in one line what was read.

    Parameters
    ----------
    path : path
        A name that ends in .gz, .bz2 or .xz is decompressed.
    nodes : path or DataFrame, optional
        A table of node attributes. One warning reports the ids that match nothing.
    format : str, optional
        One of csv, tsv, xlsx, xls, ods, parquet, edgelist, snap, konect, adjacency, incidence,
        adjlist, sif, gexf, graphml, gml, pajek, mtx and metis. By default it is found.
    source, target, weight, node_id : str, optional
        Names of columns; "1", "2" and so on without a header. ``weight=False`` reads no weights.
    header : bool, optional
        Whether the table's first row names its columns.
    comments : bool, optional
        Whether every line that starts with # or % is a comment, or none is.
    separator, decimal : str, optional
        What parts the cells, and the decimal mark.
    encoding : str, optional
        By default UTF-8, or what an XML file declares.
    directed : bool, optional
        By default the graph is directed only if the file says so.
    bipartite : bool, optional
        Whether the two ends, or a matrix's rows and columns, are different kinds of thing.
    sheet : str or int, optional
        A workbook's sheet, by name or counted from 1.
    max_bytes : float, optional
        The most that a compressed file may unpack to; by default 100 times its size, or 250 MB.
    node_sheet, node_encoding : optional
        The same for `nodes`. By default it has the graph's encoding.

    Examples
    --------
    >>> import pathlib, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = pathlib.Path(folder, "calls.csv")
    ...     _ = path.write_text("From;To;Weight\\n007;M;1,5\\nM;007;2\\n")
    ...     list(read_graph(path).edges(data=True))
    [('007', 'M', {'weight': 3.5})]
    """
    file = Source(
        path, format, source, target, weight, header, comments, separator, decimal, encoding,
        directed, bipartite, sheet, max_bytes,
    )  # fmt: skip
    if isinstance(nodes, str | os.PathLike):
        nodes = file.beside(nodes, node_encoding, node_sheet)
    return finish(read_network(file), nodes, node_id)


@building_records()
def finish(network: Network, nodes: Any = None, node_id: str | None = None) -> nx.Graph:
    """The NetworkX graph, with the attributes of any tables of nodes."""
    G = network.to_networkx()
    for table, column in (network.node_table, None), (nodes, node_id):
        if table is not None:
            join_nodes(G, table, column, add=not network.lists_all_nodes)
    G.graph[ACCOUNT] = network.account(len(G), G.number_of_edges())
    return G


@building_records()
def read_network(file: Source) -> Network:
    with blaming(file.path):
        file.format = _format_of(file)
        module, _, name = READERS[file.format or "csv"].rpartition(".")
        network: Network = getattr(import_module(f".{module}", __package__), name)(file)
        if file.bipartite and network.sides is None:
            raise InputError("this file names its own nodes", "leave out {bipartite=True}")
    if file.directed is not None:
        network.directed = file.directed
    if network.repeats == "mirrored":
        network.drop_mirrors()
    return network


def _format_of(file: Source) -> str | None:
    """None for a table whose layout is still to be found."""
    said = None if file.format is None else str(file.format).lower()
    if said in (None, "edgelist") and (said or file.suffix not in EXTENSIONS):
        for name, start in SIGNATURES.items():
            if (not said or name == "dicts") and re.match(start, file.data[:4096]):
                return name
    if said not in (None, *READERS) or (not said and file.suffix in FOREIGN):
        formats = ", ".join(name for name in READERS if name != "dicts")
        raise InputError(
            f"{said or file.suffix} is not a known format",
            f"if the file is one of {formats}, say so with {{format=}}",
        )
    return said or EXTENSIONS.get(file.suffix)

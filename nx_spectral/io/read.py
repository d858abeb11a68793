"""Read a graph from a file of any known format."""

import os
from typing import Any, Literal

import networkx as nx

from ..errors import InputError
from ..graph.prepared import PreparedGraph
from .files import FilePath
from .network import Network
from .source import Source, blaming

TABLES = ("csv", "tsv", "xlsx", "parquet", "edgelist", "snap", "konect", "adjacency")
FORMATS = (*TABLES, "gexf", "graphml", "gml", "pajek", "mtx", "metis")
# Any other file is read as a table.
EXTENSIONS = {
    ".gexf": "gexf", ".graphml": "graphml", ".gml": "gml", ".net": "pajek", ".pajek": "pajek",
    ".mtx": "mtx", ".mm": "mtx", ".graph": "metis", ".metis": "metis",
}  # fmt: skip
# Formats that would give nonsense if they were read as tables.
FOREIGN = (
    ".adjlist", ".dl", ".dot", ".gdf", ".gephi", ".gv", ".html", ".json", ".ods", ".paj", ".tar",
    ".xls", ".xml", ".zip",
)  # fmt: skip


def read_graph(
    path: FilePath,
    nodes: Any = None,
    *,
    format: str | None = None,
    source: str | None = None,
    target: str | None = None,
    weight: str | Literal[False] | None = None,
    header: bool | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    directed: bool | None = None,
    sheet: str | int | None = None,
    node_id: str | None = None,
    node_sheet: str | int | None = None,
    node_encoding: str | None = None,
) -> nx.Graph:
    """Read an edge table, an adjacency matrix, GEXF, GraphML, GML, Pajek, Matrix Market or METIS.

    Nodes are text, and weights are floats under ``"weight"``. The options are needed only where
    a file is ambiguous, and the error then names the one to give.

    Parameters
    ----------
    path : path
        A name that ends in .gz, .bz2 or .xz is decompressed.
    nodes : path or DataFrame, optional
        A table of node attributes. One warning reports the ids that match nothing.
    format : str, optional
        One of csv, tsv, xlsx, parquet, edgelist, snap, konect, adjacency, gexf, graphml, gml,
        pajek, mtx and metis. By default the extension decides.
    source, target, weight, node_id : str, optional
        Names of columns; "1", "2" and so on without a header. ``weight=False`` reads no weights.
    header : bool, optional
        Whether the table's first row names its columns.
    separator, decimal : str, optional
        What parts the cells, and the decimal mark.
    encoding : str, optional
        By default UTF-8, or what an XML file declares.
    directed : bool, optional
        By default the graph is directed only if the file says so.
    sheet : str or int, optional
        A workbook's sheet, by name or counted from 1.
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
    with blaming(path):
        file = Source(
            path, source, target, weight, header, separator, decimal, encoding, directed, sheet
        )
        network = _read(file, format)
        G = network.to_networkx()
    if nodes is not None:
        from .tables.node_tables import join_nodes

        if isinstance(nodes, str | os.PathLike):
            nodes = Source(
                nodes, decimal=decimal, encoding=node_encoding or encoding, sheet=node_sheet
            )
        join_nodes(G, nodes, node_id, add=not network.lists_all_nodes)
    return G


def read_for_nodes(
    path: FilePath, *, format: str | None = None, **options: Any
) -> nx.Graph | PreparedGraph:
    """A snapshot, unless that would lose attributes of the nodes."""
    with blaming(path):
        network = _read(Source(path, **options), format)
        return network.to_networkx() if any(network.node_data or ()) else network.to_snapshot()


def _read(file: Source, format: str | None) -> Network:
    if format is not None and (format := str(format).lower()) not in FORMATS:
        raise InputError(f"format={format!r} is not one of {', '.join(FORMATS)}")
    if format is None and file.name.suffix in FOREIGN and file.data:
        raise InputError(
            f"{file.name.suffix} is not a known format; "
            f"if it is one of {', '.join(FORMATS)}, say so with format="
        )
    network = _read_format(file, format or EXTENSIONS.get(file.name.suffix))
    if file.directed is not None:
        network.directed = file.directed
    return network


def _read_format(file: Source, format: str | None) -> Network:
    # Imported here, so that each format loads only the libraries that it needs.
    match format:
        case "gexf":
            from .gexf.reader import read_gexf as read
        case "graphml":
            from .graphml import read_graphml as read
        case "gml":
            from .gml import read_gml as read
        case "pajek":
            from .pajek import read_pajek as read
        case "mtx":
            from .matrices import read_matrix_market as read
        case "metis":
            from .matrices import read_metis as read
        case _:
            return _read_table(file, format)
    return read(file)


def _read_table(file: Source, format: str | None) -> Network:
    from .dict_lists import is_dict_list, read_dict_list
    from .tables.adjacency import is_matrix, read_adjacency
    from .tables.edge_tables import read_edges
    from .tables.table import open_grid

    if format in (None, "edgelist") and is_dict_list(file):
        return read_dict_list(file)
    layout_only = format in ("edgelist", "snap", "konect", "adjacency")
    grid = open_grid(file, None if layout_only else format, usual_sheet="edges")
    may_be_matrix = not (layout_only or file.source or file.target)
    if format == "adjacency" or (may_be_matrix and is_matrix(grid)):
        return read_adjacency(grid, file)
    return read_edges(grid, file)

"""Tell from its first rows how a table holds a graph, and read it that way."""

from contextlib import suppress
from dataclasses import replace

from ...errors import InputError
from ..metis import read_metis
from ..network import Network
from ..source import Source
from .binary import Sheet
from .edge_tables import KONECT_HEADING, read_edges
from .ends import names_the_ends
from .grid import Grid, Row, trimmed
from .lists import list_layouts, read_lists
from .matrices import matrix_layouts, read_matrix
from .table import open_grid

LAYOUTS = ("edgelist", "snap", "konect", "adjacency", "incidence", "adjlist", "sif")
# Ends are named among the first cells, and a matrix may have thousands more.
SEARCHED_CELLS = 20


def read_table_graph(file: Source) -> Network:
    grid = open_grid(file, usual_sheet="edges")
    rows = list(map(trimmed, grid.sample))
    if file.format not in LAYOUTS and grid.separator in (" ", "\t") and _may_be_metis(rows):
        with suppress(InputError):  # where it succeeds, its counts and its symmetry leave no doubt
            return read_metis(file)
    layout = file.format if file.format in LAYOUTS else _find_layout(grid, file, rows)
    if layout in ("adjacency", "incidence"):
        return read_matrix(grid, file, layout == "incidence" or bool(file.bipartite))
    if layout in ("adjlist", "sif"):
        return read_lists(grid, file, layout == "sif")
    network = read_edges(grid, file)
    if isinstance(grid, Sheet) and any(row[:2] == ["Vertex 1", "Vertex 2"] for row in rows):
        _add_nodexl_sheets(network, grid, file)
    return network


def _find_layout(grid: Grid, file: Source, rows: list[Row]) -> str:
    if file.source or file.target or file.names_weight or KONECT_HEADING.match(grid.heading):
        return "edgelist"
    has_header = file.header or any(
        names_the_ends(grid, file, row[:SEARCHED_CELLS]) for row in rows
    )
    as_list = [] if has_header else list_layouts(rows)
    layouts = as_list if len(as_list) == 1 else matrix_layouts(grid) or as_list or ["edgelist"]
    if len(layouts) > 1:
        options = " or ".join(f"{{format={layout!r}}}" for layout in layouts)
        cause = "these rows can be read in two ways"
        raise InputError(cause, f"say which with {options}", place=grid.place(0))
    return layouts[0]


def _may_be_metis(rows: list[Row]) -> bool:
    is_ragged = len(set(map(len, rows))) > 1
    return "".join(rows[0]).isdigit() and (is_ragged or rows[0][0] == str(len(rows) - 1))


def _add_nodexl_sheets(network: Network, book: Sheet, file: Source) -> None:
    settings = book.holds("Misc")
    network.directed |= any({"Graph Directedness", "Directed"} <= set(row) for row in settings)
    if any(row[0] == "Vertex" for row in book.holds("Vertices")[:-1]):
        network.node_table = replace(file, sheet="Vertices", header=None)

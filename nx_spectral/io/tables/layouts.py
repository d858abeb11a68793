"""Tell from its first rows how a table holds a graph, and read it that way."""

from contextlib import suppress
from dataclasses import replace

from ...errors import InputError
from ..metis import read_metis
from ..network import Network
from ..source import Source
from .binary import Sheet
from .edge_tables import KONECT_HEADING, read_edges
from .ends import names_the_ends, usual_ends
from .grid import SAMPLE_ROWS, Grid, Row, trimmed
from .lists import read_lists
from .matrices import TICKS, matrix_top, read_matrix
from .numbers import is_number
from .table import open_grid

# KONECT's lists have up to four columns of numbers; a wider table of them is something else.
WIDEST_EDGE_LIST = 4
# The kinds of interaction in Cytoscape's manual.
SIF_KINDS = {"pp", "pd", "pr", "rc", "cr", "gl", "pm", "mp"}


def read_table_graph(file: Source) -> Network:
    grid, layout = open_grid(file, usual_sheet="edges"), file.format
    rows = list(map(trimmed, grid.sample))
    is_edge_list = file.source or file.target or KONECT_HEADING.match(grid.heading)
    if layout not in ("edgelist", "snap", "konect", "adjacency", "incidence", "adjlist", "sif"):
        if grid.separator in (" ", "\t") and _may_be_metis(rows):
            with suppress(InputError):  # its counts and its symmetry leave no doubt
                return read_metis(file)
        layout = None if is_edge_list else _list_layout(grid, file, rows) or _matrix_layout(grid)
    if layout in ("adjacency", "incidence"):
        return read_matrix(grid, file, layout == "incidence" or bool(file.bipartite))
    if layout in ("adjlist", "sif"):
        return read_lists(grid, file, layout == "sif")
    network = read_edges(grid, file)
    if isinstance(grid, Sheet) and any(row[:2] == ["Vertex 1", "Vertex 2"] for row in rows):
        _add_nodexl_sheets(network, grid, file)
    return network


def _add_nodexl_sheets(network: Network, book: Sheet, file: Source) -> None:
    settings = book.holds("Misc")
    network.directed |= any({"Graph Directedness", "Directed"} <= set(row) for row in settings)
    if any(row[0] == "Vertex" for row in book.holds("Vertices")[:-1]):
        network.node_table = replace(file, sheet="Vertices", header=None)


def _may_be_metis(rows: list[Row]) -> bool:
    is_ragged = len(set(map(len, rows))) > 1
    return "".join(rows[0]).isdigit() and (is_ragged or rows[0][0] == str(len(rows) - 1))


def _either(grid: Grid, cause: str, *layouts: str) -> InputError:
    options = " or ".join(f"{{format={layout!r}}}" for layout in ("edgelist", *layouts))
    return InputError(cause, f"say which with {options}", place=grid.place(0))


def _list_layout(grid: Grid, file: Source, rows: list[Row]) -> str | None:
    """In an adjacency list, the cells past the second are ids too, and no row repeats one."""
    if file.header or file.weight or any(names_the_ends(grid, file, row) for row in rows):
        return None
    heads, widths = {row[0] for row in rows}, set(map(len, rows))
    seconds, later = [row[1] for row in rows if row[1:]], {cell for row in rows for cell in row[2:]}
    kinds, ids = set(seconds), heads.union(seconds)
    if "" in ids or not all(len(set(row[1:])) == len(row) - 1 for row in rows) or not kinds:
        return None
    if 2 not in widths and not any(map(is_number, kinds)) and kinds.isdisjoint(heads | later):
        few_kinds = 2 * len(kinds) <= len(rows) and seconds.count(seconds[0]) > 1
        if kinds <= SIF_KINDS or (few_kinds and heads & later and not any(map(is_number, later))):
            return "sif"
        if few_kinds and heads & later:
            raise _either(grid, "the second column may be an end, or a kind of edge", "sif")
    a_row_each = len(heads) == len(rows)
    if not all(cell.isdigit() for cell in ids | later):
        comes_again = len(widths) > 1 or any(set(rows[0]) & set(row) for row in rows[1:])
        are_ids = any(cell in ids and not is_number(cell) for cell in later)
        return "adjlist" if a_row_each and comes_again and are_ids else None
    if len(widths) > 1:
        is_sure = a_row_each and (max(widths) > 3 or min(map(len, rows[:-1])) == 1)
        is_likely = max(widths) > WIDEST_EDGE_LIST or (a_row_each and later & ids)
    else:
        is_likely = (
            a_row_each and max(widths) > 3 and max(map(len, later)) <= 1 + max(map(len, ids))
        )
        is_sure = is_likely and later <= heads and len(rows) > 3
    if is_likely and not is_sure and not _matrix_layout(grid):
        raise _either(grid, "a row may be an edge, or a node and its neighbours", "adjlist")
    return "adjlist" if is_sure else None


def _matrix_layout(grid: Grid) -> str | None:
    top = matrix_top(grid)
    first, *rows = map(trimmed, grid.sample[top:])
    cells = [cell.lower() for row in rows for cell in row[1:] if cell]
    numeric = all(is_number(cell) or cell in TICKS for cell in cells)
    sides = {row[0].casefold() for row in rows}
    shared = sides.intersection(map(str.casefold, first))
    if len(shared) > 1 and not first[0] and 2 * len(shared) > len(rows):
        return "adjacency"
    if not (rows and numeric):
        return None
    ties = sum(bool(TICKS.get(cell, cell).strip("0.,")) for cell in cells)
    # Edges have a value in every column, but most cells of a network's matrix are zero.
    is_sparse = len(first) > 2 and 4 * ties <= 3 * len(rows) * (len(first) - 1)
    if not all(map(is_number, first)):
        if len(shared) == len(rows) > 1:
            return "adjacency"
        if is_sparse and len(sides) == len(rows) > 1 and not usual_ends(first):
            return "adjacency" if shared else "incidence"
        return None
    if not all(map(is_number, sides)):
        return None
    extra_rows = len(rows) + 1 - min(len(first), SAMPLE_ROWS - top)
    if extra_rows:  # a wide one may have numbers for a header, or have lost a row
        is_near = len(first) > WIDEST_EDGE_LIST and -len(first) / 2 < extra_rows <= 1
        zeros = (sum(not "".join(row[at : at + 1]).strip("0.,") for row in rows) for at in (0, 1))
        return "adjacency" if is_near or (is_sparse and 3 * min(zeros) > len(rows) > 3) else None
    diagonal = "".join("".join(row[at : at + 1]) for at, row in enumerate([first, *rows]))
    if len(first) <= WIDEST_EDGE_LIST and not diagonal.strip("0.,"):
        raise _either(grid, "this square of numbers may be edges or a matrix", "adjacency")
    return "adjacency" if len(first) > WIDEST_EDGE_LIST else None

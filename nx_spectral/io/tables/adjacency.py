"""Read a table that is an adjacency matrix, with or without names along its sides."""

from dataclasses import replace

import numpy as np
import pyarrow as pa
from scipy import sparse

from ...errors import InputError
from ..network import Network, from_matrix, numbered
from ..records import weight_name
from ..source import Source, quoted
from .columns import Table
from .grid import SAMPLE_ROWS, Grid, Row
from .numbers import is_number
from .table import title_rows

# KONECT's lists have up to four columns of numbers; a wider table of them is a matrix.
WIDEST_EDGE_LIST = 4


def is_matrix(grid: Grid) -> bool:
    top = title_rows(grid.sample)
    first, *rows = map(_trimmed, grid.sample[top:])
    numeric = all(is_number(cell) for row in rows for cell in row[1:] if cell)
    sides = {row[0].casefold() for row in rows}
    shared = sides.intersection(map(str.casefold, first))
    if len(shared) > 1 and not first[0] and 2 * len(shared) > len(rows):
        return True
    if not all(map(is_number, first)):
        return numeric and len(shared) == len(rows) > 1
    extra_rows = len(rows) + 1 - min(len(first), SAMPLE_ROWS - top)
    if not (rows and numeric and all(map(is_number, sides))):
        return False
    if extra_rows:  # a wide one may have numbers for a header, or have lost a row
        return len(first) > WIDEST_EDGE_LIST and -len(first) / 2 < extra_rows <= 1
    diagonal = "".join("".join(row[at : at + 1]) for at, row in enumerate([first, *rows]))
    if len(first) <= WIDEST_EDGE_LIST and not diagonal.strip("0.,"):
        raise InputError(
            f"{grid.place(top)}: this square of numbers may be edges or a matrix; "
            "say which with format='edgelist' or format='adjacency'"
        )
    return len(first) > WIDEST_EDGE_LIST


def _trimmed(row: Row) -> Row:
    return row[: max(at for at, cell in enumerate(row) if cell) + 1]


def read_adjacency(grid: Grid, file: Source) -> Network:
    weight_name([], file, [])
    top = title_rows(grid.sample)
    first = _trimmed(grid.sample[top])
    named = not all(map(is_number, first)) if file.header is None else file.header
    below = grid.sample[top + 1 :]
    if named and below and len(_trimmed(below[0])) == len(first) + 1:
        first = ["", *first]  # R leaves out the corner
    columns = grid.columns(top + named, len(first))
    names = first[1:] if named else numbered(len(first))
    # pandas, with index=False, names the columns but not the rows.
    has_header, named_rows = named, named
    if (
        file.header is not False
        and first[0]
        and len(columns[0]) + named == len(first) + 1
        and len(set(first)) == len(first)
    ):
        names, has_header, named_rows = first, True, False
        columns = [column[0 if named else 1 :] for column in columns]
    if len(columns[0]) != len(names) or len(set(names)) < len(names) or not names:
        raise InputError(
            f"{grid.place(top)}: a matrix must be square, but this has {len(columns[0])} rows and "
            f"{len(set(names))} distinct columns; if it lists edges, say format='edgelist'"
        )
    table = Table(
        dict(zip(names, columns[named_rows:], strict=True)),
        lambda at: grid.place(top + has_header + at), has_header, file.decimal, grid.separator,
    )  # fmt: skip
    nodes = list(map(str, columns[0].to_pylist())) if named_rows else names
    unmatched = set(names)
    for at, node in enumerate(nodes):
        if node not in unmatched:
            raise InputError(f"{table.place(at)}: the row {quoted(node)} has no column of its own")
        unmatched.remove(node)
    # All cells at once, so that each helps to tell the decimal mark.
    n = len(nodes)
    cells = pa.chunked_array([chunk for node in nodes for chunk in table.columns[node].chunks])
    whole = replace(table, columns={"": cells}, place=lambda at: table.place(at % n))
    matrix = sparse.coo_array(np.reshape(whole.weights("", blank=0.0), (n, n)).T)
    return from_matrix(matrix, nodes, file.directed, file.weight is not False)

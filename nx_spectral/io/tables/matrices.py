"""Read a table that is a matrix: of nodes against nodes, or of one kind against another."""

from collections import Counter

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...errors import InputError
from ..names import quoted, weight_name
from ..network import Network, from_matrix, numbered
from ..source import Source
from .cells import Table
from .grid import Column, Grid, trimmed
from .numbers import is_number, is_text
from .table import title_rows

# What people put in a cell for a tie, or for none.
TICKS = {"x": "1", "yes": "1", "true": "1", "✓": "1", "no": "0", "false": "0"}
AS_INCIDENCE = "if rows and columns are different things, say {format='incidence'}"


def read_matrix(grid: Grid, file: Source, two_mode: bool) -> Network:
    weight_name([], file)
    top = matrix_top(grid)
    first, below = trimmed(grid.sample[top]), grid.sample[top + 1 :]
    named = not all(map(is_number, first)) if file.header is None else file.header
    if named and below and len(trimmed(below[0])) == len(first) + 1:
        first = ["", *first]  # R leaves out the corner
    columns = list(grid.columns(top + named, len(first)))
    names, named_rows = first[1:] if named else numbered(len(first)), named
    # pandas, with index=False, names the columns but not the rows.
    is_square = len(columns[0]) + named == len(first) + 1 and len(set(first)) == len(first)
    if two_mode:
        named_rows = not first[0] or not all(is_number(row[0]) for row in below)
        named_rows = named_rows or (named and len({row[0] for row in below}) == len(below) > 2)
        names = first[named_rows:] if named else numbered(len(first) - named_rows)
    elif file.header is not False and first[0] and is_square:
        columns = [column[0 if named else 1 :] for column in columns]
        names, named, named_rows = first, True, False

    def place(at: int) -> str:
        return grid.place(top + named + at % len(columns[0]))

    own_names = numbered(len(columns[0])) if two_mode else names
    rows = list(map(str, columns.pop(0).to_pylist())) if named_rows else own_names
    if not (names and rows):
        raise InputError("the matrix has no entries", place=grid.place(top))
    for name, count in (*Counter(names).most_common(1), *Counter(rows).most_common(1)):
        if count > 1:
            raise InputError(f"two rows or two columns are called {quoted(name)}")
    if not two_mode:
        by_name = dict(zip(names, columns, strict=True))
        if len(columns[0]) != len(names):
            raise InputError(
                f"a matrix must be square, but this is {len(columns[0])} by {len(names)}",
                f"{AS_INCIDENCE}; if it lists edges, {{format='edgelist'}}",
                place=grid.place(top),
            )
        for at, name in enumerate(rows):
            if name not in by_name:
                cause = f"the row {quoted(name)} has no column of its own"
                raise InputError(cause, AS_INCIDENCE, place=place(at))
        columns = list(map(by_name.__getitem__, rows))
    # All cells at once, so that each helps to tell the decimal mark.
    table = Table({"": _all_cells(columns)}, place, named, file.decimal, grid.separator)
    matrix = np.nan_to_num(table.weights(""), copy=False).reshape(-1, len(rows)).T
    return from_matrix(matrix, file, rows, names if two_mode else None)


def matrix_top(grid: Grid) -> int:
    """Where most cells are blank, a title is known only by its being one cell."""
    wide = (at for at, row in enumerate(grid.sample) if sum(map(bool, row)) > 1)
    return max(title_rows(grid.sample), next(wide, 0))


def _all_cells(columns: list[Column]) -> Column:
    if not all(map(is_text, columns)):  # Parquet, whose columns may differ in type
        columns = [column.cast(pa.string()) for column in columns]
    cells = pa.chunked_array([chunk for column in columns for chunk in column.chunks])
    words = [word for word in cells.unique().to_pylist() if word and word.lower() in TICKS]
    for word in words:
        cells = pc.if_else(pc.equal(cells, word), TICKS[word.lower()], cells)
    return cells

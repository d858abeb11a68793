"""Read a table that is a matrix: of nodes against nodes, or of one kind against another."""

from collections import Counter

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...errors import InputError
from ..names import WEIGHT_NAMES, plain, quoted, weight_name
from ..network import Network, from_matrix, numbered
from ..source import Source
from .cells import TOTAL, Table, is_total
from .ends import usual_ends
from .grid import SAMPLE_ROWS, WIDEST_EDGE_LIST, Column, Grid, Row, trimmed
from .numbers import is_number, is_text
from .table import title_rows

# What people put in a cell for a tie, or for none.
TICKS = {"x": "1", "yes": "1", "true": "1", "✓": "1", "no": "0", "false": "0"}
AS_INCIDENCE = "if rows and columns are different things, say {format='incidence'}"


def matrix_layouts(grid: Grid) -> list[str]:
    """The sensible readings, if a matrix is one."""
    first, *rows = map(trimmed, grid.sample[(top := _top(grid)) :])
    sides = {row[0].casefold() for row in rows}
    shared = sides.intersection(map(str.casefold, first))
    if len(shared) > 1 and not first[0] and 2 * len(shared) > len(rows):
        return ["adjacency"]
    cells = [TICKS.get(cell.lower(), cell) for row in rows for cell in row[1:] if cell]
    if not (rows and all(map(is_number, cells))):
        return []
    # An edge has a value in each column, but many of a network's cells are zero.
    ties = [cell for cell in cells if not _is_zero(cell)]
    is_sparse = len(first) > 2 and 4 * len(ties) <= 3 * len(rows) * (len(first) - 1)
    if all(map(is_number, first)):
        is_plain = all(map(is_number, sides))
        return _layouts_of_numbers([first, *rows], SAMPLE_ROWS - top, is_sparse) if is_plain else []
    if len(shared) == len(rows) > 1:
        return ["adjacency"]
    names_edges = usual_ends(first) or not set(WEIGHT_NAMES).isdisjoint(map(plain, first))
    may_be_ids = first[0] and all(map(is_number, sides)) and len(set(ties)) > 1
    if is_sparse and len(sides) == len(rows) > 1 and not (names_edges or may_be_ids):
        return ["adjacency" if shared else "incidence"]
    return []


def _layouts_of_numbers(rows: list[Row], most_rows: int, is_sparse: bool) -> list[str]:
    width, padded = len(rows[0]), [row + [""] * (len(rows[0]) - len(row)) for row in rows]
    extra_rows = len(rows) - min(width, most_rows)
    # A wide one may have numbers for a header, or have lost a row.
    if width > WIDEST_EDGE_LIST and -width / 2 < extra_rows <= 1:
        return ["adjacency"]
    if not extra_rows and all(_is_zero(row[at]) for at, row in enumerate(padded)):
        return ["edgelist", "adjacency"]
    has_zeros = (3 * sum(_is_zero(row[at]) for row in padded) > len(rows) > 4 for at in (0, 1))
    return ["adjacency"] * (is_sparse and all(has_zeros))


def _is_zero(cell: str) -> bool:
    return not cell.lower().partition("e")[0].strip("0.,")


def _top(grid: Grid) -> int:
    """Where most cells are blank, a title is known only by its being one cell."""
    wide = (at for at, row in enumerate(grid.sample) if sum(map(bool, row)) > 1)
    return max(title_rows(grid.sample), next(wide, 0))


def read_matrix(grid: Grid, file: Source, two_mode: bool) -> Network:
    weight_name([], file)
    body, rows, names, columns = _frame(grid, file, two_mode)

    def place(at: int) -> str:
        return grid.place(body + at % len(rows))

    if not (names and rows):
        raise InputError("the matrix has no entries", place=grid.place(0))
    for name, count in (*Counter(names).most_common(1), *Counter(rows).most_common(1)):
        if count > 1:
            raise InputError(f"two rows or two columns are called {quoted(name)}")
    if not two_mode:
        if len(columns[0]) != len(names):
            cause = f"a matrix must be square, but this is {len(columns[0])} by {len(names)}"
            raise InputError(cause, f"{AS_INCIDENCE}; if it lists edges, {{format='edgelist'}}")
        # R calls the columns V1, V2 and so on, or respells their names.
        respelt = all(
            plain(name).endswith(plain(row)) for name, row in zip(names, rows, strict=True)
        )
        in_order = set(names) != set(rows) and (respelt or set(names).isdisjoint(rows))
        by_name = dict(zip(rows if in_order else names, columns, strict=True))
        for at, name in enumerate(rows):
            if name not in by_name:
                cause = f"the row {quoted(name)} has no column of its own"
                raise InputError(cause, AS_INCIDENCE, place=place(at))
        names, columns = rows, list(map(by_name.__getitem__, rows))
    # All cells at once, so that each helps to tell the decimal mark.
    table = Table({"": _all_cells(columns)}, place, True, file.decimal, grid.separator)
    matrix = np.nan_to_num(table.weights(""), copy=False).reshape(-1, len(rows)).T
    rows = rows[:-1] if TOTAL.fullmatch(rows[-1]) and is_total(matrix) else rows
    names = names[:-1] if TOTAL.fullmatch(names[-1]) and is_total(matrix.T) else names
    matrix = matrix[: len(rows), : len(names if two_mode else rows)]
    is_guess = two_mode and file.format != "incidence" and not file.bipartite
    if is_guess and len(rows) > 2 and np.array_equal(matrix, matrix.T):
        advice = f"if they are the same things, say {{format='adjacency'}}; {AS_INCIDENCE}"
        raise InputError("the matrix is symmetric, but its rows and columns differ in name", advice)
    return from_matrix(matrix, file, rows, names if two_mode else None)


def _frame(grid: Grid, file: Source, two_mode: bool) -> tuple[int, Row, Row, list[Column]]:
    """The first row of entries, the names of the rows and of the columns, and the entries."""
    first, *below = map(trimmed, grid.sample[(top := _top(grid)) :])
    has_header = not all(map(is_number, first)) if file.header is None else file.header
    if has_header and below and max(map(len, below)) == len(first) + 1:
        first = ["", *first]  # R leaves out the corner
    columns, has_sides = list(grid.columns(top + has_header, len(first))), has_header
    is_square = len(columns[0]) + has_header == len(first) + 1 and len(set(first)) == len(first)
    if two_mode:
        sides = {row[0] for row in below}
        are_ids = has_header and len(sides) == len(below) > 2
        has_sides = are_ids or not (first[0] and all(map(is_number, sides)))
    elif file.header is not False and first[0] and is_square:
        # pandas, with index=False, names the columns but not the rows.
        columns = [column[0 if has_header else 1 :] for column in columns]
        has_header, has_sides = True, False
    names = first[has_sides:] if has_header else numbered(len(first) - has_sides)
    if has_sides:
        return top + has_header, list(map(str, columns[0].to_pylist())), names, columns[1:]
    return top + has_header, numbered(len(columns[0])) if two_mode else names, names, columns


def _all_cells(columns: list[Column]) -> Column:
    if not all(map(is_text, columns)):  # Parquet, whose columns may differ in type
        columns = [column.cast(pa.string()) for column in columns]
    cells = pa.chunked_array([chunk for column in columns for chunk in column.chunks])
    words = [word for word in cells.unique().to_pylist() if word and word.lower() in TICKS]
    for word in words:
        cells = pc.if_else(pc.equal(cells, word), TICKS[word.lower()], cells)
    return cells

"""Find the table in a grid of cells: its title, its header and its columns."""

import re
from collections import Counter
from collections.abc import Callable
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from ...errors import InputError
from ..files import FilePath
from ..records import unused
from ..source import Source, blaming
from . import numbers
from .columns import Table
from .delimited import text_grid
from .grid import Column, Grid, Row, excel_grid, parquet_grid

WORKBOOKS, PARQUET = (".xlsx", ".xlsm"), (".parquet", ".pq")
# What a first column is called if it has no heading, as where pandas and R save row numbers.
UNNAMED = "1"


def read_table(
    path: FilePath,
    *,
    separator: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    sheet: str | int | None = None,
    header: bool | None = None,
) -> Any:
    """A DataFrame of a text, Excel or Parquet table. The options are as in `read_graph`.

    A column of numbers is typed as such, unless one has a leading zero. Only blank cells are
    missing values. Without a header, the columns are named "1", "2" and so on.
    """
    import pandas as pd

    with blaming(path):
        file = Source(
            path,
            separator=separator,
            decimal=decimal,
            encoding=encoding,
            sheet=sheet,
            header=header,
        )
        table = find_table(open_grid(file), file, lambda row: False, looks_like_header)
        columns = {name: table.typed(name) for name in table.columns}
    # Left to itself, pandas makes floats of integers that have a blank among them.
    return pd.DataFrame({
        name: column.to_pandas(types_mapper={pa.int64(): pd.Int64Dtype()}.get)
        if column.null_count else column.to_pandas()
        for name, column in columns.items()
    })  # fmt: skip


def looks_like_header(rows: list[Row]) -> bool | None:
    first = rows[0]
    if len(first) > 1 and first == list(map(str, range(len(first)))):
        return None  # as pandas names the columns of an array
    repeated = any(
        cell and cell == above for row in rows[1:] for cell, above in zip(row, first, strict=False)
    )
    return not (repeated or any(map(numbers.is_number, first)))


def open_grid(file: Source, format: str | None = None, usual_sheet: str = "") -> Grid:
    if format == "xlsx" or (format is None and file.name.suffix in WORKBOOKS):
        grid = excel_grid(file, usual_sheet)
    elif format == "parquet" or (format is None and file.name.suffix in PARQUET):
        grid = parquet_grid(file)
    else:
        grid = text_grid(file)
    if not grid.sample:
        raise InputError("the file has no rows")
    return grid


def plain(name: object) -> str:
    """A column's name without case, spaces or punctuation."""
    return re.sub(r"[\W_]", "", str(name).casefold())


def title_rows(rows: list[Row]) -> int:
    """How many rows at the top hold words in no more than half of the usual number of cells."""
    filled = [sum(map(bool, row)) for row in rows]
    usual = Counter(reversed(filled)).most_common(1)[0][0]
    for at, row in enumerate(rows):
        if 2 * filled[at] > usual or all(numbers.is_number(cell) for cell in row if cell):
            return at
    return 0


def find_table(
    grid: Grid,
    file: Source,
    is_header: Callable[[Row], bool],
    guess_header: Callable[[list[Row]], bool | None],
) -> Table:
    """`is_header` knows a header by its names; `guess_header` is asked otherwise."""
    rows, header = grid.sample, grid.has_header or file.header
    named = [at for at, row in enumerate(rows) if header is not False and is_header(row)]
    # A header has only a title above it; further down, such names are data.
    if named and (named[0] == 0 or _is_title(rows[: named[0]], rows[named[0]])):
        top, header = named[0], True
    else:
        top = title_rows(rows)
    if header is None:
        header = guess_header(rows[top:])
        if words_above_numbers(rows[top:]):
            header = None if header is False else True
    if header is None:
        raise InputError(
            f"{grid.place(top)}: this row may be a header or data; say which with header="
        )
    if top and not header:
        file.warn(f"what is above {grid.place(top)} was skipped as a title")
    names = rows[top] if header else [""] * max(map(len, rows[top:]))
    columns: dict[str, Column] = {}
    for at, column in enumerate(grid.columns(top + header, len(names))):
        if names[at] or not numbers.is_text(column) or pc.max(pc.binary_length(column)).as_py():
            columns[unused(names[at] or str(at + 1), columns)] = column
    if not columns or not len(column):
        raise InputError(f"{grid.place(top)}: the table has a header but no rows")
    body = top + header
    return Table(columns, lambda at: grid.place(body + at), header, file.decimal, grid.separator)


def _is_title(rows: list[Row], header: Row) -> bool:
    """At most one line of a title happens to have as many cells as the header; none if two."""
    return sum(sum(map(bool, row)) == sum(map(bool, header)) for row in rows) <= (len(header) > 2)


def words_above_numbers(rows: list[Row]) -> bool:
    for at, name in enumerate(rows[0]):
        below = [row[at] for row in rows[1:] if row[at : at + 1] and row[at]]
        word = name and not numbers.is_number(name) and name.lower() not in ("nan", "inf", "-inf")
        if word and below and all(map(numbers.is_number, below)):
            return True
    return False

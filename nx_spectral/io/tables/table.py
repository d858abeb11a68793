"""Find the table in a grid of cells: its title, its header and its columns."""

import re
from collections import Counter
from collections.abc import Callable
from functools import reduce

import numpy as np
import pyarrow.compute as pc

from ...errors import InputError
from ..names import WEIGHT_NAMES, plain, unused
from ..source import Source, blaming
from .binary import ParquetGrid, Sheet
from .cells import Table
from .delimited import TextGrid
from .formatted import starts_with_numbers
from .grid import Column, Grid, Row
from .numbers import is_number, is_text

WORKBOOKS = ("xlsx", "xlsm", "xlsb", "xls", "ods")
# What a first column is called if it has no heading, as where pandas and R save row numbers.
UNNAMED = "1"
ASK_FOR_HEADER = "say which with {header=True} or {header=False}"


def read_table(file: Source) -> Table:
    """A table of any columns. Without a header, they are "1", "2" and so on."""

    def guess_header(rows: list[Row]) -> bool | None:
        return looks_like_header(rows) and not starts_with_numbers(rows)

    with blaming(file.path):
        return find_table(open_grid(file), file, _heads_an_array, guess_header)


def _heads_an_array(row: Row) -> bool:
    """As pandas saves one with its row numbers: ``,0,1,2``."""
    names = [cell for cell in row if cell and not cell.startswith("Unnamed: ")]
    return names[:1] != row[:1] and counts_from_zero(names)


def open_grid(file: Source, usual_sheet: str = "") -> Grid:
    kind = file.format if file.format in (*WORKBOOKS, "parquet", "csv", "tsv") else file.suffix[1:]
    grid = (
        Sheet(file, usual_sheet) if kind in WORKBOOKS
        else ParquetGrid(file) if kind in ("parquet", "pq")
        else TextGrid(file)
    )  # fmt: skip
    if not grid.sample:
        raise InputError("the file has no rows")
    return grid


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
    names = _names_in_heading(grid, max(map(len, rows[top:])), is_header)
    if header is None:
        others = [rows[top], *(row for row in rows[top:] if row != rows[top])]
        header = guess_header(others)
        if words_above_numbers(others):
            header = None if header is False else True
        elif is_header(names):
            header = False
    if header is None:
        raise InputError("this row may be a header or data", ASK_FOR_HEADER, place=grid.place(top))
    if top and not header:
        file.warn(f"what is above {grid.place(top)} was skipped as a title")
    names, body = rows[top] if header else names, top + header
    if header and grid.separator != "," and _have_row_numbers(rows[body:], len(names) + 1):
        names = ["", *names]
    columns: dict[str, Column] = {}
    for at, column in enumerate(grid.columns(body, len(names))):
        if names[at] or not is_text(column) or pc.max(pc.binary_length(column)).as_py():
            columns[unused(names[at] or unused(str(at + 1), names), columns)] = column
    table = Table(columns, lambda at: grid.place(body + at), header, file.decimal, grid.separator)
    if header and not grid.has_header:
        table = _without_repeats(table, [name for name in names if name in columns])
    if not len(table):
        raise InputError("the table has a header but no rows", place=grid.place(top))
    return table


def _have_row_numbers(rows: list[Row], width: int) -> bool:
    """R's write.table puts them first, with no cell in the header."""
    numbers = [row[0] for row in rows if len(row) == width and row[-1] and row[0].isdigit()]
    return len(set(numbers)) == len(rows) > 1


def _names_in_heading(grid: Grid, width: int, is_header: Callable[[Row], bool]) -> Row:
    """The last comment, if it names the columns as in ``# source, target, time``; or blanks."""
    comment = grid.heading.rstrip().rpartition("\n")[2].lstrip("#%")
    listed = list(map(str.strip, re.split("[,;|\t]", comment.strip())))
    names = listed if len(listed) > 1 else comment.split()
    is_prose = not (len(listed) > 1 or is_header(names) or plain(names[-1:]) in WEIGHT_NAMES)
    return [""] * width if is_prose or len(names) != width or any(map(is_number, names)) else names


def _without_repeats(table: Table, names: Row) -> Table:
    """Files that were joined have a header at the start of each. One of numbers may be a row."""
    repeats = (pc.equal(table.columns[name], name) for name in names)
    if all(map(is_number, names)) or not pc.any(again := next(repeats)).as_py():
        return table
    return table.keeping(np.flatnonzero(pc.invert(reduce(pc.and_, repeats, again))))


def counts_from_zero(row: Row) -> bool:
    """As pandas names the columns of an array."""
    return len(row) > 1 and row == list(map(str, range(len(row))))


def looks_like_header(rows: list[Row]) -> bool | None:
    first = rows[0]
    if counts_from_zero(first):
        return None
    repeated = any(
        cell and cell == above for row in rows[1:] for cell, above in zip(row, first, strict=False)
    )
    return not (repeated or any(map(is_number, first)))


def title_rows(rows: list[Row]) -> int:
    """How many rows at the top hold words in no more than half of the usual number of cells."""
    filled = [sum(map(bool, row)) for row in rows]
    usual = Counter(reversed(filled)).most_common(1)[0][0]
    for at, row in enumerate(rows):
        if 2 * filled[at] > usual or all(is_number(cell) for cell in row if cell):
            return at
    return 0


def _is_title(rows: list[Row], header: Row) -> bool:
    """At most one line of a title happens to have as many cells as the header; none if two."""
    return sum(sum(map(bool, row)) == sum(map(bool, header)) for row in rows) <= (len(header) > 2)


def words_above_numbers(rows: list[Row]) -> bool:
    for at, name in enumerate(rows[0]):
        below = [row[at] for row in rows[1:] if row[at : at + 1] and row[at]]
        word = name and not is_number(name) and name.lower() not in ("nan", "inf", "-inf")
        if word and below and all(map(is_number, below)):
            return True
    return False

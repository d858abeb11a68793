"""A table's cells, before anything is known of them."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...errors import InputError
from ...runtime.arrays import Array

Column = Any  # an Arrow array
Row = list[str]

# Enough rows to see past a title and tell a header from data.
SAMPLE_ROWS = 100
# KONECT's lists have up to four columns of numbers; a wider table of them is something else.
WIDEST_EDGE_LIST = 4


class Rows(NamedTuple):
    """Lists of cells, of any lengths, and the number that each has in the file."""

    cells: Column
    numbers: Array

    def keeping(self, kept: Any) -> Rows:
        return Rows(self.cells.filter(kept), self.numbers[np.asarray(kept)])

    def filled(self) -> Rows:
        """Without the blank rows."""
        return self.keeping(pc.not_equal(pc.binary_join(self.cells, ""), ""))


class Grid:
    """The rows that are not blank. A reader looks at `sample`, and then asks for `columns`."""

    unit = "row"
    separator: str | None = None
    # The comments above the first row.
    heading = ""
    # Whether # or % is found below them.
    has_marks = False
    has_header: bool | None = None

    def __init__(self, rows: Rows) -> None:
        self.rows = rows

    @cached_property
    def sample(self) -> list[Row]:
        return self.rows.cells[:SAMPLE_ROWS].to_pylist()

    def place(self, at: int) -> str:
        return f"{self.unit} {self.rows.numbers[at]}"

    def columns(self, skip: int, width: int) -> Sequence[Column]:
        """Short rows are filled with blanks."""
        cells = self.rows.cells[skip:]
        extra = pc.binary_join(pc.list_slice(cells, width), "")
        if (at := first(pc.not_equal(extra, ""))) is not None:
            raise InputError(
                f"the row has {len(cells[at])} values, but the table has {width} columns",
                "quote any value that holds the separator, name that with {separator=}, "
                "or read a node and its neighbours from each row with {format='adjlist'}",
                place=self.place(skip + at),
            )
        bounds = cells.offsets.to_numpy()
        places = (bounds[:-1] + at for at in range(width))
        picks = (pa.array(place, mask=place >= bounds[1:]) for place in places)
        return [pa.chunked_array([cells.values.take(pick).fill_null("")]) for pick in picks]


def first(mask: Column) -> int | None:
    """The place of the first true value."""
    return at if (at := pc.index(mask, True).as_py()) >= 0 else None


def any_match(column: Column, pattern: str) -> bool:
    return bool(pc.any(pc.match_substring_regex(column, pattern)).as_py())


def has_blanks(column: Column) -> bool:
    return bool(column.null_count or pc.min(pc.binary_length(column)).as_py() == 0)


def trimmed(row: Row) -> Row:
    return row[: max(at for at, cell in enumerate(row) if cell) + 1]

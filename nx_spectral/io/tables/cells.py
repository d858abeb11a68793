"""A table's named columns, read as ids, weights or attributes."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
lazy import pandas as pd

from ...errors import InputError
from ...runtime.arrays import Array
from ..names import bad_weight, find_name
from ..network import Record
from . import numbers
from .grid import SAMPLE_ROWS, Column, has_blanks

TOTAL = re.compile(r"(?i)((grand )?totals?|sum|all):?")


def is_total(values: Array) -> bool:
    """Whether the last row is the sum of those above it, but for rounding."""
    return len(values) > 2 and np.allclose(np.nansum(values[:-1], axis=0), values[-1], 1e-3, 0)


@dataclass
class Table:
    """Named columns, as text unless the file had types of its own."""

    columns: dict[str, Column]
    place: Callable[[int], str]
    has_header: bool
    decimal: str | None
    separator: str | None

    def __len__(self) -> int:
        return len(next(iter(self.columns.values()), ()))

    def find(self, wanted: object, option: str) -> str:
        """The column of that name, or of that number from 1."""
        by_number = {str(at): name for at, name in enumerate(self.columns, 1)}
        by_number |= {name: name for name in self.columns}
        return by_number.get(str(wanted)) or find_name(self.columns, wanted, option)

    def first_value(self, name: str) -> str:
        return str(next(filter(None, self.columns[name][:SAMPLE_ROWS].to_pylist()), ""))

    def keeping(self, rows: Array) -> Table:
        columns = {name: column.take(rows) for name, column in self.columns.items()}
        return replace(self, columns=columns, place=lambda at: self.place(rows[at]))

    def without_total(self) -> Table:
        """A last row is a total if that is its only word, and it adds up."""
        last = (str(column[-1].as_py() or "") for column in self.columns.values())
        words = " ".join(cell for cell in last if cell and not numbers.is_number(cell))
        for name in self.columns if TOTAL.fullmatch(words) else ():
            with suppress(InputError):
                if is_total(self.weights(name)):
                    return self.keeping(np.arange(len(self) - 1))
        return self

    def typed(self, name: str) -> Column:
        return numbers.typed(self.columns[name], self.decimal, self.separator, self.place)

    def to_pandas(self) -> Any:
        """A column of numbers is typed as such, unless one has a leading zero or two readings.

        Only blank cells are missing values.
        """
        frame = {}
        for name, column in self.columns.items():
            try:
                column = self.typed(name)
            except InputError:
                column = numbers.blanks_as_nulls(column)
            # Left to itself, pandas makes floats of integers that have a blank among them.
            types = {pa.int64(): pd.Int64Dtype()} if column.null_count else {}
            frame[name] = column.to_pandas(types_mapper=types.get)
        return pd.DataFrame(frame)

    def records(self, names: dict[str, str]) -> list[Record]:
        """Each row's values in some columns, under new names and without the blanks."""
        records: list[Record] = [{} for _ in range(len(self))]
        for name, new_name in names.items():
            try:
                column = self.typed(name)
                is_text = numbers.is_text(column)
                if (
                    is_text
                    and (gapless := numbers.gaps_as_nulls(column)).null_count > column.null_count
                ):
                    known = replace(self, columns={name: gapless}).typed(name)
                    column = column if numbers.is_text(known) else known
            except InputError:  # numbers that can be read in two ways stay text
                column = numbers.blanks_as_nulls(self.columns[name])
            for record, value in zip(records, column.to_pylist(), strict=True):
                if value is not None:
                    record[new_name] = value
        return records

    def weights(self, name: str) -> Array:
        """NaN for a blank."""
        column = self.columns[name]
        try:
            floats = (
                numbers.as_numbers(column, self.decimal, self.separator, self.place)
                if numbers.is_text(column)
                else column.cast(pa.float64(), safe=False)
            )
            if pc.all(finite := pc.is_finite(floats)).as_py() is False:
                raise numbers.NotNumberError(pc.index(finite, False).as_py())
        except (numbers.NotNumberError, pa.ArrowException) as error:
            at = getattr(error, "at", 0)
            raise bad_weight(column[at].as_py(), self.place(at)) from None
        return np.require(floats.to_numpy(), requirements="W")

    def ids(self, name: str, role: str) -> Column:
        try:
            ids = self.columns[name].cast(pa.string())
        except pa.ArrowException:
            raise InputError(f"the column {name!r} holds neither text nor numbers") from None
        if has_blanks(ids):
            at = pc.index(ids.fill_null(""), "").as_py()
            raise InputError(f"the {role} is blank", place=self.place(at))
        return ids

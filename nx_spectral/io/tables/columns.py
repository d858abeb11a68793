"""A table's named columns, read as ids, weights or attributes."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...errors import InputError
from ...runtime.arrays import Array
from ..network import Record
from ..records import bad_weight
from . import numbers
from .grid import Column, has_blanks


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

    def typed(self, name: str) -> Column:
        return numbers.typed(self.columns[name], self.decimal, self.separator, self.place)

    def attribute(self, name: str) -> Column:
        """Like `typed`, but numbers that can be read in two ways stay text."""
        try:
            return self.typed(name)
        except InputError:
            return numbers.blanks_as_nulls(self.columns[name])

    def records(self, names: dict[str, str]) -> list[Record]:
        """Each row's values in some columns, under new names and without the blanks."""
        records: list[Record] = [{} for _ in range(len(self))]
        for name, new_name in names.items():
            for record, value in zip(records, self.attribute(name).to_pylist(), strict=True):
                if value is not None:
                    record[new_name] = value
        return records

    def weights(self, name: str, blank: float) -> Array:
        column = self.columns[name]
        try:
            floats = (
                numbers.as_numbers(column, self.decimal, self.separator, self.place)
                if numbers.is_text(column)
                else column.cast(pa.float64(), safe=False)
            )
            weights: Array = floats.fill_null(blank).to_numpy()
            for at in np.flatnonzero(~np.isfinite(weights))[:1]:
                raise numbers.NotNumberError(int(at))
        except (numbers.NotNumberError, pa.ArrowException) as error:
            at = getattr(error, "at", 0)
            raise InputError(f"{self.place(at)}: {bad_weight(column[at].as_py())}") from None
        return weights

    def ids(self, name: str, role: str) -> Column:
        try:
            ids = self.columns[name].cast(pa.string())
        except pa.ArrowException:
            raise InputError(f"the column {name!r} holds neither text nor numbers") from None
        if has_blanks(ids):
            at = pc.index(ids.fill_null(""), "").as_py()
            raise InputError(f"{self.place(at)}: the {role} is blank")
        return ids

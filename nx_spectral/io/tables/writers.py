"""Write tables of nodes as CSV and Parquet."""

import re
from collections.abc import Mapping
from typing import IO, Any

import pandas as pd
from pandas.api.types import infer_dtype

from ..columns import as_text

# What a spreadsheet would run as a formula. A signed number is harmless.
_FORMULA = re.compile(r"(?![-+][\d.]+$)\s*[-+=@]|[\t\r]")


def write_csv(table: pd.DataFrame, file: IO[bytes]) -> None:
    """Text that a spreadsheet would run gets a leading apostrophe."""

    def inert(value: Any) -> Any:
        value = as_text(value) if isinstance(value, Mapping | list | tuple) else value
        return f"'{value}" if isinstance(value, str) and _FORMULA.match(value) else value

    table = table.reset_index(allow_duplicates=True).rename(columns=inert)
    for place, dtype in enumerate(table.dtypes):
        if not pd.api.types.is_numeric_dtype(dtype):
            table.isetitem(place, pd.Series(list(map(inert, table.iloc[:, place])), dtype=object))
    table.to_csv(file, index=False)


def write_parquet(table: pd.DataFrame, file: IO[bytes]) -> None:
    """A column of lists, dicts or mixed values becomes text."""
    table = table.rename(columns={"node": "node_"}).reset_index()
    for name in table.columns[table.dtypes == "object"]:
        column = table[name].convert_dtypes(convert_integer=infer_dtype(table[name]) == "integer")
        table[name] = (
            column.map(as_text, na_action="ignore") if column.dtype == "object" else column
        )
    table.to_parquet(file, index=False)

"""The cells of a workbook or of a Parquet file."""

import io
import re
import zipfile
import zlib
from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa
lazy from pyarrow import parquet
lazy from python_calamine import CalamineError, load_workbook

from ...errors import InputError
from ..names import find_name, some
from ..source import Source
from .grid import Column, Grid, Rows

PANDAS_INDEX = "__index_level_0__"
# Libraries that write workbooks do not compute formulas, which would then be read as blanks.
BARE_FORMULA = re.compile(rb'<c r="(\w+)"(?: s="\d+")?><f>[^<]*</f><v(?: ?/>|></v>)')


class ParquetGrid(Grid):
    has_header = True

    def __init__(self, file: Source) -> None:
        try:
            stored = parquet.ParquetFile(pa.BufferReader(file.data))
            file.check_size(stored.metadata.num_rows * stored.metadata.num_columns)
            table = stored.read()
        except (pa.ArrowException, OSError, UnicodeError) as error:
            raise InputError(f"the Parquet file is cut off or damaged: {error}") from None
        # pandas saves the row numbers of a frame that has been filtered.
        if PANDAS_INDEX in table.column_names and pa.types.is_integer(table[PANDAS_INDEX].type):
            table = table.drop_columns(PANDAS_INDEX)
        self.table, self.sample = table, [table.column_names] * any(table.column_names)

    def place(self, at: int) -> str:
        return f"row {at}"

    def columns(self, skip: int, width: int) -> Sequence[Column]:
        return self.table.columns


class Sheet(Grid):
    """The sheet that was asked for, or the one of the usual name, or the only one with cells."""

    def __init__(self, file: Source, usual: str) -> None:
        try:
            _check_archive(file)
            self.book = load_workbook(io.BytesIO(file.data))
            names = self.book.sheet_names
            if file.sheet is not None:
                by_number = {str(number): name for number, name in enumerate(names, 1)}
                wanted = file.sheet if file.sheet in names else by_number.get(str(file.sheet))
                names = [find_name(names, wanted or file.sheet, "sheet")]
            names = [name for name in names if name.casefold() == usual] or names
            sheets = {name: rows for name in names if len((rows := self.read(name)).numbers)}
        except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
            raise InputError(f"the workbook is cut off or damaged: {error}") from None
        # A sheet of one column beside a wider one holds notes.
        sheets = {name: rows for name, rows in sheets.items() if len(rows.cells[0]) > 1} or sheets
        if len(sheets) > 1:
            raise InputError(
                f"the workbook has the sheets {some(sheets)}", "choose one with {sheet=}"
            )
        if not sheets:
            raise InputError("the sheet is empty")
        super().__init__(*sheets.values())

    def read(self, name: str) -> Rows:
        sheet = self.book.get_sheet_by_name(name, load_merged_cells=False)
        rows = [list(map(_text, row)) for row in sheet.to_python(preserve_errors=True)]
        numbers = np.arange(len(rows)) + 1 + (sheet.start or [0])[0]
        return Rows(pa.array(rows, pa.list_(pa.string())), numbers).filled()

    def holds(self, name: str) -> list[list[str]]:
        """The rows of another sheet, if there is one of that name."""
        return self.read(name).cells.to_pylist() if name in self.book.sheet_names else []


def _check_archive(file: Source) -> None:
    if file.data.startswith(b"PK"):
        with zipfile.ZipFile(io.BytesIO(file.data)) as archive:
            file.check_size(sum(part.file_size for part in archive.infolist()))
            for name in archive.namelist():
                if "/worksheets/" in name and (bare := BARE_FORMULA.search(archive.read(name))):
                    raise InputError(
                        "the formula was saved without its value",
                        "open the workbook in a spreadsheet program and save it",
                        place=f"cell {bare[1].decode()}",
                    )


def _text(cell: Any) -> str:
    """A workbook holds every number as a float, and an error such as #N/A as an object."""
    if type(cell) is float:
        return repr(cell).removesuffix(".0")
    return str(getattr(cell, "value", cell)).strip()

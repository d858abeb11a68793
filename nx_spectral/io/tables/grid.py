"""A table's cells before anything is known of them, from a workbook or a Parquet file."""

import io
import re
import zipfile
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import zip_longest
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from ...errors import InputError
from ..records import find_name
from ..source import Source, some

Column = Any  # an Arrow array
Row = list[str]

# Enough rows to see past a title and tell a header from data.
SAMPLE_ROWS = 100
PANDAS_INDEX = "__index_level_0__"
# Libraries that write workbooks do not compute formulas, which would then be read as blanks.
BARE_FORMULA = re.compile(rb'<c r="(\w+)"(?: s="\d+")?><f>[^<]*</f><v(?: ?/>|></v>)')


@dataclass
class Grid:
    """The rows that are not blank. A reader looks at `sample`, and then asks for `columns`."""

    sample: list[Row]
    # Given the number of rows to skip and the width of the table.
    columns: Callable[[int, int], list[Column]]
    # Where a row is in the file, such as "line 7".
    place: Callable[[int], str]
    separator: str | None = None
    comments: list[str] = field(default_factory=list)
    has_header: bool | None = None


def to_columns(rows: Iterable[Row], width: int, place: Callable[[int], str]) -> list[Column]:
    """Short rows are filled with blanks."""
    rows = list(rows)
    for at, row in enumerate(rows):
        if len(row) > width and any(row[width:]):
            raise InputError(
                f"{place(at)}: the row has {len(row)} values, but the table has {width} columns; "
                "quote any value that holds the separator, or name it with separator="
            )
    columns = list(zip_longest(*rows, fillvalue=""))[:width]
    columns += [("",) * len(rows)] * (width - len(columns))
    return [pa.chunked_array([column], pa.string()) for column in columns]


def has_blanks(column: Column) -> bool:
    return bool(column.null_count or pc.min(pc.binary_length(column)).as_py() == 0)


def parquet_grid(file: Source) -> Grid:
    from pyarrow import parquet

    try:
        table = parquet.ParquetFile(pa.BufferReader(file.data)).read()
    except (pa.ArrowException, OSError) as error:
        raise InputError(f"the Parquet file is cut off or damaged: {error}") from None
    # pandas saves the row numbers of a frame that has been filtered.
    if PANDAS_INDEX in table.column_names and pa.types.is_integer(table[PANDAS_INDEX].type):
        table = table.drop_columns(PANDAS_INDEX)
    names = table.column_names
    return Grid([names], lambda *_: table.columns, lambda at: f"row {at}", has_header=True)


def excel_grid(file: Source, usual_sheet: str) -> Grid:
    sheets = _sheets(file.data)
    if file.sheet is not None:
        by_number = {str(number): name for number, name in enumerate(sheets, 1)}
        wanted = file.sheet if file.sheet in sheets else by_number.get(str(file.sheet), file.sheet)
        names = [find_name(sheets, wanted, "sheet")]
    else:
        names = [name for name in sheets if name.casefold() == usual_sheet] or list(sheets)
    if not (names := [name for name in names if sheets[name]]):
        raise InputError("the sheet is empty")
    if len(names) > 1:
        raise InputError(f"the workbook has the sheets {some(names)}; choose one with sheet=")
    numbers, rows = zip(*sheets[names[0]], strict=True)

    def place(at: int) -> str:
        return f"row {numbers[at]}"

    def columns(skip: int, width: int) -> list[Column]:
        return to_columns(rows[skip:], width, lambda at: place(skip + at))

    return Grid(list(rows[:SAMPLE_ROWS]), columns, place)


def _sheets(data: bytes) -> dict[str, list[tuple[int, Row]]]:
    import openpyxl

    from ..xml import refuse_entities

    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            for name in archive.namelist():
                if name.endswith((".xml", ".rels")):
                    refuse_entities(archive.open(name))
                if "/worksheets/" in name and (bare := BARE_FORMULA.search(archive.read(name))):
                    raise InputError(
                        f"cell {bare[1].decode()}: the formula was saved without its value; "
                        "open the workbook in a spreadsheet program and save it"
                    )
        book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
        sheets = {}
        for sheet in book.worksheets:
            sheet.reset_dimensions()  # the size that a sheet claims is often wrong
            rows = enumerate(map(_texts, sheet.iter_rows(values_only=True)), 1)
            sheets[sheet.title] = [(number, row) for number, row in rows if any(row)]
        return sheets
    except InputError:
        raise
    except Exception as error:  # openpyxl lets through whatever its parts raise
        raise InputError(f"the workbook is cut off or damaged: {error}") from None


def _texts(cells: Sequence[Any]) -> Row:
    return ["" if cell is None else str(cell).strip() for cell in cells]

"""The fast way through text whose rows are all alike: Arrow's reader."""

from contextlib import suppress

import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv as arrow_csv

from .grid import Column, has_blanks


def regular_columns(data: bytes, separator: str, start: int, width: int) -> list[Column] | None:
    """The table from byte `start` on, if it holds nothing that Arrow and `csv` would differ on."""

    def has(text: str) -> bool:
        return data.find(text.encode(), start) >= 0

    quotes = has('"')
    if (
        not separator.isascii()
        or (quotes and (data.count(b'"', start) % 2 or has(f'{separator} "')))
        or any(has(mark) and (has(f"\n{mark} ") or has(f"\r{mark} ")) for mark in "#%")
    ):
        return None
    body = pa.py_buffer(data)[start:]
    if separator == " ":
        return None if quotes else _spaced_columns(body, width, has("\t"))
    columns = _arrow_columns(body, separator, width, quotes)
    if quotes or not data.isascii() or any(map(has, {" ", "\t"} - {separator})):
        columns = list(map(pc.utf8_trim_whitespace, columns))
    # A blank first cell may be a blank row.
    return None if has_blanks(columns[0]) else columns


def _spaced_columns(body: pa.Buffer, width: int, has_tabs: bool) -> list[Column] | None:
    with suppress(pa.ArrowInvalid):
        if not has_tabs and not any(map(has_blanks, columns := _arrow_columns(body, " ", width))):
            return columns
    # Runs of spaces. A control character as the separator gives whole lines.
    (lines,) = _arrow_columns(body, "\x01", 1)
    rows = pc.ascii_split_whitespace(pc.ascii_trim_whitespace(lines))
    if pc.list_value_length(rows).unique().to_pylist() != [width]:
        return None
    return [pc.list_element(rows, at) for at in range(width)]


def _arrow_columns(
    body: pa.Buffer, separator: str, width: int, quotes: bool = False
) -> list[Column]:
    names = list(map(str, range(width)))
    return arrow_csv.read_csv(
        pa.BufferReader(body),
        arrow_csv.ReadOptions(column_names=names),
        arrow_csv.ParseOptions(delimiter=separator, newlines_in_values=quotes),
        arrow_csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string()), check_utf8=False),
    ).columns

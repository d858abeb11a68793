"""Split text into cells, with Arrow's CSV reader."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from ...errors import InputError
from ..source import at_line, start_of
from .grid import Column, Rows, any_match, has_blanks


def row_pattern(separator: str) -> bytes:
    """A row whose quotes are in order."""
    gap = r" \t" if separator == " " else re.escape(separator)
    pad = "" if separator == " " else " *+"
    # Two marks that are each alone in a cell, but for a quoted comma.
    dittos = rf'[{gap}\n](?<!,(?="))(?=[^"]*[{gap}]|")[^"]*+(?<=[{gap}\n])"[{gap}\n]'
    cell = rf'{pad}(?:"(?!{dittos})[^"]*+(?:""[^"]*+)*+"{pad}|(?!")[^{gap}\n]*+)'
    return rf"{cell}(?:[{gap}]{cell})*+(?:\n|\Z)".encode()


def check_quotes(text: bytes, separator: str, first_line: int) -> None:
    """Arrow lets a stray quotation mark swallow the rows after it."""
    quoted = text[: text.find(b"\n", last) + 1 or None] if (last := text.rfind(b'"')) >= 0 else b""
    if (end := len(start_of(quoted, b"(?:%s)*+" % row_pattern(separator)))) < len(quoted):
        raise at_line(
            first_line + text.count(b"\n", 0, end),
            "a quoted value is not closed where it should be",
            "write out any ditto marks, and double a quotation mark inside quotes",
        )


def regular_columns(text: bytes, separator: str, width: int, skip: int) -> list[Column] | None:
    """The fast way: the table below `skip` lines, unless `split_rows` would differ on it."""
    start = len(start_of(text, rb"(?:.*\n){%d}" % skip))
    spaced, quotes = separator == " ", text.find(b'"', start) >= 0
    if spaced and not quotes and _squeezed(head := text[:10_000].rpartition(b"\n")[0]) != head:
        text = _squeezed(text)
    if not separator.isascii() or (spaced and b"\t" in text):
        return None
    try:
        columns = _read_csv(text, separator, width, quotes, skip)
    except pa.ArrowInvalid:
        return None
    if quotes and any(any_match(column, '^ +"') for column in columns):
        return None
    if (
        quotes
        or not text.isascii()
        or any(pad in text for pad in {b" ", b"\t"} - {separator.encode()})
    ):
        columns = list(map(pc.utf8_trim_whitespace, columns))
    # A blank may be a blank row, or a run of spaces.
    return None if any(map(has_blanks, columns if spaced else columns[:1])) else columns


def split_rows(text: bytes, separator: str, first_line: int) -> Rows:
    """Arrow reads only rows of one length, so each cell is made a row: it, and what ends it.

    Within quotes, that change is undone afterwards. NUL stands for a line break meanwhile.
    """
    if (mark := next((chr(code) for code in range(1, 9) if code not in text), None)) is None:
        raise InputError("this is not plain text", "name its format with {format=}")
    pad, gap = (r"[ \t]", r"[ \t]") if separator == " " else (" ", rf"\Q{separator}\E")
    flat = pa.array([b"\0%s\0" % text.replace(b"\n", b"\0")], pa.large_string())
    marked = pc.replace_substring_regex(flat, rf"(?:{pad}*\x00|{gap}){pad}*", f"{mark}\\0\n")
    try:
        cells, ends = _read_csv(marked[0].as_buffer(), mark, 2, quotes := b'"' in text)
    except pa.ArrowInvalid:
        raise InputError("a cell holds over a megabyte of text") from None
    breaks = pc.count_substring(ends, "\0").to_numpy()
    last_cells = np.flatnonzero(breaks)
    if quotes:
        breaks = breaks + pc.count_substring(cells, "\0").to_numpy()
        for old, new in (mark, ""), ("\n", ""), ("\0", "\n"):
            cells = pc.replace_substring(cells, old, new)
    cells = pc.utf8_trim_whitespace(cells).combine_chunks()
    lines = first_line - 1 + breaks.cumsum()[last_cells[:-1]]
    return Rows(pa.ListArray.from_arrays(last_cells + 1, cells), lines).filled()


def _squeezed(text: bytes) -> bytes:
    """With one space between cells, and none around a row."""
    text = text.replace(b"\t", b" ")
    while b"  " in text:
        text = text.replace(b"  ", b" ")
    return text.replace(b" \n", b"\n").replace(b"\n ", b"\n").strip(b" ")


def _read_csv(text: bytes, separator: str, width: int, quotes: bool, skip: int = 0) -> list[Column]:
    names = list(map(str, range(width)))
    return csv.read_csv(
        pa.BufferReader(text),
        csv.ReadOptions(column_names=names, skip_rows=skip),
        csv.ParseOptions(delimiter=separator, newlines_in_values=quotes),
        csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string()), check_utf8=False),
    ).columns

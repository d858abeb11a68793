"""Split text into cells, with Arrow's CSV reader."""

import re
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from ...errors import InputError
from ..source import Source, at_line
from .grid import SAMPLE_ROWS, Column, Grid, Rows, any_match, has_blanks
from .numbers import is_number
from .separators import find_separator

# The space tells a comment from a hashtag. Above one that has it, a few may go without.
COMMENT = r"(?:[#%]+(?: .*)?|%\t.*)"
HEADING = re.compile(rf"(?:[ \t]*\n|(?:[#%].*\n){{0,3}}?{COMMENT}(?:\n|\Z))*+".encode())


class TextGrid(Grid):
    """Only the sample is split at once, since a regular table has a faster way to its columns."""

    unit, separator = "line", "\t"

    def __init__(self, file: Source) -> None:
        text = _plain_text(file)
        heading = b"" if file.comments is False else HEADING.match(text)[0]  # type: ignore[index]
        self.heading, self.text = heading.decode(), text[len(heading) :]
        self.comments, self.first_line = file.comments, 1 + heading.count(b"\n")
        sif_tabs = file.format == "sif" and ("\t" if b"\t" in text else " ")
        self.separator = file.separator or sif_tabs or find_separator(self.text)
        self.has_quotes = b'"' in self.text
        row = _row_pattern(self.separator)
        if self.has_quotes:
            self._check_quotes(re.match(b"(?:%s)*+" % row, self.text).end())  # type: ignore[union-attr]
        blank = rb"(?:[ \t,;]*+\n)*+"
        self.head = re.match(b"(?:%s%s){0,%d}" % (blank, row, SAMPLE_ROWS), self.text)[0]  # type: ignore[index]
        self.top = self._split(self.head)
        firsts = [
            cell for cell, *_ in self.top.cells.to_pylist() if not cell.startswith(("#", "%"))
        ]
        # Among ids that are numbers, there are no hashtags.
        self.among_numbers = bool(firsts[1:]) and all(map(is_number, firsts[1:]))
        self.top = self._without_comments(self.top)
        self.sample = self.top.cells.to_pylist()

    def _check_quotes(self, well_formed: int) -> None:
        if well_formed < len(self.text):
            raise at_line(
                self.first_line + self.text.count(b"\n", 0, well_formed),
                "a quoted value is not closed where it should be",
                "write out any ditto marks, and double a quotation mark inside quotes",
            )

    @cached_property
    def rows(self) -> Rows:  # type: ignore[override]
        return self._without_comments(self._split(self.text))

    def columns(self, skip: int, width: int) -> Sequence[Column]:
        with suppress(pa.ArrowInvalid):
            if skip < len(self.sample) and (columns := self._regular_columns(skip, width)):
                return columns
        widths = pc.list_value_length(self.rows.cells[skip:]).to_numpy()
        if (
            len(widths) > 1
            and widths[-1] < min(width, widths[:-1].min())
            and self.text[-1:].strip()
        ):
            raise InputError("the file is cut off inside this row", place=self.place(-1))
        return super().columns(skip, width)

    def _regular_columns(self, skip: int, width: int) -> list[Column] | None:
        """The table, if its rows are alike and hold no blanks or comments that `_split` drops."""
        text, spaced = self.text, self.separator == " "
        if spaced and not self.has_quotes and _squeezed(self.head) != self.head:
            text = _squeezed(text)
        if not self.separator.isascii() or (spaced and b"\t" in text):
            return None
        lines = int(self.top.numbers[skip]) - self.first_line
        columns = _read_csv(text, self.separator, width, self.has_quotes, lines)
        pads = {b" ", b"\t"} - {self.separator.encode()}
        if self.has_quotes or not text.isascii() or any(pad in text for pad in pads):
            if self.has_quotes and any(any_match(column, '^ +"') for column in columns):
                return None
            columns = list(map(pc.utf8_trim_whitespace, columns))
        has_comments = (b"#" in text or b"%" in text) and pc.any(self._marked(columns[0])).as_py()
        return (
            None
            if has_comments or any(map(has_blanks, columns[: width if spaced else 1]))
            else columns
        )

    def _split(self, text: bytes) -> Rows:
        """Arrow reads only rows of one length, so each cell is made a row: it, and what ends it.

        Within quotes, that change is undone afterwards. NUL stands for a line break meanwhile.
        """
        mark = next((chr(code) for code in range(1, 9) if code not in text), None)
        if mark is None:
            raise InputError("this is not plain text", "name its format with {format=}")
        spaced = self.separator == " "
        pad, gap = (r"[ \t]", r"[ \t]") if spaced else (" ", rf"\Q{self.separator}\E")
        flat = pa.array([b"\0%s\0" % text.replace(b"\n", b"\0")]).cast(pa.large_string())
        marked = pc.replace_substring_regex(flat, rf"(?:{pad}*\x00|{gap}){pad}*", f"{mark}\\0\n")
        try:
            cells, ends = _read_csv(marked[0].as_buffer(), mark, 2, self.has_quotes)
        except pa.ArrowInvalid:
            raise InputError("a cell holds over a megabyte of text") from None
        breaks = pc.count_substring(ends, "\0").to_numpy()
        last_cells = np.flatnonzero(breaks)
        if self.has_quotes:
            breaks = breaks + pc.count_substring(cells, "\0").to_numpy()
            for old, new in (mark, ""), ("\n", ""), ("\0", "\n"):
                cells = pc.replace_substring(cells, old, new)
        cells = pc.utf8_trim_whitespace(cells).combine_chunks()
        lines = self.first_line - 1 + breaks.cumsum()[last_cells[:-1]]
        return Rows(pa.ListArray.from_arrays(last_cells + 1, cells), lines).filled()

    def _marked(self, firsts: Column) -> Column:
        """Which rows start as a comment does."""
        every = self.comments or (self.comments is None and self.among_numbers)
        marked = pc.match_substring_regex(firsts, "^[#%]" if every else f"^{COMMENT}$")
        return pc.and_(marked, self.comments is not False)

    def _without_comments(self, rows: Rows) -> Rows:
        marked = self._marked(pc.list_element(rows.cells, 0)).to_numpy(False, True)
        if not (self.comments or self.among_numbers or self.separator.isspace()):
            # In a spreadsheet's table, "# 1 fan,Bo" is a row.
            marked &= pc.list_value_length(rows.cells).to_numpy() == 1
        if not self.comments and len(top := rows.cells[:2].to_pylist()) == 2:
            # A header may start with the mark, as "#,x,y" does.
            marked[0] &= len(top[0]) != len(top[1]) or any(map(is_number, top[0]))
        return rows.keeping(~marked)


def _plain_text(file: Source) -> bytes:
    """In UTF-8, with one kind of line break. ASCII is spared two copies."""
    is_ascii = not file.encoding and file.data.isascii()
    # Files that were joined have a byte order mark at the start of each.
    text = file.data if is_ascii else file.text().replace("\ufeff", "").encode(errors="replace")
    text = text.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in text else text
    if (at := text.find(b"\0")) >= 0:
        advice = "name its format with {format=}, or its encoding with {encoding=}"
        raise at_line(text.count(b"\n", 0, at) + 1, "this is not plain text", advice)
    return text


def _row_pattern(separator: str) -> bytes:
    """A row whose quotes are in order. Arrow lets a stray one swallow the rows after it."""
    gap = r" \t" if separator == " " else re.escape(separator)
    pad = "" if separator == " " else " *+"
    # Two marks that are each alone in a cell, with other cells between them.
    dittos = rf'[{gap}\n](?<!,(?="))(?=[^"]*[{gap}]|")[^"]*+(?<=[{gap}\n])"[{gap}\n]'
    cell = rf'{pad}(?:"(?!{dittos})[^"]*+(?:""[^"]*+)*+"{pad}|(?!")[^{gap}\n]*+)'
    return rf"{cell}(?:[{gap}]{cell})*+(?:\n|\Z)".encode()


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

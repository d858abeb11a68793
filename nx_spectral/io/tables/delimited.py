"""The cells of a text table, less its comments."""

from collections.abc import Sequence
from functools import cached_property

import pyarrow.compute as pc

from ...errors import InputError
from ..source import Source, at_line, start_of
from .grid import SAMPLE_ROWS, Column, Grid, Rows, any_match
from .numbers import is_number
from .separators import find_separator
from .splitting import check_quotes, regular_columns, row_pattern, split_rows

# The space tells a comment from a hashtag. Above one that has it, a few may go without.
COMMENT = r"(?:[#%]+(?: .*)?|%\t.*)"
HEADING = rf"(?:[ \t]*\n|(?:[#%].*\n){{0,3}}?{COMMENT}(?:\n|\Z))*+".encode()
BLANK_ROWS = rb"(?:[ \t,;]*+\n)*+"


class TextGrid(Grid):
    """Only the sample is split at once, since a regular table has a faster way to its columns."""

    unit, separator = "line", "\t"

    def __init__(self, file: Source) -> None:
        text, self.comments = _plain_text(file), file.comments
        heading = b"" if file.comments is False else start_of(text, HEADING)
        self.heading, self.text = heading.decode(), text[len(heading) :]
        self.first_line, self.has_marks = (
            1 + heading.count(b"\n"),
            b"#" in self.text or b"%" in self.text,
        )
        by_format = file.suffix == ".sif" and ("\t" if b"\t" in text else " ")
        self.separator = file.separator or by_format or find_separator(self.text)
        check_quotes(self.text, self.separator, self.first_line)
        first_rows = b"(?:%s%s){0,%d}" % (BLANK_ROWS, row_pattern(self.separator), SAMPLE_ROWS)
        top = split_rows(start_of(self.text, first_rows), self.separator, self.first_line)
        ids = [row[0] for row in top.cells.to_pylist() if not row[0].startswith(("#", "%"))][1:]
        # Among ids that are numbers, there are no hashtags.
        self.no_hashtags = file.comments or (bool(ids) and all(map(is_number, ids)))
        self.comment = "^[#%]" if self.no_hashtags else f"^{COMMENT}$"
        self.top = self._without_comments(top)
        self.sample = self.top.cells.to_pylist()

    @cached_property
    def rows(self) -> Rows:  # type: ignore[override]
        return self._without_comments(split_rows(self.text, self.separator, self.first_line))

    def columns(self, skip: int, width: int) -> Sequence[Column]:
        for line in self.top.numbers[skip : skip + 1].tolist():
            columns = regular_columns(self.text, self.separator, width, line - self.first_line)
            if columns and not (self.has_marks and any_match(columns[0], self.comment)):
                return columns
        widths = pc.list_value_length(self.rows.cells[skip:]).to_numpy()
        ends_early = len(widths) > 1 and widths[-1] < min(width, widths[:-1].min())
        if ends_early and not self.text[-1:].isspace():
            raise InputError("the file is cut off inside this row", place=self.place(-1))
        return super().columns(skip, width)

    def _without_comments(self, rows: Rows) -> Rows:
        if self.comments is False:
            return rows
        firsts = pc.list_element(rows.cells, 0)
        marked = pc.match_substring_regex(firsts, self.comment).to_numpy(False, True)
        if not (self.no_hashtags or self.separator.isspace()):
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

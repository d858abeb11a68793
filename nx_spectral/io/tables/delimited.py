"""Split text into cells. Arrow reads a regular table; `csv` reads the rest, and knows the lines."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice, takewhile

import pyarrow as pa

from ...errors import InputError
from ..source import Source
from .grid import SAMPLE_ROWS, Column, Grid, Row, to_columns
from .numbers import is_number
from .regular import regular_columns

# In order of trust: a comma may be a decimal mark, and a bar part of a name.
SEPARATORS = "\t;,|"
# The space tells a comment from a hashtag.
COMMENT = re.compile(r"[#%]+(?: |\r|\n|$)|%\t")


def text_grid(file: Source) -> Grid:
    data = file.utf8()
    if (at := data.find(b"\0")) >= 0:
        raise InputError(
            f"line {len(data[: at + 1].splitlines())}: this is not plain text; "
            "name its format with format=, or its encoding with encoding="
        )
    separator = file.separator or _find_separator(data)
    sample = [row for _, row in islice(_rows(data, separator), SAMPLE_ROWS)]

    def place(at: int) -> str:
        return f"line {next(islice(_rows(data, separator), at, None))[0]}"

    def columns(skip: int, width: int) -> list[Column]:
        for line, _ in islice(_rows(data, separator), skip, skip + 1):
            start = sum(len(text.encode()) for text in islice(_lines(data), line - 1))
            with suppress(pa.ArrowInvalid):
                if regular := regular_columns(data, separator, start, width):
                    return regular
        rows = [row for _, row in islice(_rows(data, separator), skip, None)]
        if (
            len(rows) > 1
            and len(rows[-1]) < min(width, *map(len, rows[:-1]))
            and not data[-1:].isspace()
        ):
            raise InputError(f"{place(skip + len(rows) - 1)}: the file is cut off inside this row")
        return to_columns(rows, width, lambda at: place(skip + at))

    comments = takewhile(lambda line: line[0] in "#%\r\n", _lines(data))
    return Grid(sample, columns, place, separator, list(islice(comments, SAMPLE_ROWS)))


def _lines(data: bytes) -> io.TextIOWrapper:
    return io.TextIOWrapper(io.BytesIO(data), "utf-8", newline="")


def _rows(data: bytes, separator: str, strict: bool = True) -> Iterator[tuple[int, Row]]:
    """Each row that is neither blank nor a comment, with the line that it starts on."""
    start, in_table = 0, False

    def lines() -> Iterator[str]:
        nonlocal start, in_table
        for number, line in enumerate(_lines(data), 1):
            # In a spreadsheet's table, "# 1 fan,Bo" is a row.
            is_row = in_table and not separator.isspace() and separator in line
            if start or is_row or not COMMENT.match(line):
                start, in_table = start or number, in_table or not line.isspace()
                yield line.replace("\t", " ").strip() if separator == " " else line

    try:
        for row in csv.reader(lines(), delimiter=separator, skipinitialspace=True, strict=strict):
            if any(cells := [cell.strip() for cell in row]):
                yield start, cells
            start = 0
    except csv.Error as error:
        raise InputError(
            f"line {start}: a quoted value is not closed where it should be ({error})"
        ) from None


def _find_separator(data: bytes) -> str:
    """The separator that splits the most rows alike. Spaces are the last resort."""
    samples: dict[str, list[Row]] = {}
    for separator in f"{SEPARATORS} ":
        samples[separator] = []
        with suppress(InputError):
            for _, row in islice(_rows(data, separator, strict=False), SAMPLE_ROWS):
                samples[separator].append(row)
    alike = {}
    for separator, rows in samples.items():
        widths = Counter(len(row) for row in rows if len(row) > 1)
        if widths and 2 * widths.total() >= len(rows):
            alike[separator] = max(widths.values())
    best = max((mark for mark in SEPARATORS if mark in alike), key=alike.__getitem__, default=None)
    if best is None:
        return " " if " " in alike else "\t"
    return " " if _spaces_fit_better(samples[" "], samples[best], best) else best


def _spaces_fit_better(spaced: list[Row], rows: list[Row], separator: str) -> bool:
    """Whether the commas are only decimal marks, or the tabs only stand for spaces."""
    body = spaced[1:] or spaced
    widths = set(map(len, body))
    if not body or min(widths) < 2:
        return False
    if separator == "\t":
        numeric = all(is_number(cell) for row in body for cell in row)
        ragged = widths == {len(spaced[0])} and len(set(map(len, rows))) > 1
        return ragged or (numeric and " " in "".join(rows[-1][:2]))
    return min(widths) > 2 and all(
        at and is_number(cell) for row in body for at, cell in enumerate(row) if separator in cell
    )

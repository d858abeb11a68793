"""Split text into cells. Arrow reads a regular table; `csv` reads the rest, and knows the lines."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice, takewhile

import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv as arrow_csv

from ..errors import InputError
from .grid import SAMPLE_ROWS, Column, Grid, Row, to_columns
from .numbers import is_number
from .source import Source

# In order of trust: a comma may be a decimal mark, and a bar part of a name.
SEPARATORS = "\t;,|"
# The space tells a comment from a hashtag.
COMMENT = re.compile(r"[#%]+(?: |\r|\n|$)|%\t")


def text_grid(file: Source) -> Grid:
    data = file.text().encode()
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
            with suppress(pa.ArrowInvalid):
                if regular := _regular_columns(data, separator, line, width):
                    return regular
        rows = [row for _, row in islice(_rows(data, separator), skip, None)]
        if len(rows) > 1 and len(rows[-1]) < min(width, *map(len, rows[:-1])) and data[-1] > 32:
            raise InputError(f"{place(skip + len(rows) - 1)}: the file is cut off inside this row")
        return to_columns(rows, width, lambda at: place(skip + at))

    comments = takewhile(lambda line: line[0] in "#%\r\n", _lines(data))
    return Grid(sample, columns, place, separator, list(islice(comments, SAMPLE_ROWS)))


def _lines(data: bytes) -> io.TextIOWrapper:
    return io.TextIOWrapper(io.BytesIO(data), "utf-8", newline="")


def _rows(data: bytes, separator: str, strict: bool = True) -> Iterator[tuple[int, Row]]:
    """Each row that is neither blank nor a comment, with the line that it starts on."""
    start = 0

    def lines() -> Iterator[str]:
        nonlocal start
        for number, line in enumerate(_lines(data), 1):
            if start or not COMMENT.match(line):
                start = start or number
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
    # Numbers alone between the spaces: any comma is a decimal mark, and any tab a space.
    spaced = samples[" "][1:] or samples[" "]
    numeric = all(len(row) > 1 and all(map(is_number, row)) for row in spaced)
    if numeric and " " in alike and list(map(len, samples["\t"])) != list(map(len, samples[" "])):
        return " "
    return max(
        (separator for separator in SEPARATORS if separator in alike),
        key=alike.__getitem__,
        default=" " if " " in alike else "\t",
    )


def _regular_columns(data: bytes, separator: str, line: int, width: int) -> list[Column] | None:
    """The table from `line` on, if it holds nothing that Arrow and `_rows` would differ on."""
    start = sum(len(text.encode()) for text in islice(_lines(data), line - 1))

    def has(text: str) -> bool:
        return data.find(text.encode(), start) >= 0

    quotes = has('"')
    if (
        not separator.isascii()
        or (
            quotes and (data.count(b'"', start) % 2 or (separator != " " and has(f'{separator} "')))
        )
        or any(has(mark) and (has(f"\n{mark} ") or has(f"\r{mark} ")) for mark in "#%")
        or (separator == " " and has("\t"))
    ):
        return None
    names = list(map(str, range(width)))
    columns = arrow_csv.read_csv(
        pa.BufferReader(pa.py_buffer(data)[start:]),
        arrow_csv.ReadOptions(column_names=names),
        arrow_csv.ParseOptions(delimiter=separator, newlines_in_values=quotes),
        arrow_csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string()), check_utf8=False),
    ).columns
    if quotes or not data.isascii() or any(map(has, {" ", "\t"} - {separator})):
        columns = list(map(pc.utf8_trim_whitespace, columns))
    # Between spaces, a blank is no cell; elsewhere, a blank first cell may be a blank row.
    for column in columns if separator == " " else columns[:1]:
        if pc.min(pc.binary_length(column)).as_py() == 0:
            return None
    return columns

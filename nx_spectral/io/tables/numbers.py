"""Columns of text as numbers, with either decimal mark."""

import re
from collections.abc import Callable
from contextlib import suppress

import pyarrow as pa
import pyarrow.compute as pc

from ...errors import InputError
from ..names import quoted
from .grid import Column, any_match

# Spaces and apostrophes group thousands in France and Switzerland.
GROUPERS = " \u00a0\u202f'’"
OTHER_MARK = {".": ",", ",": "."}
SPELLINGS = {
    mark: rf"^[-+]?(([0-9]+|[1-9][0-9]{{0,2}}([{other}{GROUPERS}][0-9]{{3}})+)([{mark}][0-9]+)?"
    rf"|[{mark}][0-9]+)([eE][-+]?[0-9]+)?$"
    for mark, other in OTHER_MARK.items()
}
NUMBER = re.compile("|".join(SPELLINGS.values()))
GAPS = ["NA", "N/A", "n/a", "#N/A", "#DIV/0!", "NULL", "null"]
# Codes and telephone numbers, which would not survive as numbers.
CODE = r"^(-?0[0-9]|\+[0-9]+$|-?[0-9]{19,}$)"


class NotNumberError(InputError):
    """The cell in row `at` is no number."""

    def __init__(self, at: int) -> None:
        super().__init__()
        self.at = at


def is_number(text: str) -> bool:
    return NUMBER.match(text) is not None


def is_text(column: Column) -> bool:
    return bool(pa.types.is_string(column.type) or pa.types.is_large_string(column.type))


def blanks_as_nulls(column: Column) -> Column:
    blank = pc.equal(column, "")
    return pc.if_else(blank, None, column) if pc.any(blank).as_py() else column


def gaps_as_nulls(column: Column) -> Column:
    """Without the words that R and spreadsheets have for a missing number."""
    return pc.if_else(pc.is_in(column, pa.array(GAPS, column.type)), None, column)


def as_numbers(
    column: Column, decimal: str | None, separator: str | None, place: Callable[[int], str]
) -> Column:
    """Floats, with nulls for blanks. The decimal mark is the one that fits every value."""
    column = blanks_as_nulls(column)
    # Semicolons come from the countries where 1.234 is over a thousand.
    points_are_likely = decimal == "." or (decimal is None and separator != ";")
    if points_are_likely:
        with suppress(pa.ArrowInvalid):
            return column.cast(pa.float64())
    return by_fitting_mark(column, decimal or ".,", place)


def by_fitting_mark(column: Column, marks: str, place: Callable[[int], str]) -> Column:
    """Refuses a column that reads differently with each of the decimal marks."""
    column = blanks_as_nulls(column)
    misfit = {
        mark: pc.index(pc.match_substring_regex(column, SPELLINGS[mark]), False).as_py()
        for mark in marks
    }
    readings = [_floats(column, mark) for mark, at in misfit.items() if at < 0]
    if not readings:
        raise NotNumberError(max(misfit.values()))
    if (at := pc.index(pc.equal(readings[0], readings[-1]), False).as_py()) >= 0:
        raise InputError(
            f"{quoted(column[at].as_py())} may be {readings[0][at].as_py():g} or "
            f"{readings[1][at].as_py():g}",
            "name the decimal mark with {decimal='.'} or {decimal=','}",
            place=place(at),
        )
    return readings[0]


def _floats(column: Column, mark: str) -> Column:
    bare = pc.replace_substring_regex(column, f"[{OTHER_MARK[mark]}{GROUPERS}]", "")
    return pc.replace_substring(bare, mark, ".").cast(pa.float64())


def typed(
    column: Column, decimal: str | None, separator: str | None, place: Callable[[int], str]
) -> Column:
    """Integers or floats if every value is one, and otherwise the text. Blanks become nulls."""
    if not is_text(column):
        return column
    column = blanks_as_nulls(column)
    # "NaN" and "Inf" with no number beside them are names.
    if not any_match(column, "[0-9]") or any_match(column, CODE):
        return column
    if not any_match(column, "[^-0-9]"):
        with suppress(pa.ArrowInvalid):
            return column.cast(pa.int64())
    try:
        return as_numbers(column, decimal, separator, place)
    except NotNumberError:
        return column

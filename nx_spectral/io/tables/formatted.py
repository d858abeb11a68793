"""Numbers as spreadsheets show them: with a currency, a unit, or brackets for a minus."""

import re
from collections import Counter
from contextlib import suppress
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from ...errors import InputError
from ...runtime.arrays import Array
from ..names import quoted
from . import numbers
from .cells import Table
from .grid import SAMPLE_ROWS, Column, Row

# Only these may stand before a number, since "p12" and "Room 12" are names.
CURRENCY = (
    r"[A-Z]{0,3}[$¢-¥฿₠-⃀￥]|(?:[Kk]r|S?Fr|Rs|Rp|RM|zł|Kč)\.?|R(?= )|USD|EUR|GBP|JPY|CNY|CHF"
    "|CAD|AUD|NZD|INR|BRL|MXN|SEK|NOK|DKK|PLN|CZK|HUF|RUB|TRY|ZAR|KRW|HKD|SGD|AED|ILS"
)
UNIT = r"(?:[^\W\d_]|[%‰°℃℉$¢-¥฿₠-⃀])[^\d()]*?[23]?"
# Our CSV has an apostrophe before "-$5". Accounts write "(5)" or "5-" for -5, and "$ -" for 0.
FORMATTED = re.compile(
    rf"'?(?P<before>[-+( ]*)(?P<currency>{CURRENCY})?(?P<between>[-+( ]*?)"
    rf"(?P<digits>[.,]?\d(?:[\d.,{numbers.GROUPERS}]*\d)?(?:[eE][-+]?\d+)?|-)"
    rf"(?P<after>[-) ]*)(?P<unit>{UNIT})?(?P<end>\)?)"
)
SIGNS = {"": "", "+": "", "-": "-", "()": "-"}
TYPOGRAPHY = str.maketrans("−–‒－\u00a0\u202f\u2009", "----   ", "\u200e\u200f")
# India groups the digits above a thousand in twos: 12,34,567.
LAKHS = re.compile(r"\d\d?(,\d\d)+,\d{3}(\.\d+)?")
# A bare number among these may be on another scale: 0.5 among 12%, or 950 among 1.2K.
SCALES = ("%", "‰", "k", "K", "M", "B", "bn")
# A column that mixes units has few of them. Addresses such as "12 Elm St" have many endings.
MOST_UNITS = 3
DECIMAL_COMMA = re.compile(r",(\d\d?|\d{4,})$")


class Shown(NamedTuple):
    """A cell's signed digits, with their separators, and its currency or unit."""

    number: str
    unit: str


class Reading(NamedTuple):
    """A column as floats, with NaN for a blank or a word. Only without a fault are they sure."""

    values: Array
    is_numeric: bool
    fault: InputError | None = None
    # The first row that holds no number in the column's unit.
    misfit: int | None = None


def shown(cell: str) -> Shown | None:
    if not (parts := FORMATTED.fullmatch(cell.translate(TYPOGRAPHY))):
        return None
    sign = "".join(parts.group("before", "between", "after", "end")).replace(" ", "")
    unit = " ".join(filter(None, parts.group("currency", "unit")))
    digits = parts["digits"]
    if digits == "-" and _is_money(unit):
        digits = "0"
    elif LAKHS.fullmatch(digits):
        digits = digits.replace(",", "")
    if sign not in SIGNS or not numbers.is_number(digits):
        return None
    return Shown(SIGNS[sign] + digits, re.sub(r"(?<=\w\w)s$", "", unit))  # 1 day, 2 days


def starts_with_numbers(rows: list[Row]) -> bool:
    """Whether the first row has a number like the one below it, unlike the heading "2020 sales"."""
    pairs = zip(*(map(shown, row) for row in rows[:2]), strict=False) if len(rows) > 1 else ()
    return any(top and below and top.unit == below.unit for top, below in pairs)


def read_numbers(table: Table) -> dict[str, Reading]:
    """Every column. One that is mostly numbers is numeric, so that a slip in it is reported."""
    among_commas = _has_decimal_commas(table)
    return {name: _read(table, column, among_commas) for name, column in table.columns.items()}


def _read(table: Table, column: Column, among_commas: bool) -> Reading:
    with suppress(InputError, pa.ArrowException):
        values = (
            _floats(table, column, among_commas)
            if numbers.is_text(column)
            else column.cast(pa.float64(), safe=False).to_numpy()
        )
        return Reading(values, not np.isnan(values).all())
    texts = ["" if cell is None else str(cell) for cell in column.to_pylist()]
    cells = list(map(shown, texts))
    units = Counter(cell.unit for cell in cells if cell)
    # Accounts may have the currency in their first row alone.
    unit = max(units, key=lambda unit: (_is_money(unit), units[unit]), default="")
    bare = pa.chunked_array([[cell.number if cell else "" for cell in cells]], pa.string())
    values, fault = np.full(len(texts), np.nan), None
    try:
        values = _floats(table, bare, among_commas or _is_money(unit))
    except numbers.NotNumberError as error:
        cause = f"{quoted(texts[error.at])} has another decimal mark than the rows above"
        fault = InputError(cause, "write the column in one way", place=table.place(error.at))
    except InputError as error:
        fault = error
        # Either reading will do to find row numbers and totals.
        values = numbers.by_fitting_mark(bare, ".", table.place).to_numpy()
    misfits = (at for at, cell in enumerate(cells) if texts[at] and not _is_in_unit(cell, unit))
    if (at := next(misfits, None)) is not None:
        wanted = f"a number in {unit!r} like the others" if unit else "a plain number"
        advice = "mend it, delete the row, or name other {columns=}"
        fault = InputError(f"{quoted(texts[at])} is not {wanted}", advice, place=table.place(at))
    return Reading(values, _are_measures(texts, units), fault, at)


def _are_measures(texts: list[str], units: Counter[str]) -> bool:
    """Rather than words, addresses, or codes such as 1st and 2nd or the seats 12A and 12B."""
    if len(units) > 1 and all(re.fullmatch(r"(\d+[A-Za-z]+)?", text) for text in texts):
        return False
    return 2 * sum(count for _, count in units.most_common(MOST_UNITS)) > sum(map(bool, texts))


def _is_money(unit: str) -> bool:
    return re.fullmatch(CURRENCY, unit) is not None


def _is_in_unit(cell: Shown | None, unit: str) -> bool:
    if cell and not cell.unit:
        return unit not in SCALES or cell.number == "0"
    return cell is not None and cell.unit == unit


def _floats(table: Table, column: Column, doubts_points: bool) -> Array:
    """The column's own values settle its decimal mark. `table.decimal` only breaks a tie."""
    if table.decimal:
        with suppress(numbers.NotNumberError):
            return numbers.as_numbers(column, table.decimal, None, table.place).to_numpy()
    # As money, or beside decimal commas, 1.234 may well be over a thousand.
    if doubts_points:
        return numbers.by_fitting_mark(column, ".,", table.place).to_numpy()
    return numbers.as_numbers(column, None, table.separator, table.place).to_numpy()


def _has_decimal_commas(table: Table) -> bool:
    texts = filter(numbers.is_text, table.columns.values())
    cells = (shown(text or "") for column in texts for text in column[:SAMPLE_ROWS].to_pylist())
    return any(cell and DECIMAL_COMMA.search(cell.number) for cell in cells)

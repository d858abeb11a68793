"""Find the rows that sum up the others, such as Total and Mean."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
import pyarrow.compute as pc

from ...errors import InputError, InputWarning
from ...runtime.arrays import Array
from ..names import quoted, some
from .cells import Table
from .counters import are_distinct_whole_numbers
from .formatted import Reading
from .numbers import is_text

Statistics = list[Callable[[Array], Any]]

# A row of totals often has the mean where a sum makes no sense, as for percentages.
USUAL: Statistics = [np.sum, np.mean]
USUAL_LABEL = r"(grand |sub-?)?totals?|sum|mean|average|avg|summe|gesamt|mittelwert|moyenne"
STATISTICS: dict[str, Statistics] = {
    rf"(.* )?({USUAL_LABEL})\b.*|all|overall": USUAL,
    "median": [np.median],
    "min(imum)?": [np.min],
    "max(imum)?": [np.max],
    "count|n": [len],
    r"sd|std?\.? ?(dev)?|standard deviation": [np.std, partial(np.std, ddof=1)],
}
ANY_LABEL = f"(?i)^({'|'.join(STATISTICS)})[:.]?$"
# A column with more such labels than this holds categories or titles.
MOST_LABELS = 200
# How many rows at the foot are tried as summaries without a label.
LONGEST_FOOT = 6
# An unlabelled row is left out only if fewer than this share of rows would fit as well by chance.
CHANCE = 1e-3


def summary_rows(table: Table, readings: dict[str, Reading], measures: list[str]) -> list[int]:
    """A label raises the question, and the numbers in the columns `measures` answer it."""
    if not measures:
        return []
    values = np.column_stack([readings[name].values for name in measures])
    labels = {at: (name, label) for at, name, label in _labels(table)}
    plain = np.setdiff1d(np.arange(len(table)), list(labels))
    if len(plain) < 2:
        return []
    found: list[int] = []
    kept = []
    for at, (name, label) in sorted(labels.items()):
        statistics = next(of for word, of in STATISTICS.items() if _says(word, label))
        previous = max((other for other in labels if other < at), default=-1)
        # A grand total, a subtotal, or a total below a row that only has a name like "Max".
        covered = plain, np.arange(previous + 1, at), np.setdiff1d(np.arange(at), found)
        if readings[name].is_numeric or any(
            _chance(values[at], values[rows], statistics) is not None for rows in covered
        ):
            found.append(at)
        elif _says(USUAL_LABEL, label) and not plain[0] < at < plain[-1]:
            raise InputError(
                f"the row {quoted(label)} is not the sum or the mean of the others",
                "delete it if it is a summary, or else rename it",
                place=table.place(at),
            )
        elif statistics is USUAL:
            kept.append(label)
    if kept:
        InputWarning(f"kept, since they do not sum up other rows: {some(kept)}").issue()
    rest = np.setdiff1d(np.arange(len(table)), found)
    return sorted(found + rest[_unlabelled(values[rest])].tolist())


def _says(pattern: str, label: str) -> bool:
    return re.fullmatch(f"({pattern})[:.]?", label, re.IGNORECASE) is not None


def _labels(table: Table) -> Iterator[tuple[int, str, str]]:
    """Row, column and text. A word that recurs is a category, as in poor, average and good."""
    for name, column in table.columns.items():
        if is_text(column):
            matches = pc.match_substring_regex(column, ANY_LABEL).fill_null(False)
            rows = np.flatnonzero(matches).tolist()
            if len(rows) > min(MOST_LABELS, len(table) / 2):
                continue
            counts = Counter(labels := column.filter(matches).to_pylist())
            for at, label in zip(rows, labels, strict=True):
                if counts[label] == 1 or "total" in label.lower():
                    yield at, name, label


def _unlabelled(values: Array) -> list[int]:
    """A sum or a mean at the foot, with any other statistics below it; or one at the top."""
    n, every = len(values), [one for named in STATISTICS.values() for one in named]
    for start in range(max(n - LONGEST_FOOT, 3), n):
        body, first, others = values[:start], values[start], values[start + 1 :]
        if _is_evident(first, body) and all(
            _chance(row, body, every) is not None for row in others
        ):
            return list(range(start, n))
    return [0] if _is_evident(values[0], values[1:]) else []


def _is_evident(row: Array, body: Array) -> bool:
    return (chance := _chance(row, body, USUAL)) is not None and chance < CHANCE


def _chance(row: Array, body: Array, statistics: Statistics) -> float | None:
    """How likely an ordinary row is to fit the body's statistics so well. None if it does not."""
    chances = []
    for value, column in zip(row, body.T, strict=True):
        if not np.isfinite(value) or len(column := column[np.isfinite(column)]) < 2:
            continue
        # Both the summary and the values that went into it may be rounded for show.
        rounding, noise = _last_digit(value) / 2, _last_digit(column) * len(column) ** 0.5
        fits = [
            _share_as_near(value, result, column, rounding)
            for statistic in statistics
            if abs(value - (result := statistic(column)))
            <= rounding + noise / (1 if statistic is np.sum else len(column)) + 1e-9 * abs(value)
        ]
        if not (fits or are_distinct_whole_numbers(column)):  # row numbers just count on
            return None
        chances += fits[:1]
    return float(np.prod(chances)) if chances else None


def _share_as_near(value: float, target: float, column: Array, rounding: float) -> float:
    """The share of values that lie as near the target, by count or by their spread."""
    reach, spread = max(abs(value - target), rounding), column.std()
    if not spread:
        return 1
    counted = np.mean(abs(column - target) <= reach)
    # Chebyshev's bound on lying as far out as a sum does.
    so_far_out = spread**2 / max(spread**2, (value - column.mean()) ** 2)
    return float(min(1, max(counted, 2 * reach / spread * so_far_out)))


def _last_digit(values: Array | float) -> float:
    """The place value of the last decimal in use: 0.01 for 1.25."""
    exact = (places for places in range(12) if np.all(np.round(values, places) == values))
    return 10.0 ** -next(exact, 12)

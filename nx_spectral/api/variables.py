"""Read a node attribute as a statistical variable: categories, numbers or dates."""

import re
from collections.abc import Hashable
from datetime import date
from decimal import Decimal
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ..errors import InputError
from ..graph.groups import says_nothing
from ..runtime.arrays import Array

# Whole numbers are codes if there are no more of them than months or points on a rating scale,
FEW_CODES = 12
# or if they count up from 0 or 1 without a gap, and stop short of a population's ages.
MOST_CODES = 60
ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d([T ]\d\d:.*)?")
ID_NAME = re.compile(r"(?i:(.*[\W_])?(id|index))|.*[a-z]I[dD]")
LISTS = list, set, frozenset, np.ndarray


class Categories(NamedTuple):
    """Node `holders[i]` has the value `values[codes[i]]`. A node may have several, or none."""

    holders: Array
    codes: Array
    values: Array
    known: Array  # the nodes that are not blank


class Numbers(NamedTuple):
    """Node `known[i]` has the value `values[i]`."""

    known: Array
    values: Array
    kind: str


def read_variable(name: Hashable, values: Array, kind: str | None) -> Categories | Numbers:
    """From an array of objects. `kind` is "category", "number", or None to tell from them."""
    if kind != "number" and any(issubclass(each, LISTS) for each in set(map(type, values))):
        return _tags(values)
    categories = _categories(values)
    if kind == "category" or not len(categories.known):
        return categories
    for found, convert in ("number", _as_numbers), ("date", _as_years):
        distinct = convert(categories.values)
        numbers = distinct[categories.codes]
        valid = np.isfinite(numbers)
        # Among numbers, a stray "n/a" or "unknown" is a blank.
        if valid.any() and (kind or 2 * np.isfinite(distinct).sum() > len(distinct)):
            if found == "number" and not kind and _are_codes(numbers[valid]):
                return categories
            return Numbers(categories.known[valid], numbers[valid], found)
    if kind:
        raise InputError(f"the attribute {name!r} holds no numbers")
    return categories


def identifies_nodes(name: Hashable, variable: Categories | Numbers) -> bool:
    """Whether it is a name or an id, which tells nodes apart and says nothing of groups."""
    if isinstance(variable, Categories):
        is_own = np.bincount(variable.codes)[variable.codes] == 1
        return 2 * int(is_own.sum()) > len(is_own)
    distinct = np.unique(variable.values)
    return len(distinct) == len(variable.values) and (
        _counts_up(distinct) or bool(ID_NAME.fullmatch(str(name)))
    )


def _categories(values: Array) -> Categories:
    try:
        codes, distinct = pd.factorize(values)
    except TypeError:  # such as dicts, which count as blanks
        codes, distinct = pd.factorize(np.fromiter(map(_if_hashable, values), object))
    is_blank = np.fromiter(map(says_nothing, distinct), bool, len(distinct))
    known = np.flatnonzero(~np.append(is_blank, True)[codes])  # pandas gives None the code -1
    return Categories(known, (np.cumsum(~is_blank) - 1)[codes[known]], distinct[~is_blank], known)


def _if_hashable(value: object) -> object:
    try:
        hash(value)
    except TypeError:
        return None
    return value


def _tags(values: Array) -> Categories:
    """Each item of a list is a category of its node. Floats are coordinates, and are not."""
    items = pd.Series(values, dtype=object).explode()
    items = items[[not isinstance(item, float | np.floating) for item in items]]
    flat = _categories(items.to_numpy(object))
    pairs = pd.DataFrame({"node": items.index[flat.known], "code": flat.codes}).drop_duplicates()
    holders, codes = pairs.to_numpy().T
    known = np.fromiter((isinstance(value, LISTS) for value in values), bool, len(values))
    known[holders] = True
    return Categories(holders, codes, flat.values, np.flatnonzero(known))


def _as_numbers(values: Array) -> Array:
    """NaN for whatever is not a number."""
    types = list(map(type, values))
    numeric = {
        each: issubclass(each, Real | Decimal) and not issubclass(each, bool | np.timedelta64)
        for each in set(types)
    }
    is_number = np.fromiter(map(numeric.__getitem__, types), bool, len(types))
    numbers = np.where(is_number, values, np.nan)
    if int in numeric:  # one that is too large for a float counts as infinite
        numbers[
            [kind is int and x.bit_length() > 1023 for kind, x in zip(types, values, strict=True)]
        ] = np.inf
    return numbers.astype(float)


def _as_years(values: Array) -> Array:
    """Dates as years with a fraction, and NaN for whatever is not a date."""

    def is_date(value: Any) -> bool:
        if isinstance(value, str):
            return bool(ISO_DATE.fullmatch(value))
        return isinstance(value, date | np.datetime64)

    dates = np.where(list(map(is_date, values)), values, None)  # type: ignore[call-overload]
    times = pd.to_datetime(dates, errors="coerce", utc=True, format="ISO8601")
    days = times.day_of_year - 1 + (times - times.normalize()) / pd.Timedelta(days=1)
    return np.asarray(times.year + days / (365 + times.is_leap_year), float)


def _are_codes(numbers: Array) -> bool:
    distinct = np.unique(numbers)
    if 2 * len(distinct) > len(numbers) or (distinct % 1).any():
        return False
    return len(distinct) <= (MOST_CODES if _counts_up(distinct) else FEW_CODES)


def _counts_up(distinct: Array) -> bool:
    return distinct[0] in (0, 1) and bool((np.diff(distinct) == 1).all())

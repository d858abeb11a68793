"""Find an edge table's weights, and make sure that they are weights."""

import re

import numpy as np

from ...errors import InputError
from ...runtime.arrays import Array
from ..names import plain, quoted, some, weight_name
from ..network import Network
from ..source import Source
from .cells import Table
from .doubts import EVIDENCE
from .numbers import is_number

TIME_NAMES = re.compile("t|ts|year|.*(time|date).*")
COUNTERS = ("id", "1", "key", "index")
# Years, days as 20240131, seconds as 20240131120000, and Unix time since 1980 in four units.
CALENDARS = [(1600, 2100), (1.6e7, 2.1e7), (1.6e13, 2.1e13)]
CALENDARS += [(3e8 * unit, 2.2e9 * unit) for unit in (1, 1e3, 1e6, 1e9)]


def read_weights(
    network: Network, table: Table, others: list[str], file: Source, third_is_weight: bool
) -> str | None:
    """Returns their column. One that is taken only for its place must look like weights."""
    name = table.find(file.weight, "weight") if file.names_weight else weight_name(others, file)
    if file.names_weight and name not in others:
        raise InputError(f"the column {name!r} holds the ends", "name another with {weight=}")
    untimed = [other for other in others if not TIME_NAMES.fullmatch(plain(other))]
    by_place = name is None and file.weight is not False and not table.has_header
    if by_place and untimed[:1] == list(table.columns)[2:3] != []:
        _check_numbers(table, name := untimed[0])
    if name is None:
        numeric = [other for other in untimed if is_number(table.first_value(other))]
        if file.weight is None and (numeric := [n for n in numeric if plain(n) not in COUNTERS]):
            cause = f"read without weights, though there are numbers in {some(numeric)}"
            file.warn(cause, "if those are weights, say so with {weight=}")
    elif not np.isnan(weights := table.weights(name)).all():
        if by_place and not third_is_weight:
            _check_not_times(weights, name)
        _fill_blanks(weights, table)
        network.weights, network.weights_from = weights, f"column {name!r}"
    return name


def _check_numbers(table: Table, name: str) -> None:
    if (value := table.first_value(name)) and not is_number(value):
        raise InputError(
            f"the third column holds {quoted(value)}, which is no weight",
            "read none with {weight=False}, name the columns with {source=}, {target=} and "
            "{weight=}, or read the rows as {format='adjlist'} or {format='sif'}",
            place=table.place(0),
        )


def _check_not_times(weights: Array, name: str) -> None:
    """Times lie in a calendar's range, or count up through the file from some start."""
    values = weights[:EVIDENCE][weights[:EVIDENCE] > 0]
    rises, falls = int((np.diff(values) > 0).sum()), int((np.diff(values) < 0).sum())
    count_up = rises > max(30, 4 * falls) and values.max() >= 1000 and not (values % 1).any()
    in_calendar = (int(((low <= values) & (values <= high)).sum()) for low, high in CALENDARS)
    if count_up or max(in_calendar) > 0.9 * len(values):
        raise InputError(
            f"column {name!r} looks like times, such as {values[-1]:.15g}, and not like weights",
            "read none with {weight=False}, or name the column of weights with {weight=}",
        )


def _fill_blanks(weights: Array, table: Table) -> None:
    """A blank counts as 1, which must be among the weights or just under them."""
    if (blank := np.isnan(weights)).any():
        least, most = np.percentile(abs(weights[~blank]), [0, 100])
        if not least / 10 <= 1 <= most:
            raise InputError(
                f"the weight is blank, and 1 would not fit the others, from {least:g} to {most:g}",
                "fill it in, or read no weights with {weight=False}",
                place=table.place(int(blank.argmax())),
            )
        weights[blank] = 1

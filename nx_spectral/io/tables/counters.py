"""Tell a column that numbers the rows from one that measures something."""

import re
from enum import Enum, auto

import numpy as np

from ...runtime.arrays import Array

# What people call a counter, and what pandas and R call one that was saved without a heading.
HEADINGS = re.compile(
    r"(?i)(#|№|n[°º]|nr|no|idx|row|obs|s/n|(row|obs|s|sl|sr|serial|lfd)[ ._]*(no|nr|num|number|#))"
    r"\.?\d*_*|level_\d"
)
NO_HEADING = re.compile(r"Unnamed: \d+(\.\d+)*_*|\.\.\.\d+")
# Measurements tie now and then. Below this chance of having no tie, a column is suspect.
CHANCE = 0.01
# The share of a counter that stays intact when some rows are copied or moved.
INTACT = 0.9


class Counting(Enum):
    """Whether a column numbers the rows."""

    NO = auto()
    UNLIKELY = auto()
    PERHAPS = auto()
    YES = auto()


def counting(name: str, values: Array, leads: bool) -> Counting:
    """`leads` tells that no measurement stands to the left of the column."""
    values = values[np.isfinite(values)]
    if len(values) < 2 or (values % 1).any() or values.min() < 0:
        return Counting.NO
    distinct, repeats = np.unique(values, return_counts=True)
    # Joined files count from the start again, but not as often as a side of a grid does.
    counts_up = np.mean(np.diff(values) == 1) >= INTACT and repeats.max() <= 3
    seldom_ties = counts_up or len(distinct) >= INTACT * len(values)
    if NO_HEADING.fullmatch(name) or (seldom_ties and HEADINGS.fullmatch(name)):
        return Counting.YES
    never_ties = counts_up or len(distinct) == len(values)
    from_start = _fill_range_from_start(distinct)
    if not (never_ties and (from_start or _chance_of_no_tie(distinct) < CHANCE)):
        return Counting.NO
    signs = int(from_start) + int(leads or counts_up)
    return (Counting.UNLIKELY, Counting.PERHAPS, Counting.YES)[signs]


def are_distinct_whole_numbers(values: Array) -> bool:
    return not (values % 1).any() and len(np.unique(values)) == len(values)


def _fill_range_from_start(distinct: Array) -> bool:
    """Deleting rows leaves gaps. A wide one may as well lie between two groups of points."""
    n = len(distinct)
    return bool(distinct[-1] <= 3 * n and np.diff(distinct, prepend=0).max() <= n / 4)


def _chance_of_no_tie(distinct: Array) -> float:
    """The birthday problem, for as many draws from the same range."""
    return float(np.prod(1 - np.arange(len(distinct)) / (np.ptp(distinct) + 1)))

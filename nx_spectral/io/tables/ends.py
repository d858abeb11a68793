"""Tell an edge table's header, and which columns hold the two ends."""

import re

from ...errors import InputError
from ..names import WEIGHT_NAMES, plain, some
from ..source import Source
from .cells import Table
from .grid import SAMPLE_ROWS, Grid, Row
from .numbers import is_number
from .table import counts_from_zero, words_above_numbers

END_NAMES = [
    ("source", "target"), ("from", "to"), ("src", "dst"), ("src", "dest"), ("src", "tgt"),
    ("source", "destination"), ("origin", "destination"), ("origin", "dest"), ("1", "2"),
    ("sender", "receiver"), ("sender", "recipient"), ("ego", "alter"), ("u", "v"),
    ("nodea", "nodeb"),
]  # fmt: skip
# Words that may stand around those names, as in "FromNodeId" or "Vertex 1".
AFFIXES = ("{}", "{}id", "{}node", "{}nodeid", "node{}", "vertex{}", "id{}", "{}name")
PAIRED = re.compile(r"(?P<stem>\D+)(1 (?P=stem)2|a (?P=stem)b)")
# A year or a date.
TIME = re.compile(r"(\d\d?[-/.]\d\d?[-/.])?(1[6-9]|20)\d\d\b")
ASK_FOR_ENDS = "name them with {source=} and {target=}"


def usual_ends(names: Row) -> tuple[str, str] | None:
    by_plain_name = {plain(name): name for name in reversed(names)}
    for affix in AFFIXES:
        for pair in END_NAMES:
            source, target = (by_plain_name.get(affix.format(end)) for end in pair)
            if source and target and not plain(source).isdigit():
                return source, target
    return None


def _stem(names: Row | tuple[str, str]) -> str | None:
    """What the first two names share, as in protein1 and protein2, or GeneA and GeneB."""
    found = PAIRED.fullmatch(" ".join(map(plain, names[:2])))
    return found["stem"] if found else None


def _may_be_nodes(names: Row | tuple[str, str], rows: list[Row]) -> bool:
    """Whether names such as node1 and node2 are spelt just like ids that follow."""
    cells = (cell for row in rows if not set(names) <= set(row) for cell in row)
    alike = re.escape(names[0][:-1]) + (r"(0|[1-9]\d*)" if names[0][-1:].isdigit() else r"\D")
    return bool(_stem(names)) and any(re.fullmatch(alike, cell) for cell in cells)


def names_the_ends(grid: Grid, file: Source, row: Row) -> bool:
    given = {plain(name) for name in (file.source, file.target) if name and not str(name).isdigit()}
    if given:
        return given <= set(map(plain, row))
    ends = usual_ends(row)
    return ends is not None and len(ends[0]) > 1 and not _may_be_nodes(ends, grid.sample)


def has_header(grid: Grid, file: Source, rows: list[Row]) -> bool | None:
    """A first row with a number, or with a node that comes again, is an edge."""
    first, later = rows[0], {cell for row in rows[1:] for cell in row[:2]}
    if not first[0] and counts_from_zero(first[1:]):
        return True
    if first[:2] == ["0", "1"] and later and not any(map(is_number, later)):
        return None  # as pandas names the columns of an array
    if len(first) < 2 or any(map(is_number, first)) or later.intersection(filter(None, first[:2])):
        return False
    may_be_nodes = _may_be_nodes(first[:2], rows)
    if usual_ends(first) or file.source or file.target:
        return None if may_be_nodes or str(file.source).isdigit() else True
    may_be_header = words_above_numbers(rows) or (_stem(first) and not may_be_nodes)
    return False if grid.separator == " " and not may_be_header else None


def _are_times(table: Table, names: tuple[str, str]) -> bool:
    """From and To may also say how long a tie lasted."""
    cells = [cell for name in names for cell in table.columns[name][:SAMPLE_ROWS].to_pylist()]
    return plain(names[0]) == "from" and all(TIME.match(str(cell)) for cell in cells if cell)


def end_columns(table: Table, file: Source) -> tuple[str, str]:
    names = list(table.columns)
    if len(names) < 2:
        advice = "name the separator with {separator=}, or the format with {format=}"
        raise InputError(
            "an edge needs two columns, but there is one", advice, place=table.place(0)
        )
    if table.has_header and counts_from_zero(names[1:]):  # the first has pandas' row numbers
        del table.columns[names.pop(0)]
    if counts_from_zero(names):
        table.has_header = False
    ends = usual_ends(names)
    if ends and ends[0] not in names[:2] and _are_times(table, ends):
        ends = None
    only_weights_follow = all(
        plain(name) in WEIGHT_NAMES or name == file.weight for name in names[2:]
    )
    an_end_is_missing = plain(names[1]) in (*WEIGHT_NAMES, "type")
    come_first = (
        not table.has_header or _stem(names) or (only_weights_follow and not an_end_is_missing)
    )
    if not ends and come_first:
        ends = names[0], names[1]
    source, target = (
        usual if given is None else table.find(given, option)
        for given, usual, option in zip(
            (file.source, file.target), ends or (None, None), ("source", "target"), strict=True
        )
    )
    if source is None or target is None or source == target:
        raise InputError(
            f"two of the columns {some(names, 10)} must hold an edge's ends",
            f"{ASK_FOR_ENDS}, read rows against columns with {{format='incidence'}}, "
            "or a node and its neighbours with {format='adjlist'} and {header=True}",
        )
    return source, target

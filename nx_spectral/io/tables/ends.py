"""Tell an edge table's header, and which columns hold the two ends."""

import re

from ...errors import InputError
from ..records import WEIGHT_NAMES, find_name
from ..source import Source, some
from . import numbers
from .columns import Table
from .grid import SAMPLE_ROWS, Grid, Row
from .table import plain, words_above_numbers

END_NAMES = [
    ("source", "target"), ("from", "to"), ("src", "dst"), ("src", "dest"), ("src", "tgt"),
    ("source", "destination"), ("origin", "destination"), ("origin", "dest"), ("1", "2"),
    ("sender", "receiver"), ("sender", "recipient"), ("ego", "alter"), ("u", "v"),
    ("nodea", "nodeb"),
]  # fmt: skip
# Words that may stand around those names, as in "FromNodeId" or "Vertex 1".
AFFIXES = ("{}", "{}id", "{}node", "{}nodeid", "node{}", "vertex{}", "id{}", "{}name")
# Names that would be ordinary nodes in a list without a header.
WEAK_NAMES = re.compile(r"(node|vertex|id)?[12]|node[ab]|u|v")
# A year or a date.
TIME = re.compile(r"(\d\d?[-/.]\d\d?[-/.])?(1[6-9]|20)\d\d\b")


def usual_ends(names: Row) -> tuple[str, str] | None:
    by_plain_name = {plain(name): name for name in reversed(names)}
    for affix in AFFIXES:
        for pair in END_NAMES:
            source, target = (by_plain_name.get(affix.format(end)) for end in pair)
            if source and target and not source.isdigit():
                return source, target
    return None


def names_the_ends(file: Source, row: Row) -> bool:
    given = {plain(name) for name in (file.source, file.target) if name and not str(name).isdigit()}
    if given:
        return given <= set(map(plain, row))
    words = [cell for cell in row if not numbers.is_number(cell)]
    return usual_ends([word for word in words if not WEAK_NAMES.fullmatch(plain(word))]) is not None


def has_header(grid: Grid, file: Source, rows: list[Row]) -> bool | None:
    """A first row with a number, or with a node that comes again, is an edge."""
    first, later = rows[0], {cell for row in rows[1:] for cell in row[:2]}
    if first[:2] == ["0", "1"] and later and not any(map(numbers.is_number, later)):
        return None  # as pandas names the columns of an array
    if (
        len(first) < 2
        or any(map(numbers.is_number, first))
        or later.intersection(filter(None, first[:2]))
    ):
        return False
    if usual_ends(first) or file.source or file.target:
        return None if str(file.source).isdigit() else True
    return False if grid.separator == " " and not words_above_numbers(rows) else None


def _are_times(table: Table, names: tuple[str, str]) -> bool:
    """From and To may also say how long a tie lasted."""
    cells = [cell for name in names for cell in table.columns[name][:SAMPLE_ROWS].to_pylist()]
    return plain(names[0]) == "from" and all(TIME.match(str(cell)) for cell in cells if cell)


def end_columns(table: Table, file: Source) -> tuple[str, str]:
    names = list(table.columns)
    if len(names) < 2:
        raise InputError(
            f"{table.place(0)}: an edge needs two columns, but there is one; "
            "name the separator with separator=, or the format with format="
        )
    ends = usual_ends(names)
    if ends and ends[0] not in names[:2] and _are_times(table, ends):
        ends = None
    only_weights_follow = all(
        plain(name) in WEIGHT_NAMES or name == file.weight for name in names[2:]
    )
    an_end_is_missing = plain(names[1]) in (*WEIGHT_NAMES, "type")
    if not ends and (not table.has_header or (only_weights_follow and not an_end_is_missing)):
        ends = names[0], names[1]
    source, target = (
        usual if given is None else find_name(names, given, option)
        for given, usual, option in zip(
            (file.source, file.target), ends or (None, None), ("source", "target"), strict=True
        )
    )
    if source is None or target is None or source == target:
        raise InputError(
            f"which of the columns {some(names, 10)} hold an edge's two ends? "
            "Name them with source= and target="
        )
    return source, target

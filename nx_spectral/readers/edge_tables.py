"""Read a table with a row for each edge, SNAP's and KONECT's lists among them."""

import re
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..errors import InputError
from . import numbers
from .columns import Table
from .grid import Grid, Row
from .ids import number_nodes
from .network import Network, Record
from .records import WEIGHT_NAMES, find_name, set_aside, settle_direction, weight_name
from .source import Source, some
from .tables import find_table, plain

END_NAMES = [
    ("source", "target"), ("from", "to"), ("src", "dst"), ("src", "dest"), ("src", "tgt"),
    ("source", "destination"), ("origin", "destination"), ("origin", "dest"), ("1", "2"),
    ("sender", "receiver"), ("sender", "recipient"), ("ego", "alter"), ("u", "v"),
    ("nodea", "nodeb"),
]  # fmt: skip
# Words that may stand around those names, as in "FromNodeId" or "Vertex 1".
AFFIXES = ("{}", "{}id", "{}node", "{}nodeid", "node{}", "vertex{}", "id{}", "{}name")
# Names that would be ordinary nodes in a list without a header.
WEAK_NAMES = {
    "1",
    "2",
    "u",
    "v",
    "nodea",
    "nodeb",
    "node1",
    "node2",
    "vertex1",
    "vertex2",
    "id1",
    "id2",
}
SNAP_SIZE = re.compile(r"^# Nodes: \d+ Edges: (\d{1,30})", re.MULTILINE)
KONECT_HEADER = re.compile(r"% *(sym|asym|bip)\b.*\s+(?:% *(\d{1,30}) \d+ \d+)?")


def read_edges(grid: Grid, file: Source) -> Network:
    table = find_table(grid, file, partial(_names_the_ends, file), partial(_has_header, grid, file))
    source, target = _end_columns(table, file)
    others = [name for name in table.columns if name not in (source, target)]
    weight = _weight_column(table, others, file)
    ids = table.ids(source, "source"), table.ids(target, "target")

    comments = "".join(grid.comments)
    konect = KONECT_HEADER.match(comments)
    claimed = konect[2] if konect else "".join(SNAP_SIZE.findall(comments)[:1])
    if claimed and int(claimed) > len(table):
        raise InputError(
            f"{table.place(len(table) - 1)}: the file ends after {len(table):,} of the "
            f"{int(claimed):,} edges that its heading claims; it is cut off, or that is wrong"
        )
    if konect and konect[1] == "bip":  # each side counts its nodes from 1
        ids = (
            pc.binary_join_element_wise("L", ids[0], ""),
            pc.binary_join_element_wise("R", ids[1], ""),
        )
    directed = konect[1] == "asym" if konect else "# Directed" in comments
    kind, arrows = _direction_column(table, others)
    kept = {name: name for name in others if name not in (weight, kind)} | set_aside(others, weight)

    def edge_data() -> list[Record]:
        records = table.records(kept)
        if arrows is not None:
            settle_direction(arrows.tolist(), records, False)
        return records

    return Network(
        *number_nodes(*ids),
        weights=None if weight is None else table.weights(weight, blank=1.0),
        directed=directed if arrows is None else bool(arrows.any()),
        edge_data=edge_data,
        lists_all_nodes=False,
    )


def _usual_ends(names: Row) -> tuple[str, str] | None:
    by_plain_name = {plain(name): name for name in reversed(names)}
    for affix in AFFIXES:
        for pair in END_NAMES:
            source, target = (by_plain_name.get(affix.format(end)) for end in pair)
            if source and target and not source.isdigit():
                return source, target
    return None


def _names_the_ends(file: Source, row: Row) -> bool:
    given = {plain(name) for name in (file.source, file.target) if name and not str(name).isdigit()}
    if given:
        return given <= set(map(plain, row))
    words = [cell for cell in row if not numbers.is_number(cell)]
    return _usual_ends([word for word in words if plain(word) not in WEAK_NAMES]) is not None


def _has_header(grid: Grid, file: Source, rows: list[Row]) -> bool | None:
    """A first row with a number, or with a node that comes again, is an edge."""
    first, later = rows[0], {cell for row in rows[1:] for cell in row[:2]}
    if any(map(numbers.is_number, first)) or later.intersection(filter(None, first[:2])):
        return False
    if _usual_ends(first) or file.source or file.target:
        return None if str(file.source).isdigit() else True
    return False if grid.separator == " " else None


def _end_columns(table: Table, file: Source) -> tuple[str, str]:
    names = list(table.columns)
    if len(names) < 2:
        raise InputError(
            f"{table.place(0)}: an edge needs two columns, but there is one; "
            "name the separator with separator=, or the format with format="
        )
    ends = _usual_ends(names)
    if not ends and (
        not table.has_header
        or all(plain(name) in WEIGHT_NAMES or name == file.weight for name in names[2:])
    ):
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


def _weight_column(table: Table, others: list[str], file: Source) -> str | None:
    usual = (*WEIGHT_NAMES, "weights") if table.has_header else others[:1]
    weight = weight_name(others, file, usual)
    if weight is None and file.weight is None:
        numeric = [
            name
            for name in others
            if plain(name) not in ("id", "1", "key", "index")
            and numbers.is_number(str(table.columns[name][0].as_py()))
        ]
        if numeric:
            file.warn(f"read without weights; if they are in {some(numeric)}, say so with weight=")
    return weight


def _direction_column(table: Table, others: list[str]) -> tuple[str | None, np.ndarray | None]:
    """Gephi's Type column, and which of its rows are directed."""
    for name in others:
        if plain(name) == "type" and numbers.is_text(column := table.columns[name]):
            kinds = pc.utf8_lower(column.fill_null("").cast(pa.string()))
            if {""} != set(kinds.unique().to_pylist()) <= {"directed", "undirected", "mutual", ""}:
                return name, pc.equal(kinds, "directed").to_numpy()
    return None, None

"""Read a table with a row for each edge, SNAP's and KONECT's lists among them."""

import re
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...errors import InputError
from ..network import Network, Record
from ..records import WEIGHT_NAMES, set_aside, settle_direction, weight_name
from ..source import Source, some
from . import numbers
from .columns import Table
from .ends import end_columns, has_header, names_the_ends
from .grid import SAMPLE_ROWS, Grid
from .ids import number_nodes
from .table import find_table, plain

SNAP_SIZE = re.compile(r"^# Nodes: \d+ Edges: (\d{1,30})", re.MULTILINE)
KONECT_HEADER = re.compile(r"% *(sym|asym|bip)\b.*\s+(?:% *(\d{1,30}) \d+ \d+)?")


def read_edges(grid: Grid, file: Source) -> Network:
    table = find_table(grid, file, partial(names_the_ends, file), partial(has_header, grid, file))
    source, target = end_columns(table, file)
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


def _weight_column(table: Table, others: list[str], file: Source) -> str | None:
    usual = (*WEIGHT_NAMES, "weights") if table.has_header else others[:1]
    weight = weight_name(others, file, usual)
    if weight is None and file.weight is None:
        numeric = [
            name
            for name in others
            if plain(name) not in ("id", "1", "key", "index")
            and numbers.is_number(
                str(next(filter(None, table.columns[name][:SAMPLE_ROWS].to_pylist()), ""))
            )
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

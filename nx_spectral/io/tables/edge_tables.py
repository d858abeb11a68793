"""Read a table with a row for each edge, SNAP's and KONECT's lists among them."""

import re
from collections.abc import Callable
from functools import partial
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from ...errors import InputError
from ..names import plain, set_aside, unused
from ..network import Network
from ..source import Source
from ..structure import mark_directions, odd_directions, with_structure
from . import doubts
from .cells import Table
from .ends import end_columns, has_header, names_the_ends, usual_ends
from .grid import Column, Grid
from .ids import number_nodes
from .numbers import is_text
from .table import find_table
from .weights import read_weights

SNAP_SIZE = re.compile(r"^# Nodes: \d+ Edges: (\d{1,30})", re.MULTILINE)
KONECT_HEADING = re.compile(r"% *(sym|asym|bip)\b.*\s+(?:% *(\d{1,30}) \d+ \d+)?")
DIRECTIONS = {"directed", "undirected", "mutual", ""}


def read_edges(grid: Grid, file: Source) -> Network:
    is_header, guess_header = partial(names_the_ends, grid, file), partial(has_header, grid, file)
    table, konect = (
        find_table(grid, file, is_header, guess_header).without_total(),
        KONECT_HEADING.match(grid.heading),
    )
    ends = source, target = end_columns(table, file)
    _check_length(table, konect[2] if konect else "".join(SNAP_SIZE.findall(grid.heading)[:1]))
    if not (table.has_header or konect or file.source or file.target or usual_ends(list(ends))):
        doubts.check_ends(table)
    ids = number_nodes(table.ids(source, "source"), table.ids(target, "target"))
    network = Network(*ids, lists_all_nodes=False)
    network.ends_from = f"ends from columns {source!r} and {target!r}"
    doubts.check_nodes(network, table, grid, file)

    others = [name for name in table.columns if name not in ends]
    direction, kinds = _direction_column(table, others)
    others = [name for name in others if name != direction]
    weight = read_weights(network, table, others, file, bool(konect))
    kept = {name: name for name in others if name != weight} | set_aside(others, weight)
    # Without it, the table and the file leave memory before the matrix is built.
    network.edge_data = partial(table.records, kept) if kept else None
    network.directed = konect[1] == "asym" if konect else "# Directed" in grid.heading
    if "# Undirected" in grid.heading or (file.format == "snap" and not network.directed):
        network.repeats = "mirrored"
    if direction:
        _set_directions(network, kinds, partial(table.records, kept), unused("type", kept))

    if konect and konect[1] == "bip" and file.bipartite is not False:
        network.separate_sides(always=True)  # each side counts its nodes from 1
    elif file.bipartite or (file.bipartite is None and doubts.are_two_kinds(network, ends)):
        network.separate_sides((f"{source}:", f"{target}:") if table.has_header else "LR")
    return network


def _set_directions(network: Network, kinds: Column, records: Callable[[], Any], key: str) -> None:
    distinct = set(kinds.unique().to_pylist())
    network.directed = "directed" in distinct
    if odd_directions(distinct):
        network.graph_data = with_structure({}, edge_fields={"type": key})
        network.edge_data = lambda: mark_directions(kinds.to_pylist(), records(), key)


def _check_length(table: Table, claimed: str | None) -> None:
    if claimed and int(claimed) > len(table):
        raise InputError(
            f"the file ends after {len(table):,} of the {int(claimed):,} edges that its heading "
            "claims; it is cut off, or that is wrong",
            place=table.place(len(table) - 1),
        )


def _direction_column(table: Table, others: list[str]) -> tuple[str | None, Column]:
    """Gephi's Type column, and its values in lower case. A blank is undirected."""
    for name in others:
        column, is_type = table.columns[name], plain(name) == "type" or not table.has_header
        if is_type and is_text(column) and table.first_value(name).lower() in DIRECTIONS:
            kinds = pc.utf8_lower(column.fill_null("").cast(pa.string()))
            if {""} != set(kinds.unique().to_pylist()) <= DIRECTIONS:
                return name, pc.if_else(pc.equal(kinds, ""), "undirected", kinds)
    return None, None

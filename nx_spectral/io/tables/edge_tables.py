"""Read a table with a row for each edge, SNAP's and KONECT's lists among them."""

import re
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...errors import InputError
from ..names import plain, set_aside, some, weight_name
from ..network import Network, Record
from ..source import Source
from ..structure import mark_directions, odd_directions, with_structure
from . import doubts
from .cells import Table
from .ends import end_columns, has_header, names_the_ends
from .grid import SAMPLE_ROWS, Column, Grid
from .ids import number_nodes
from .numbers import is_number, is_text
from .table import find_table

SNAP_SIZE = re.compile(r"^# Nodes: \d+ Edges: (\d{1,30})", re.MULTILINE)
KONECT_HEADING = re.compile(r"% *(sym|asym|bip)\b.*\s+(?:% *(\d{1,30}) \d+ \d+)?")
DIRECTIONS = {"directed", "undirected", "mutual", ""}
TIME_NAMES = re.compile("t|ts|year|.*(time|date).*")


def read_edges(grid: Grid, file: Source) -> Network:
    table = find_table(
        grid, file, partial(names_the_ends, grid, file), partial(has_header, grid, file)
    )
    ends = source, target = end_columns(table, file)
    konect = KONECT_HEADING.match(grid.heading)
    _check_length(table, konect[2] if konect else "".join(SNAP_SIZE.findall(grid.heading)[:1]))
    if not (table.has_header or konect or file.source or file.target) and source == next(
        iter(table.columns)
    ):
        doubts.check_ends(table)
    others = [name for name in table.columns if name not in ends]
    direction, kinds = _direction_column(table, others)
    others = [name for name in others if name != direction]
    network = Network(
        *number_nodes(table.ids(source, "source"), table.ids(target, "target")),
        lists_all_nodes=False,
        ends_from=f"ends from columns {source!r} and {target!r}",
    )
    if not table.has_header and file.header is None:
        doubts.check_first_row(network, grid)
    if file.comments is None and (b"#" in (text := getattr(grid, "text", b"")) or b"%" in text):
        doubts.check_comments(network, table)
    if '"' in network.nodes:
        file.warn("a node is called '\"'", "if that is a ditto mark, write out what it stands for")
    weight = _read_weights(network, table, others, file, bool(konect))
    kept = {name: name for name in others if name != weight} | set_aside(others, weight)

    distinct = set() if kinds is None else set(kinds.unique().to_pylist())
    said = konect[1] == "asym" if konect else "# Directed" in grid.heading
    network.directed = "directed" in distinct if distinct else said
    if "# Undirected" in grid.heading or (file.format == "snap" and not said):
        network.repeats = "mirrored"
    if odd_directions(distinct):
        kept = {old: "type_" if new == "type" else new for old, new in kept.items()}
        network.graph_data = with_structure({}, edge_fields={"type": "type"})

    def edge_data() -> list[Record]:
        records = table.records(kept)
        if odd_directions(distinct):
            mark_directions(kinds.to_pylist(), records, "type")
        return records

    network.edge_data = edge_data
    if konect and konect[1] == "bip" and file.bipartite is not False:
        network.separate_sides(always=True)  # each side counts its nodes from 1
    elif file.bipartite or (file.bipartite is None and doubts.are_two_kinds(network, ends)):
        network.separate_sides((f"{source}:", f"{target}:") if table.has_header else "LR")
    return network


def _check_length(table: Table, claimed: str | None) -> None:
    if claimed and int(claimed) > len(table):
        raise InputError(
            f"the file ends after {len(table):,} of the {int(claimed):,} edges that its heading "
            "claims; it is cut off, or that is wrong",
            place=table.place(len(table) - 1),
        )


def _read_weights(
    network: Network, table: Table, others: list[str], file: Source, third_is_weight: bool
) -> str | None:
    """Returns their column. One that is taken only for its place must look like weights."""
    is_named = file.weight not in (None, False, "weight")
    name = table.find(file.weight, "weight") if is_named else weight_name(others, file)
    if is_named and name not in others:
        raise InputError(f"the column {name!r} holds the ends", "name another with {weight=}")
    untimed = [other for other in others if not TIME_NAMES.fullmatch(plain(other))]
    by_place = name is None and file.weight is not False and not table.has_header
    # After ends that were named by number, the order of a plain list no longer holds.
    if by_place and untimed and untimed[0] in list(table.columns)[2:3]:
        name = untimed[0]
        if (value := _first_value(table.columns[name])) and not is_number(value):
            raise InputError(
                f"the third column holds {value[:50]!r}, which is no weight",
                "read none with {weight=False}, name the columns with {source=}, {target=} and "
                "{weight=}, or read the rows as {format='adjlist'} or {format='sif'}",
                place=table.place(0),
            )
    if name is None:
        numeric = [
            other
            for other in untimed
            if plain(other) not in ("id", "1", "key", "index")
            and is_number(_first_value(table.columns[other]))
        ]
        if numeric and file.weight is None:
            cause = f"read without weights, though there are numbers in {some(numeric)}"
            file.warn(cause, "if those are weights, say so with {weight=}")
    elif not np.isnan(weights := table.weights(name)).all():
        if by_place and not third_is_weight:
            doubts.check_not_times(weights, name)
        doubts.check_blanks(weights, table)
        network.weights, network.weights_from = weights, f"column {name!r}"
    return name


def _first_value(column: Column) -> str:
    return str(next(filter(None, column[:SAMPLE_ROWS].to_pylist()), ""))


def _direction_column(table: Table, others: list[str]) -> tuple[str | None, Column]:
    """Gephi's Type column, and its values in lower case. A blank is undirected."""
    for name in others:
        column, is_type = table.columns[name], plain(name) == "type" or not table.has_header
        if is_type and is_text(column) and _first_value(column).lower() in DIRECTIONS:
            kinds = pc.utf8_lower(column.fill_null("").cast(pa.string()))
            if {""} != set(kinds.unique().to_pylist()) <= DIRECTIONS:
                return name, pc.if_else(pc.equal(kinds, ""), "undirected", kinds)
    return None, None

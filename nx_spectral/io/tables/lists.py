"""Read rows of a node and its neighbours: adjacency lists, and SIF, which has a kind between."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...errors import InputError
from ..names import weight_name
from ..network import Network
from ..source import Source
from .grid import WIDEST_EDGE_LIST, Grid, Row, first
from .ids import number_nodes
from .numbers import is_number

# The kinds of interaction in Cytoscape's manual.
SIF_KINDS = {"pp", "pd", "pr", "rc", "cr", "gl", "pm", "mp"}


def list_layouts(rows: list[Row]) -> list[str]:
    """The sensible readings, if a list is one: its cells past the second are ids, none twice."""
    heads, seconds = {row[0] for row in rows}, [row[1] for row in rows if row[1:]]
    ids, later = heads.union(seconds), {cell for row in rows for cell in row[2:]}
    if "" in ids or not seconds or any(len(set(row[1:])) < len(row) - 1 for row in rows):
        return []
    if all(head.endswith(":") for head in heads):
        return ["adjlist"]
    widths, kinds = list(map(len, rows)), set(seconds)
    is_no_header = len(rows) == 1 or any(set(rows[0]) & set(row) for row in rows[1:])
    if 2 not in widths and not any(map(is_number, kinds)) and kinds.isdisjoint(heads | later):
        are_kinds = 2 * len(kinds) <= len(rows) and seconds.count(seconds[0]) > 1 and heads & later
        if kinds <= SIF_KINDS or (are_kinds and not any(map(is_number, later))):
            return ["sif"]
        if are_kinds or (heads & later and is_no_header and not any(map(is_number, later))):
            return ["edgelist", "sif"]
    a_row_each, is_ragged = len(heads) == len(rows), min(widths) < max(widths)
    if not all(cell.isdigit() for cell in ids | later):  # then no weight could pass for an id
        are_ids = any(cell in ids and not is_number(cell) for cell in later)
        heads_are_ids = is_ragged or not heads.isdisjoint(kinds | later)
        return ["adjlist"] * (a_row_each and is_no_header and are_ids and heads_are_ids)
    if is_ragged:  # which a missing weight or a last row that is cut off would explain too
        is_sure = a_row_each and (max(widths) > 3 or 1 in widths[:-1])
        is_likely = max(widths) > WIDEST_EDGE_LIST or (a_row_each and bool(later & ids))
    else:
        is_likely = a_row_each and widths[0] > 3 and max(map(len, later)) <= max(map(len, ids)) + 1
        is_sure = is_likely and later <= heads and len(rows) > 3
    return ["adjlist"] if is_sure else ["edgelist", "adjlist"] * is_likely


def read_lists(grid: Grid, file: Source, has_kinds: bool) -> Network:
    weight_name([], file)
    skip = bool(file.header)
    if grid.has_header or skip == len(grid.sample):
        raise InputError("the file has no rows of a node and its neighbours")
    rows = grid.rows.cells[skip:]
    heads, cells = pc.list_element(rows, 0), rows.flatten()
    if pc.all(pc.ends_with(heads, ":")).as_py():  # as in "1: 2 3"
        heads, cells = (pc.utf8_rtrim(ids, ":") for ids in (heads, cells))
    if (at := first(pc.equal(heads, ""))) is not None:
        raise InputError("the row's node is blank", place=grid.place(skip + at))
    row_of, starts = pc.list_parent_indices(rows).to_numpy(), rows.offsets.to_numpy()[:-1]
    column_of = np.arange(len(cells)) - (starts - starts[0])[row_of]
    filled = pc.not_equal(cells, "").to_numpy(False)
    for at in np.flatnonzero(has_kinds & (np.bincount(row_of, filled) == 2))[:1]:
        raise InputError("the interaction has no target", place=grid.place(skip + at))
    # Each row's node is paired with itself too, so that one without neighbours gets a number.
    kept = np.flatnonzero(filled & ((column_of != 1) | (not has_kinds)))
    ends = heads.take(row_of[kept]), cells.take(kept)
    nodes, u, v = number_nodes(*(pa.chunked_array([ids]) for ids in ends))
    edges = np.flatnonzero(column_of[kept])
    network = Network(nodes, u[edges], v[edges], repeats="mirrored", lists_all_nodes=False)
    network.ends_from = f"from {'SIF' if has_kinds else 'an adjacency list'}"
    if has_kinds and len(edges):
        kinds = rows.values.take(starts[row_of[kept[edges]]] + 1)
        network.directed = bool(file.directed)
        keys = np.c_[network.keys(), kinds.dictionary_encode().indices]
        distinct = np.sort(np.unique(keys, axis=0, return_index=True)[1])  # SIF ignores repeats
        network.sources, network.targets = network.sources[distinct], network.targets[distinct]
        network.repeats, kinds = "parallel", kinds.take(distinct)
        network.edge_data = lambda: [{"interaction": kind} for kind in kinds.to_pylist()]
    if file.bipartite:
        network.separate_sides()
    return network

"""Read rows of a node and its neighbours: adjacency lists, and SIF, which has a kind between."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...errors import InputError
from ..names import weight_name
from ..network import Network
from ..source import Source
from .grid import Grid, first
from .ids import number_nodes


def read_lists(grid: Grid, file: Source, has_kinds: bool) -> Network:
    weight_name([], file)
    skip = bool(file.header)
    if grid.has_header or skip == len(grid.sample):
        raise InputError("the file has no rows of a node and its neighbours")
    rows = grid.rows.cells[skip:]
    heads, cells = pc.list_element(rows, 0), rows.flatten()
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
        keys = np.c_[*network.pairs(), kinds.dictionary_encode().indices]
        distinct = np.sort(np.unique(keys, axis=0, return_index=True)[1])  # SIF ignores repeats
        network.sources, network.targets = network.sources[distinct], network.targets[distinct]
        network.repeats, kinds = "parallel", kinds.take(distinct)
        network.edge_data = lambda: [{"interaction": kind} for kind in kinds.to_pylist()]
    if file.bipartite:
        network.separate_sides()
    return network

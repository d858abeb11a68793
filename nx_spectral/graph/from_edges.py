"""From arrays of edges straight to a prepared graph, by two stable counting sorts."""

from collections.abc import Hashable, Sequence

import numpy as np

from ..errors import EmptyGraphError, InputError
from ..runtime.arrays import Array
from ..runtime.jit import kernel
from ..runtime.threads import own_threads, run_each
from .csr import MOST_ENTRIES, Csr, with_room
from .prepared import PreparedGraph
from .weights import check_total, check_weights

# Rows, columns and weights. No weights at all means that each is 1, which saves moving them.
Entries = tuple[Array, Array, Array]


def from_edges(
    nodes: Sequence[Hashable], sources: Array, targets: Array, weights: Array | None, directed: bool
) -> PreparedGraph:
    """Repeated edges and opposite arcs add up."""
    n, weights = (
        len(nodes),
        np.empty(0) if weights is None else np.require(weights, float, ["C", "W"]),
    )
    if not n:
        raise EmptyGraphError("the graph has no nodes")
    if 2 * len(sources) > MOST_ENTRIES:
        raise InputError(f"the graph has more than {MOST_ENTRIES // 2} edges")
    check_weights(weights, lambda at: (nodes[sources[at]], nodes[targets[at]]))
    # With its ends in order, a repeated edge's weights add up alike in both triangles.
    low, high = (np.require(ends, np.int32, ["C", "W"]) for ends in (sources, targets))
    if len(weights):
        low, high = np.minimum(low, high), np.maximum(low, high)
    with own_threads():
        W = _by_rows([(low, high, weights), (high, low, weights)], n)
        del low, high
        # The matrix is symmetric, so transposing it only sorts each row.
        halves = (np.array_split(part, 2) for part in (W.indices, W.rows(), W.weights))
        W = _by_rows(list(zip(*halves, strict=True)), n)
    merged, loops = with_room(n, len(W.indices)), np.zeros(n)
    # Each entry is read before its place is written, so the arrays can be shared.
    merged = merged._replace(
        indices=W.indices, weights=W.weights if len(weights) else merged.weights
    )
    check_total(np.array(_add_repeats(W, merged, loops)))
    return PreparedGraph(tuple(nodes), merged.trimmed(), loops if directed else loops / 2)


def _by_rows(parts: list[Entries], n: int) -> Csr:
    """The entries of all parts, each row's in the order given. A thread takes a part."""
    counts = np.zeros((len(parts), n), np.int32)
    run_each(lambda at: _count(parts[at][0], counts[at]), range(len(parts)))
    W = with_room(n, sum(len(rows) for rows, _, _ in parts))
    W = W if len(parts[0][2]) else W._replace(weights=np.empty(0))
    np.cumsum(counts.sum(axis=0), out=W.indptr[1:])
    starts = W.indptr[:-1] + counts.cumsum(axis=0, dtype=np.int32) - counts
    run_each(lambda at: _scatter(*parts[at], starts[at], W), range(len(parts)))
    return W


@kernel
def _count(rows: Array, counts: Array) -> None:
    for row in rows:
        counts[row] += 1


@kernel
def _scatter(rows: Array, columns: Array, weights: Array, next_place: Array, W: Csr) -> None:
    for entry in range(len(rows)):
        place = next_place[rows[entry]]
        next_place[rows[entry]] = place + 1
        W.indices[place] = columns[entry]
        if len(weights):
            W.weights[place] = weights[entry]


@kernel
def _add_repeats(W: Csr, merged: Csr, loops: Array) -> float:
    """Sum each run of equal columns, set loops apart and drop zeros. Returns the total weight."""
    filled, total = 0, 0.0
    for row in range(len(loops)):
        for entry in range(W.indptr[row], W.indptr[row + 1]):
            column, weight = W.indices[entry], float(W.weights[entry]) if len(W.weights) else 1.0
            total += weight
            if total == np.inf:
                return total
            if column == row:
                loops[row] += weight
            elif filled > merged.indptr[row] and merged.indices[filled - 1] == column:
                merged.weights[filled - 1] += weight
            elif weight:
                merged.indices[filled], merged.weights[filled] = column, weight
                filled += 1
        merged.indptr[row + 1] = filled
    return total

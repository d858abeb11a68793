"""From arrays of edges straight to a prepared graph."""

from collections.abc import Hashable, Sequence

import numpy as np
from scipy import sparse

from ..errors import EmptyGraphError, InputError
from ..runtime.arrays import Array
from ..runtime.threads import own_threads, run_each
from .csr import MOST_ENTRIES, SPAN_ENTRIES, Csr
from .prepared import PreparedGraph
from .weights import check_total, check_weights


def from_edges(
    nodes: Sequence[Hashable], u: Array, v: Array, weights: Array | None, *, mirrored: bool = False
) -> tuple[PreparedGraph, int]:
    """The graph, and how many distinct edges it was given. Repeats add up.

    So do opposite arcs, unless they are `mirrored`: one edge, listed from both of its ends.
    """
    if not (n := len(nodes)):
        raise EmptyGraphError("the graph has no nodes")
    if 2 * len(u) > MOST_ENTRIES:
        raise InputError(f"the graph has more than {MOST_ENTRIES // 2} edges")
    weights = np.ones(len(u)) if weights is None else weights.copy()
    check_weights(weights, lambda at: (nodes[u[at]], nodes[v[at]]))
    check_total(weights, copies=2)
    is_loop = np.flatnonzero(u == v)
    loops, weights[is_loop] = np.bincount(u[is_loop], weights[is_loop], n).astype(float), 0
    with own_threads():
        forward, backward = run_each(
            lambda ends: sparse.csr_array((weights, ends), (n, n)),
            [(u, v), (v, u)],
            threaded=len(u) > SPAN_ENTRIES,
        )
    W = forward.maximum(backward) if mirrored else forward + backward
    count = W.nnz // 2 + np.count_nonzero(loops) if mirrored else forward.nnz
    return PreparedGraph(tuple(nodes), Csr.from_scipy(W), loops), int(count)

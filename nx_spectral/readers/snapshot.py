"""From arrays of edges straight to a prepared graph."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy import sparse

from ..compute import Array
from ..graph.prepared import PreparedGraph, convert
from ..graph.weights import check_weights


def snapshot(
    nodes: Sequence[str], sources: Array, targets: Array, weights: Array | None, directed: bool
) -> PreparedGraph:
    weights = np.ones(len(sources)) if weights is None else weights
    check_weights(weights, lambda at: (nodes[sources[at]], nodes[targets[at]]))
    if not directed:
        weights = np.where(sources == targets, weights / 2, weights)
    W = sparse.coo_array((weights, (sources, targets)), shape=(len(nodes),) * 2).tocsr()
    return replace(convert(W + W.T, "weight"), nodes=tuple(nodes))

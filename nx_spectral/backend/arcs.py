"""A graph's arcs as NetworkX's own functions see them."""

from typing import Any

import networkx as nx
import numpy as np
from scipy import sparse

from ..graph.from_networkx import Arcs

# Leaves room for loops and nodes that count more than once.
LARGEST_SUM = 2.0**56


def signed_arcs(G: nx.Graph, weight: Any) -> sparse.csr_array:
    """An entry for each arc, with signs, loops and parallel arcs kept, and integers as integers."""
    if callable(weight) or isinstance(weight, bool):
        raise NotImplementedError("the weight must be an attribute's name or None")
    arcs = Arcs(G)
    values = arcs.values(weight)
    weights = np.ones(len(arcs.indices), int) if values is None else np.array(values)
    if weights.ndim != 1 or weights.dtype.kind not in "if" or not np.isfinite(weights).all():
        raise NotImplementedError("the weights must be finite signed integers or floats")
    if weights.dtype.kind == "i" and np.abs(weights, dtype=float).sum() > LARGEST_SUM:
        raise NotImplementedError("the weights' sum is too large for 64-bit integers")
    return arcs.matrix(weights)

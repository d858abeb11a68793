"""Ky Fan's bound on the score of any partition into k groups."""

import numpy as np

from ..errors import InputError
from ..graph.components import find_components
from ..graph.prepared import PreparedGraph
from ..options import generator
from ..runtime.threads import own_threads
from .pairs import node_mass
from .problem import Accuracy
from .solve import lowest_values

# An eigensolve costs nodes·values². This much takes minutes, which is the most that reading a
# property should start.
MOST_WORK = 3e10


@own_threads()
def eigenvalue_bound(graph: PreparedGraph, k: int, normalized: bool) -> float:
    """The sum of the k smallest eigenvalues, less their error."""
    components = find_components(graph.edges)
    sizes = components.sizes.astype(float)
    if sizes @ np.clip(k - len(sizes), 0, sizes) ** 2 > MOST_WORK:
        raise InputError(
            f"the bound needs {k:,} eigenvalues of {len(graph):,} nodes, which would take long; "
            f"to wait for it, sum the values of spectrum(G, {k}, normalized={normalized})"
        )
    mass, accuracy = node_mass(graph, normalized), Accuracy(relative=1e-5)
    values, residuals = lowest_values(graph.edges, mass, k, components, accuracy, generator(0))
    norm = 1.0 if normalized else graph.degree.max()
    errors = (residuals + 8 * np.finfo(float).eps) * norm
    return float(np.maximum(values - errors, 0).sum())

"""A prepared graph's lowest eigenpairs, with their signs fixed."""

import numpy as np

from ..graph.components import find_components
from ..graph.prepared import PreparedGraph
from ..options import Seed, generator
from ..runtime.arrays import Array
from ..runtime.threads import own_threads
from .problem import Accuracy, Pairs
from .solve import lowest_pairs

# A value is never further from an eigenvalue than its residual.
SIX_DIGITS = Accuracy(relative=1e-6)
# In a unit vector, an entry under this is a zero that picked up rounding.
NOISE = 1e-12


@own_threads()
def eigenpairs(
    graph: PreparedGraph, k: int, normalized: bool, accuracy: Accuracy, seed: Seed
) -> Pairs:
    W, mass = graph.edges, node_mass(graph, normalized)
    pairs = lowest_pairs(W, mass, k, find_components(W), accuracy, generator(seed))
    fix_signs(pairs.vectors, mass)
    return pairs


def node_mass(graph: PreparedGraph, normalized: bool) -> Array:
    """The degrees, with 1 for an isolated node; or all ones."""
    return np.where(graph.degree > 0, graph.degree, 1.0) if normalized else np.ones(len(graph))


def fix_signs(vectors: Array, mass: Array) -> None:
    """Make the first non-zero entry of each column negative."""
    for vector in vectors.T:
        first = 0
        if abs(vector[0]) * np.sqrt(mass[0]) <= NOISE:
            first = int(np.argmax(np.abs(vector) * np.sqrt(mass) > NOISE))
        if vector[first] > 0:
            vector[first:] *= -1
        vector[:first] = 0

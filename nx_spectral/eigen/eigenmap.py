"""Laplacian eigenmaps, with the components side by side."""

import numpy as np

from ..graph.components import find_components, split_components
from ..graph.prepared import PreparedGraph
from ..options import Seed, generator
from ..runtime.arrays import Array
from ..runtime.memory import require_memory
from ..runtime.threads import own_threads
from .packing import pack_discs
from .pairs import SIX_DIGITS, eigenpairs

# The room around a component, as a multiple of its radius.
MARGIN = 1.2


@own_threads()
def eigenmap(graph: PreparedGraph, dim: int, seed: Seed) -> tuple[Array, Array]:
    """The coordinates, and the eigenvalues of the largest component's."""
    components, rng = find_components(graph.edges), generator(seed)
    if len(components) == 1:
        values, vectors, _ = eigenpairs(graph, dim + 1, True, SIX_DIGITS, rng)
        return np.ascontiguousarray(vectors[:, 1:]), values[1:]

    require_memory(16.0 * len(graph) * dim, f"{dim:,} coordinates of {len(graph):,} nodes")
    coordinates, largest = np.zeros((len(graph), dim)), components.sizes.argmax()
    radii, values, scale = np.sqrt(components.sizes), np.zeros(0), 1.0
    for number, (nodes, W) in enumerate(split_components(graph.edges, components)):
        if len(nodes) > 1:
            part = PreparedGraph(range(W.n), W, graph.loops[nodes])
            own, found = eigenmap(part, min(dim, len(nodes) - 1), rng)
            stretch = radii[number] / np.linalg.norm(own, axis=1).max()
            coordinates[nodes, : own.shape[1]] = own * stretch
            if number == largest:
                values, scale = found, 1 / stretch
    if dim == 1:
        coordinates[:, 0] += (MARGIN * (2 * radii.cumsum() - radii))[components.labels]
    else:
        coordinates[:, :2] += pack_discs(MARGIN * radii)[components.labels]
    return coordinates * scale, values

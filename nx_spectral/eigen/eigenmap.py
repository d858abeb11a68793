"""Laplacian eigenmaps."""

import numpy as np

from ..compute import Array
from ..compute.threads import own_threads
from ..graph.components import find_components, split_components
from ..graph.prepared import GraphLike, PreparedGraph, convert
from ..graph.store import store_vectors
from ..graph.weights import Weight
from ..options import Seed, check_count, generator
from ..viz.packing import pack_discs
from .spectrum import SIX_DIGITS, eigenpairs

# The room around a component, as a multiple of its radius.
MARGIN = 1.2


def embed(
    G: GraphLike,
    dim: int = 2,
    *,
    weight: Weight = "weight",
    seed: Seed = 0,
    store_as: str | None = None,
) -> Array:
    """Coordinates from the lowest solutions of Lf = λDf after the constant one, n by `dim`.

    Each component of a disconnected graph gets its own eigenmap, scaled to its size and set
    beside the others. With ``store_as="spectral"`` the coordinates are also written to the nodes,
    as ``spectral_embedding_1`` and so on.

    Examples
    --------
    >>> nxs.embed(nx.path_graph(3), 1).round(3).ravel() + 0
    array([-0.707,  0.   ,  0.707])
    """
    graph = convert(G, weight)
    coordinates = eigenmap(
        graph, check_count("dim", dim, len(graph) - 1, "the number of nodes less one"), seed
    )[0]
    store_vectors(G, graph.nodes, store_as, "embedding", coordinates)
    return coordinates


@own_threads()
def eigenmap(graph: PreparedGraph, dim: int, seed: Seed) -> tuple[Array, Array]:
    """The coordinates, and the eigenvalues of the largest component's."""
    components, rng = find_components(graph._edges), generator(seed)
    if len(components) == 1:
        values, vectors, _ = eigenpairs(graph, dim + 1, True, SIX_DIGITS, rng)
        return np.ascontiguousarray(vectors[:, 1:]), values[1:]

    coordinates, largest = np.zeros((len(graph), dim)), components.sizes.argmax()
    radii, values, scale = np.sqrt(components.sizes), np.zeros(0), 1.0
    for number, (nodes, W) in enumerate(split_components(graph._edges, components)):
        if len(nodes) > 1:
            part = PreparedGraph(range(W.n), W, graph._loops[nodes])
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

"""`embed`."""

from ..eigen.eigenmap import eigenmap
from ..graph.prepared import GraphLike, convert
from ..graph.weights import Weight
from ..options import Seed, check_count
from ..runtime.arrays import Array
from .store import store_vectors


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

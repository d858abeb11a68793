"""`graph_from_points`."""

from collections.abc import Sequence
from typing import Any

import networkx as nx
from scipy import sparse

from ..api.matrices import as_networkx
from ..errors import InputError
from ..graph.cloud import SHARPNESS, Carrier
from ..graph.prepared import GEOMETRIC, convert
from ..options import Seed, integer_seed
from .cloud import cloud_of
from .recipe import Recipe
from .similarity import Similarity
from .table import FLOATS, read_points


def graph_from_points(
    X: Any,
    *,
    edges: str | None = None,
    n_neighbors: int | None = None,
    radius: float | None = None,
    metric: Any = "euclidean",
    kernel: str | None = None,
    sharpness: float = 4.0,
    width: float | Sequence[float] | None = None,
    width_of: str | None = None,
    n_clusters: int | None = None,
    threshold: float | None = None,
    manifold_dim: int | None = None,
    seed: Seed = 0,
) -> nx.Graph:
    """The similarity graph of the rows of `X`, with a ``weight`` on each edge.

    Parameters
    ----------
    X : array, sparse matrix or DataFrame
        A DataFrame's index names the nodes. Points of up to three dimensions get ``pos``.
    edges : "knn", "mutual", "radius" or "all"
        Join two points if either is among the other's `n_neighbors` nearest (the default), if
        both are, if they lie within `radius`, or always (up to 5,000 points).
    n_neighbors : int
        By default 14, or 40 for the tangent kernel; never more than there are other points.
    metric : a scikit-learn metric, "geodesic" or "precomputed"
        Geodesic distances run along the neighbour graph. With "precomputed", `X` holds distances.
    kernel : str
        "self_tuning" (the default): exp(-sharpness·d²/σᵢσⱼ), σ the distance to the 7th
        neighbour; "heat": exp(-d²/width); "binary"; "tangent", for manifolds that cross;
        "sparse_subspace" and "low_rank", for subspaces through the origin.
    sharpness : float
        1 gives the form that Zelnik-Manor and Perona published.
    width : float or list of floats
        By default the mean squared distance to a neighbour. Of a list, the one that gives the
        best `n_clusters` groups is taken, and noted in ``G.graph["width"]``.
    width_of : "largest" or "range"
        Makes the width (`width` × that distance)²: a fraction of the largest distance, or of
        the largest less the smallest.
    threshold : float
        Weights from here up become 1, and the others 0.
    manifold_dim : int
        The dimension of the tangent spaces. By default it is estimated.

    Examples
    --------
    >>> G = nxs.graph_from_points([[0, 0], [0, 1], [5, 0], [5, 1]], n_neighbors=1)
    >>> list(G.edges), G.nodes[2]
    ([(0, 1), (2, 3)], {'pos': (5.0, 0.0)})
    """
    recipe = Recipe(
        edges=edges, n_neighbors=n_neighbors, radius=radius, metric=metric, kernel=kernel,
        sharpness=sharpness, width=width, width_of=width_of, threshold=threshold,
        manifold_dim=manifold_dim,
    )  # fmt: skip
    table = read_points(X, FLOATS)
    nodes = list(X.index) if hasattr(X, "columns") and hasattr(X, "index") else None
    if nodes and X.index.has_duplicates:
        repeated = nodes[X.index.duplicated().argmax()]
        raise InputError(f"the index names two rows {repeated!r}; use reset_index(drop=True)")
    similarity = Similarity(table, recipe, n_clusters, integer_seed(seed))
    rows = convert(similarity.for_all_rows(), "weight")
    G = as_networkx(rows, nodes)
    if table.shape[1] <= 3 and metric != "precomputed":
        coordinates = (table.toarray() if sparse.issparse(table) else table).tolist()
        for data, point in zip(G._node.values(), coordinates, strict=True):
            data["pos"] = tuple(point) if len(point) > 1 else (point[0], 0.0)
    G.graph[Carrier.of(GEOMETRIC, cloud_of(similarity), rows.edges)] = True
    if recipe.is_default():
        G.graph[SHARPNESS] = float(sharpness)
    if similarity.width is not None:
        G.graph["width"] = similarity.width
    return G

"""Cluster a similarity graph, with the distances that it has forgotten; place new points."""

from itertools import chain, compress
from typing import Any

import numpy as np
from scipy.cluster import hierarchy
from scipy.spatial.distance import squareform
from sklearn.metrics import pairwise_distances

from ..api.partitioning import partition
from ..cuts.census import Census
from ..cuts.objectives import GeometricGroups
from ..errors import InputError
from ..graph.components import find_components, members
from ..options import check_count
from ..runtime.arrays import Array
from .neighbours import Space
from .similarity import SCALE_NEIGHBOUR, Similarity, as_geometric
from .table import Points

# Gaps between components are measured on a sample of about this many points.
GAP_SAMPLE = 2000


def cluster(similarity: Similarity, k: int | None, **options: Any) -> Array:
    """A label for each distinct point.

    A graph cannot say which of its components belong together, but the points can: each
    fragment, and each component too many, goes with the nearest.
    """
    space, graph = similarity.space, as_geometric(similarity.W)
    if k is not None and check_count("n_clusters", k) > space.n:
        raise InputError(f"n_clusters={k} is more than the distinct points (n_samples={space.n})")
    found = partition(graph, k, **options)
    labels, components = found.array, find_components(graph.edges)
    if options.get("imbalance") is not None or not 1 < len(components) <= 2 * GAP_SAMPLE:
        return labels
    census = Census.add_up(components.labels, np.ones(space.n), graph.edges.counts(), graph.degree)
    in_fragments = np.array(list(chain.from_iterable(found.fragments)), int)
    is_stray = np.bincount(components.labels[in_fragments], minlength=len(components)) > 0
    is_stray &= GeometricGroups().scraps(census, k or 1)
    strays, parts = is_stray[components.labels], members(components.labels)
    k = len(np.unique(labels[~strays]))
    # The units that move whole: what is left of each group after a cut, or else each component.
    units = list(compress(parts, ~is_stray))
    if found.scores.cut > 0:
        units = [nodes for nodes in members((labels + 1) * ~strays)[1:] if len(nodes)]
    settled = len(units)
    units += compress(parts, is_stray)
    if len(units) == k:
        return labels
    gaps = _gaps(space, units)
    homes = np.arange(settled)
    if settled > k:
        merges = hierarchy.linkage(squareform(gaps[:settled, :settled], checks=False), "single")
        homes = hierarchy.cut_tree(merges, k)[:, 0]
    for nodes, nearest in zip(units, gaps[:, :settled].argmin(axis=1), strict=True):
        labels[nodes] = homes[nearest]
    return labels


def _gaps(space: Space, units: list[Array]) -> Array:
    """The least distance between each two sets of points."""
    samples = [nodes[:: 1 + space.n // GAP_SAMPLE] for nodes in units]
    chosen, starts = np.concatenate(samples), np.cumsum([0, *map(len, samples[:-1])])
    if space.metric == "precomputed":
        distances = space.points[chosen][:, chosen]
        if not isinstance(distances, np.ndarray):
            distances = np.where((known := distances.toarray()) > 0, known, 2 * known.max() + 1)
    else:
        distances = pairwise_distances(space.points[chosen], metric=space.metric)
    gaps = np.minimum.reduceat(np.minimum.reduceat(distances, starts), starts, axis=1)
    np.fill_diagonal(gaps, -1)
    return gaps


def neighbour_shares(space: Space, table: Points) -> tuple[Array, Array]:
    """For each new point, weights that add up to 1 and the known points that they belong to.

    A weight is the inverse squared distance, so a known point gets its own value back.
    """
    distances, others = space.nearest(SCALE_NEIGHBOUR, space.place(table))
    farthest = np.maximum(distances[:, -1:], 1e-300)
    # Distances computed from squared lengths are good to about half the digits.
    same = distances <= 1e-6 * farthest
    weights = np.where(
        same.any(axis=1, keepdims=True), same, np.maximum(distances / farthest, 1e-6) ** -2
    )
    return weights / weights.sum(axis=1, keepdims=True), others

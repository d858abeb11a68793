"""From a similarity to all that clustering can use of the points."""

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph
from sklearn.metrics import pairwise_distances
from sklearn.utils.extmath import randomized_svd

from ..graph.cloud import Cloud, Coordinates
from ..graph.components import find_components, members
from ..graph.csr import Csr
from ..runtime.arrays import Array
from ..runtime.threads import own_threads
from .neighbours import BY_ANGLE, Space
from .similarity import Similarity

# Gaps between components, and principal axes, are measured on about this many points.
SAMPLE = 2000
# Further axes cost the mixture time, and seldom tell clusters apart.
MOST_AXES = 30


@own_threads()
def cloud_of(similarity: Similarity) -> Cloud:
    space, W, broad = similarity.space, similarity.W, similarity.broad
    has_coordinates = not (broad is None or space.is_sparse or space.metric == "precomputed")
    coordinates = _on_principal_axes(space) if has_coordinates else None
    return Cloud(space.which, W, broad, coordinates, _bridges(space, W))


def _on_principal_axes(space: Space) -> Coordinates:
    """Centred, and in units of the usual distance from the centre."""
    points = space.directions if space.metric in BY_ANGLE else space.points
    sample = points[:: 1 + space.n // (2 * SAMPLE)]
    centre = np.median(sample, axis=0)
    sample = (sample - centre).astype(float)
    unit = np.median(np.abs(sample).max(axis=1)) or 1.0
    count = min(MOST_AXES, *sample.shape)
    axes = randomized_svd(sample / unit, count, n_iter=3, random_state=space.seed)[2].T
    errors = space.rounding[:, None] / unit * (axes if space.axes is None else space.axes @ axes)
    return Coordinates(
        (points @ axes.astype(points.dtype) - centre @ axes) / unit, errors.T @ errors
    )


def _bridges(space: Space, W: sparse.csr_array) -> Array | None:
    """A point of each two components that a minimum spanning tree joins, the nearest first."""
    components = find_components(Csr.from_scipy(W))
    if not 1 < len(components) <= 2 * SAMPLE:
        return None
    samples = [nodes[:: 1 + space.n // SAMPLE] for nodes in members(components.labels)]
    chosen, starts = np.concatenate(samples), np.cumsum([0, *map(len, samples[:-1])])
    distances = _distances(space, chosen)
    gaps = np.minimum.reduceat(np.minimum.reduceat(distances, starts), starts, axis=1)
    # SciPy takes a gap of zero for no edge, and drops the smallest from a dense matrix.
    tree = csgraph.minimum_spanning_tree(sparse.csr_array(np.maximum(gaps, 1e-300))).tocoo()
    pairs = []
    for one, other in np.transpose(tree.coords)[np.argsort(tree.data, kind="stable")]:
        block = distances[starts[one] :, starts[other] :][
            : len(samples[one]), : len(samples[other])
        ]
        row, column = np.unravel_index(block.argmin(), block.shape)
        pairs.append((samples[one][row], samples[other][column]))
    return np.array(pairs)


def _distances(space: Space, chosen: Array) -> Array:
    if space.metric != "precomputed":
        return pairwise_distances(space.points[chosen], metric=space.metric).astype(float)
    distances = space.points[chosen][:, chosen]
    if not sparse.issparse(distances):
        return distances
    known = distances.toarray()
    return np.where(known > 0, known, 2 * known.max() + 1)

"""Approximate neighbours in many dimensions, with faiss.

k-means cuts the points into cells, and each point searches the few cells nearest to it. All that
search one cell do so in a single matrix product, several times faster than an index that takes
them one by one. Each product runs on one thread, so their number changes nothing.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import faiss
import numpy as np
from sklearn.metrics import pairwise_distances

from ..graph.components import members
from ..runtime.arrays import Array
from ..runtime.threads import own_threads, run_each

# Smaller cells make products too small to run at full speed.
CELL_POINTS = 400
# Cells need not be good clusters: a few steps on a few points of each will do.
TRAINING_POINTS, TRAINING_STEPS = 40, 6
# Points search as many cells as a sample needs to find this share of its true neighbours.
RECALL, RECALL_SAMPLE = 0.95, 200
# Where these are too few, neighbours are hardly nearer than other points, and others serve as well.
MOST_PROBES = 24
# The points search in so many batches, each of which reads the cells anew.
BATCHES = 16
# Values are cut off at this multiple of the usual size, so that float32 holds their squares.
FARTHEST = 1e15


@contextmanager
def _one_thread() -> Iterator[None]:
    before = faiss.omp_get_max_threads()
    faiss.omp_set_num_threads(1)
    try:
        yield
    finally:
        faiss.omp_set_num_threads(before)


@own_threads()
def approximate_neighbours(
    points: Array, count: int, metric: Any, seed: int
) -> tuple[Array, Array]:
    """The distances from each point to about its `count` nearest others, and their numbers."""
    cells = Cells(points, metric, seed)
    sample = np.random.default_rng(seed).choice(len(points), RECALL_SAMPLE)
    probes = cells.probes[:, : cells.probes_needed(sample, count + 1)]
    # Points of one cell probe much the same others.
    order = np.concatenate(cells.members)
    batches = np.array_split(order, min(BATCHES, len(points)))
    found = run_each(lambda batch: cells.search(batch, probes[batch], count + 1), batches)
    distances, others = (np.vstack(parts)[np.argsort(order)] for parts in zip(*found, strict=True))
    if len(short := np.flatnonzero(others[:, -1] < 0)):  # their cells were nearly empty
        distances[short], others[short] = cells.search_all(short, count + 1)
    # Rounding may put a point behind its neighbours, or out of the list.
    is_other = others != np.arange(len(points))[:, None]
    is_other[is_other.all(axis=1), -1] = False
    return distances[is_other].reshape(-1, count), others[is_other].reshape(-1, count)


class Cells:
    """`probes` lists the nearest cells of each point, its own first."""

    def __init__(self, points: Array, metric: Any, seed: int) -> None:
        self.points, self.metric = points, metric
        n, dim = points.shape
        count = max(n // CELL_POINTS, 1)
        sample = points[np.random.default_rng(seed).permutation(n)[: count * TRAINING_POINTS]]
        self.unit = float(np.median(np.abs(sample).max(axis=1))) or 1.0
        # Other metrics need not grow with the coordinates.
        some = pairwise_distances(sample[:TRAINING_POINTS], metric=metric)
        self.usual = self.unit if metric == "euclidean" else float(np.nanmedian(some)) or 1.0
        means = faiss.Kmeans(dim, count, niter=TRAINING_STEPS, min_points_per_centroid=1)
        with _one_thread():
            means.train(self._single(sample.copy()))
        batches = np.array_split(points, min(BATCHES, n))
        probes = min(MOST_PROBES, count)

        @_one_thread()
        def nearest_cells(batch: Array) -> Array:
            return faiss.knn(self._single(batch.copy()), means.centroids, probes)[1]

        self.probes = np.vstack(run_each(nearest_cells, batches))
        self.members = members(self.probes[:, 0], count)

    def probes_needed(self, sample: Array, count: int) -> int:
        """How many cells hold enough of the true neighbours of the `sample`."""
        homes = self.probes[self.search_all(sample, count)[1], 0]
        recalls = (homes[:, :, None] == self.probes[sample, None]).mean(axis=(0, 1)).cumsum()
        return int(np.searchsorted(recalls, RECALL)) + 1

    def search_all(self, queries: Array, count: int) -> tuple[Array, Array]:
        everywhere = np.tile(np.arange(len(self.members)), (len(queries), 1))
        return self.search(queries, everywhere, count)

    def search(self, queries: Array, probes: Array, count: int) -> tuple[Array, Array]:
        """The nearest points in the cells that each query probes."""
        nearest = faiss.ResultHeap(len(queries), count)
        asking = members(probes.ravel(), len(self.members))
        with _one_thread():
            for places, cell in zip(asking, self.members, strict=True):
                if len(places) and len(cell):
                    rows = places // probes.shape[1]
                    nearest.add_result_subset(rows, self._between(queries[rows], cell), cell)
            nearest.finalize()
        distances = np.sqrt(nearest.D.clip(0)) if self.metric == "euclidean" else nearest.D
        return distances.astype(float) * self.usual, nearest.I

    def _between(self, queries: Array, cell: Array) -> Array:
        """Distances over the usual one. Euclidean ones are squared."""
        asking, known = self.points[queries], self.points[cell]
        if self.metric != "euclidean":
            distances = pairwise_distances(asking, known, self.metric) / self.usual
            return np.fmin(distances, FARTHEST).astype(np.float32)  # faiss drops NaN and infinity
        # Measured from inside the cell, near distances are not lost beside long ones.
        asking -= known[0]
        asking, known = self._single(asking), self._single(known - known[0])
        squares = asking @ (-2 * known).T
        squares += np.vecdot(known, known)
        squares += np.vecdot(asking, asking)[:, None]
        return squares

    def _single(self, points: Array) -> Array:
        """In units, and in single precision. `points` are used up."""
        points /= self.unit
        return points.clip(-FARTHEST, FARTHEST, out=points).astype(np.float32, copy=False)

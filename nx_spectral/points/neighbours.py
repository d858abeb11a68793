"""Distances between distinct points: to the nearest few, within a radius, or between all."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph
from scipy.spatial import KDTree
from sklearn.metrics import pairwise_distances
from sklearn.neighbors import BallTree, NearestNeighbors
from sklearn.preprocessing import normalize

from ..errors import InputError
from ..runtime.arrays import Array
from ..runtime.threads import thread_count
from .distances import check_distances, not_negative
from .table import Points, distinct_rows
lazy from .cells import approximate_neighbours

# Up to this many dimensions, a k-d tree beats comparing all pairs.
TREE_DIMENSIONS = 10
# Past n²·dimensions of this, about a second of exact search, neighbours are approximate.
EXACT_WORK = 4e10
# A block of distances holds about this many numbers.
BLOCK_CELLS = 4_000_000
# All pairs of 5,000 points make a NetworkX graph of about 4 GB.
MOST_POINTS_FOR_ALL_PAIRS = 5000
MOST_MEAN_NEIGHBOURS = 200
EUCLIDEAN = ("euclidean", "l2", "minkowski", "geodesic", "seuclidean", "mahalanobis")
BY_ANGLE = ("cosine", "correlation")
# Where a row of zeros is put. In the centre of the sphere, it would be everyone's neighbour.
OFF_THE_SPHERE = 3


class Space:
    """The distinct points of a table, under a metric.

    Attributes
    ----------
    rows : the table's row for each distinct point
    which : the distinct point for each of the table's rows
    copies : how many rows each distinct point has
    rounding : for each column, the standard error that its rounding causes
    """

    def __init__(self, table: Points, metric: Any, seed: int) -> None:
        self.geodesic, self.seed = metric == "geodesic", seed
        self.metric = "euclidean" if metric in EUCLIDEAN else metric
        if metric == "precomputed":
            check_distances(table)
        elif sparse.issparse(table) and 2 * table.nnz > np.prod(table.shape, dtype=float):
            table = table.toarray()  # hardly more memory, and it can be centred
        self.is_sparse = sparse.issparse(table)
        self.rows, self.which = distinct_rows(table)
        if metric == "precomputed" and self.is_sparse:
            self.rows = self.which = np.arange(table.shape[0])
        self.n = len(self.rows)
        self.uses_cells = self._is_too_large_for_exact(table.shape[1])
        if not (self.uses_cells and table.shape[1] > 2 * TREE_DIMENSIONS):
            table = table.astype(float, copy=False)
        self._choose_coordinates(table, metric)
        # Moving the points copies them, and a large table should not be copied twice.
        is_whole = self.origin is not None and self.n == table.shape[0]
        self.points = self.place(table if is_whole else table[self.rows])
        if self.uses_tree:
            # In a tree's order, neighbours lie close in memory, which speeds all that follows.
            order = KDTree(self.points, 64, compact_nodes=False, balanced_tree=False).indices
            self.rows, self.which = self.rows[order], np.argsort(order)[self.which]
            self.points = self.points[order]
        self.copies = np.bincount(self.which).astype(float)

    def _is_too_large_for_exact(self, dim: int) -> bool:
        suits_tree = dim <= TREE_DIMENSIONS and self.metric in BallTree.valid_metrics
        if suits_tree or self.is_sparse or self.metric == "precomputed":
            return False
        return self.n**2 * (dim + 20) > EXACT_WORK

    def _choose_coordinates(self, table: Points, metric: Any) -> None:
        """Set the `origin` and `axes` by which `place` moves points, and whether a tree suits."""
        self.origin, self.axes, self.uses_tree, dim = None, None, False, table.shape[1]
        self.rounding = np.zeros(dim)
        if metric in ("seuclidean", "mahalanobis"):
            self.axes = _whitening(table, metric)
        if self.is_sparse or self.metric == "precomputed":
            return
        sample = table[:: 1 + len(table) // 1000].astype(float)
        if self.metric not in BY_ANGLE:
            self.rounding = _rounding_errors(sample)
        if self.metric != "euclidean":
            return
        # Distances come from squared lengths, in which an offset would swamp the differences.
        self.origin = np.median(sample, axis=0).astype(table.dtype)
        self.uses_tree = dim <= TREE_DIMENSIONS
        if self.axes is None and TREE_DIMENSIONS < dim <= 2 * TREE_DIMENSIONS:
            # On its principal axes, a table that varies in few directions suits a tree too.
            spreads, axes = np.linalg.eigh(np.cov(table.T, bias=True))
            if spreads.sum() ** 2 < 0.8 * TREE_DIMENSIONS * (spreads @ spreads):
                self.axes, self.uses_tree = axes, True

    def place(self, table: Points) -> Points:
        """New points in this space's coordinates."""
        if self.metric == "precomputed":
            return not_negative(table[:, self.rows])
        if self.is_sparse:
            return sparse.csr_array(table)
        table = table.toarray() if sparse.issparse(table) else table
        moved = table if self.origin is None else table - self.origin
        return moved if self.axes is None else moved @ self.axes

    @cached_property
    def _exact(self) -> NearestNeighbors:
        algorithm = "brute" if self.points.shape[1] > TREE_DIMENSIONS else "auto"
        search = NearestNeighbors(metric=self.metric, algorithm=algorithm)
        try:
            return search.fit(self.points)
        except ValueError as error:
            raise InputError(f"metric={self.metric!r} cannot be used: {error}") from None

    def nearest(self, count: int, queries: Points | None = None) -> tuple[Array, Array]:
        """Distances to the `count` nearest points and their numbers; by default, of each other."""
        own = queries is None
        count = min(count, self.n - own)
        if self.metric == "precomputed" and self.is_sparse:
            lengths = np.diff((self.points if queries is None else queries).indptr)
            stored = int(lengths.min())
            if stored <= own:
                raise InputError(
                    f"row {lengths.argmin()} of the sparse matrix holds too few distances; "
                    "store each point's nearest, as kneighbors_graph does"
                )
            count = min(count, stored - own)
        if self.uses_tree:
            tree = KDTree(self.points, 8 + 3 * self.points.shape[1], balanced_tree=False)
            ranks = range(1 + own, 1 + own + count)
            return tree.query(self.points if own else queries, ranks, workers=thread_count())
        if own and self.uses_cells:
            return self._approximate(count)
        distances, others = self._exact.kneighbors(queries, count)
        self._check_measured(np.isnan(distances[:, 0]), self.rows if own else range(len(others)))
        return distances, others

    def _check_measured(self, has_no_distance: Array, rows: Array | range) -> None:
        if has_no_distance.any():
            raise InputError(
                f"row {rows[has_no_distance.argmax()]} has no distance to any other "
                f"under metric={self.metric!r}"
            )

    def _approximate(self, count: int) -> tuple[Array, Array]:
        if self.metric not in BY_ANGLE:
            metric = self._exact.metric  # which is checked there
            return approximate_neighbours(self.points, count, metric, self.seed)
        points = self.directions
        is_null = np.count_nonzero(points, axis=1) == 0
        self._check_measured(is_null & (self.metric == "correlation"), self.rows)
        points[is_null, 0] = OFF_THE_SPHERE
        chords, others = approximate_neighbours(points, count, "euclidean", self.seed)
        return chords**2 / 2, others

    @property
    def directions(self) -> Array:
        """Under a metric of angles, the points on the unit sphere."""
        is_centred = self.metric == "correlation"
        return normalize(self.points - self.points.mean(axis=1, keepdims=True) * is_centred)

    def pairs_within(self, radius: float, n_neighbors: int) -> sparse.csr_array:
        """The distances of the pairs no further apart than `radius`, which may be infinite."""
        most = max(MOST_POINTS_FOR_ALL_PAIRS**2, MOST_MEAN_NEIGHBOURS * self.n)
        if self.geodesic:
            pieces = self._geodesic_rows(radius, n_neighbors)
        else:
            step = max(1, 4 * BLOCK_CELLS // self.n)
            pieces = (
                self._exact.radius_neighbors_graph(
                    self.points[start : start + step], min(radius, 1e150), "distance"
                )
                for start in range(0, self.n, step)
            )
        found, rows, entries = [], 0, 0
        for piece in pieces:
            found.append(piece)
            rows, entries = rows + piece.shape[0], entries + piece.nnz
            if entries > most * min(1, 4 * rows / self.n):
                raise InputError(
                    f"radius={radius:g} joins over {most // 2:,} pairs; use a smaller one"
                )
        return sparse.csr_array(sparse.vstack(found))

    def _geodesic_rows(self, radius: float, n_neighbors: int) -> Iterator[sparse.csr_array]:
        steps = as_matrix(*self.nearest(n_neighbors))
        for sources in np.array_split(np.arange(self.n), 1 + self.n**2 // BLOCK_CELLS):
            lengths = csgraph.dijkstra(steps, directed=False, indices=sources, limit=radius)
            yield sparse.csr_array(np.where(np.isfinite(lengths), lengths, 0))

    def largest_distance(self) -> float:
        """Exact up to the limit for all pairs; past it, from hops to the farthest point."""
        if self.metric == "precomputed":
            return float(self.points.max())
        if self.n <= MOST_POINTS_FOR_ALL_PAIRS:
            return float(pairwise_distances(self.points, metric=self.metric).max())
        farthest = 0
        for _ in range(4):
            lengths = pairwise_distances(self.points[[farthest]], self.points, self.metric)[0]
            farthest = lengths.argmax()
        return float(lengths[farthest])


def as_matrix(values: Array, columns: Array) -> sparse.csr_array:
    """The square matrix with `values[i]` at `columns[i]` of row i."""
    n, count = columns.shape
    indptr = np.arange(n + 1, dtype=np.int32) * np.int32(count)
    return sparse.csr_array((values.ravel(), columns.astype(np.int32).ravel(), indptr), (n, n))


def _rounding_errors(sample: Array) -> Array:
    """Those of values spread evenly over each column's finest step, by Sheppard's correction."""
    steps = np.diff(np.sort(sample, axis=0), axis=0)
    finest = np.min(steps, axis=0, where=steps > 0, initial=np.inf)
    return np.minimum(finest / np.sqrt(12), sample.std(axis=0))


def _whitening(table: Points, metric: str) -> Array:
    """The axes on which this metric is the Euclidean one."""
    if sparse.issparse(table) or len(table) < 2:
        raise InputError(f"metric={metric!r} needs a dense table of several points")
    covariance = np.atleast_2d(np.cov(table.T))
    spreads, axes = np.linalg.eigh(
        np.diag(covariance.diagonal()) if metric == "seuclidean" else covariance
    )
    return axes / np.sqrt(np.where(spreads > 1e-14 * spreads.max(), spreads, np.inf))

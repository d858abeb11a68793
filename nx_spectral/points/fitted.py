"""The graph that an estimator is fitted to, and how new samples relate to its nodes."""

from abc import ABC, abstractmethod
from functools import cached_property
from hashlib import sha256
from typing import Any

import numpy as np
from scipy import sparse

from ..api.clusters import Contest
from ..api.partitioning import partition
from ..api.request import Request
from ..errors import InputError
from ..graph.components import find_components
from ..graph.csr import Csr
from ..options import check_count
from ..runtime.arrays import Array
from ..runtime.threads import own_threads
from .affinities import check_not_negative, read_affinities
from .cloud import cloud_of
from .neighbours import Space
from .similarity import SCALE_NEIGHBOUR, Similarity, as_geometric
from .table import Points

# Nyström's formula divides by 1 - λ, and eigenvalues are right to six digits.
LEAST_DIVISOR = 1e-6
# A matrix this full is a kernel of points. It is not a network, though it too has short paths.
KERNEL_FILL = 1 / 3


class FittedGraph(ABC):
    W: sparse.csr_array
    which: Array  # each sample's node

    @abstractmethod
    def affinity_matrix(self) -> Any:
        """The weights, with a row for each sample."""

    @abstractmethod
    def shares(self, table: Points) -> sparse.csr_array:
        """How much each node counts for each new sample. Rows add up to 1."""

    @abstractmethod
    def labels(self, k: int | None, seed: int, **options: Any) -> Array:
        """A cluster for each node. The options are those of `partition`."""

    def extend(self, vectors: Array, values: Array, table: Points) -> Array:
        """The entries of new samples in the eigenvectors that have these `values`."""
        return self.shares(table) @ vectors


class PointGraph(FittedGraph):
    """From coordinates or distances. A node is a distinct point."""

    def __init__(self, similarity: Similarity) -> None:
        self.similarity, self.W, self.which = similarity, similarity.W, similarity.space.which

    def affinity_matrix(self) -> Any:
        return self.similarity.for_all_rows()

    def shares(self, table: Points) -> sparse.csr_array:
        return _share_matrix(*neighbour_shares(self.similarity.space, table), self.W.shape[0])

    def labels(self, k: int | None, seed: int, **options: Any) -> Array:
        n = self.W.shape[0]
        if k is not None and check_count("n_clusters", k) > n:
            raise InputError(f"n_clusters={k} is more than the distinct points (n_samples={n})")
        contest = Contest(Request(**options), cloud_of(self.similarity), seed)
        with own_threads():
            return contest.run(None if k is None else [int(k)]).labels


class MatrixGraph(FittedGraph):
    """From a matrix of affinities. A node is a row."""

    def __init__(self, matrix: Points, *, of_points: bool = False) -> None:
        self.matrix, self.W = matrix, read_affinities(matrix)
        self.which = np.arange(matrix.shape[0])
        self.of_points = of_points or self.W.nnz >= KERNEL_FILL * len(self.which) ** 2

    def affinity_matrix(self) -> Any:
        return self.matrix

    def labels(self, k: int | None, seed: int, **options: Any) -> Array:
        n = len(self.which)
        if k is not None and check_count("n_clusters", k) > n:
            raise InputError(f"n_clusters={k} is more than the rows (n_samples={n})")
        graph = as_geometric(self.W) if self.of_points else self.W
        return partition(graph, k, seed=seed, **options).array


class CalledGraph(MatrixGraph):
    """From the matrix that a function made of the points of `space`."""

    def __init__(self, matrix: Points, space: Space) -> None:
        if matrix.shape != (shape := (len(space.which),) * 2):
            raise InputError(f"affinity must return a matrix of shape {shape}, not {matrix.shape}")
        # As under a kernel, a negative value is no tie.
        super().__init__(matrix.maximum(0) if sparse.issparse(matrix) else np.maximum(matrix, 0))
        self.space = space

    def shares(self, table: Points) -> sparse.csr_array:
        weights, others = neighbour_shares(self.space, table)
        return _share_matrix(weights, self.space.rows[others], len(self.which))


class PrecomputedGraph(MatrixGraph):
    """A new sample is its affinities to the known ones. A row of the fitted matrix is that node."""

    def shares(self, table: Points) -> sparse.csr_array:
        """Only the strongest count, or under a broad kernel the largest cluster would win."""
        check_not_negative(table)
        return self._shares(_strongest(table), self._nodes_of(table))

    def extend(self, vectors: Array, values: Array, table: Points) -> Array:
        """Nyström's formula: the mean over a node's neighbours is 1 - λ times its own entry."""
        check_not_negative(table)
        nodes = self._nodes_of(table)
        entries = self._shares(table, nodes) @ vectors
        # Components are moved apart, after which the coordinates are no eigenvectors.
        if len(find_components(Csr.from_scipy(self.W))) == 1:
            entries[nodes < 0] /= np.where(abs(1 - values) > LEAST_DIVISOR, 1 - values, 1)
        return entries

    def _shares(self, table: Points, nodes: Array) -> sparse.csr_array:
        is_new, totals = nodes < 0, table.sum(axis=1)
        if (alone := is_new & (totals <= 0)).any():
            raise InputError(f"row {alone.argmax()} has no affinity to any known sample")
        means = sparse.diags_array(is_new / np.where(is_new, totals, 1)) @ sparse.csr_array(table)
        return means + _share_matrix(~is_new[:, None], nodes.clip(0)[:, None], len(self.which))

    def _nodes_of(self, table: Points) -> Array:
        """The node that each row is, or -1."""
        return np.array([self._node_by_digest.get(digest, -1) for digest in _digests(table)])

    @cached_property
    def _node_by_digest(self) -> dict[bytes, int]:
        return {digest: node for node, digest in enumerate(_digests(self.matrix))}


def neighbour_shares(space: Space, table: Points) -> tuple[Array, Array]:
    """For each new point, weights that add up to 1 and the known points that they belong to.

    A weight is the inverse squared distance, so a known point gets its own value back.
    """
    distances, others = space.nearest(SCALE_NEIGHBOUR, space.place(table))
    farthest = np.maximum(distances[:, -1:], 1e-300)
    # Distances computed from squared lengths are good to about half the digits.
    same = distances <= 1e-6 * farthest
    weights = np.where(
        same.any(axis=1, keepdims=True),
        same,
        space.copies[others] * np.maximum(distances / farthest, 1e-6) ** -2,
    )
    return weights / weights.sum(axis=1, keepdims=True), others


def _share_matrix(weights: Array, nodes: Array, n: int) -> sparse.csr_array:
    bounds = np.arange(len(nodes) + 1) * nodes.shape[1]
    return sparse.csr_array((weights.ravel(), nodes.ravel(), bounds), (len(nodes), n))


def _strongest(table: Points) -> sparse.csr_array:
    """The few largest entries of each row, and those that tie with them."""
    rows = sparse.csr_array(table, copy=True)
    for values in np.split(rows.data, rows.indptr[1:-1]):
        if len(values) > SCALE_NEIGHBOUR:
            values[values < np.partition(values, -SCALE_NEIGHBOUR)[-SCALE_NEIGHBOUR]] = 0
    return rows


def _digests(table: Points) -> list[bytes]:
    """One for each row, the same whether it is stored dense or sparse."""
    rows = sparse.csr_array(table, copy=True)
    rows.sum_duplicates()
    rows.eliminate_zeros()
    columns, values = (np.split(part, rows.indptr[1:-1]) for part in Csr.from_scipy(rows)[1:])
    return [
        sha256(where.tobytes() + what.tobytes()).digest()
        for where, what in zip(columns, values, strict=True)
    ]

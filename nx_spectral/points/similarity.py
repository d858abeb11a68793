"""The weight matrix of a table's distinct points."""

import math
from dataclasses import replace
from functools import cached_property
from operator import call

import numpy as np
from scipy import sparse

from ..api.partitioning import partition
from ..api.scores import cut_scores
from ..errors import InputError
from ..graph.csr import SPAN_ENTRIES
from ..graph.prepared import PreparedGraph, convert
from ..runtime.arrays import Array
from ..runtime.threads import own_threads, run_each
from . import manifolds
from .neighbours import MOST_POINTS_FOR_ALL_PAIRS, Space, as_matrix
from .recipe import SUBSPACE_KERNELS, Recipe
from .table import Points

# Zelnik-Manor and Perona's σ is the distance to this neighbour.
SCALE_NEIGHBOUR = 7
# A neighbour's weight stops falling at this share of the point's heaviest, and at this weight,
# so that a few strays do not outbid a real cluster. Twice the share would fuse a spiral's arms.
LEAST_SHARE, LEAST_WEIGHT = 3e-3, 1e-5
# The broad graph has so many times the neighbours, as far as that leaves room for small clusters.
BROAD_REACH, POINTS_PER_NEIGHBOUR = 1.5, 6
# An outlier's edges in it weigh no less, so that they still say which cluster is nearest.
LEAST_BROAD_WEIGHT = 1e-3


def as_geometric(W: sparse.csr_array) -> PreparedGraph:
    return replace(convert(W, "weight"), said_geometric=True)


class Similarity:
    """The graphs are symmetric, with a row for each point of `space` and its copies.

    `W` is the one that the recipe describes. The default recipe also has a `broad` one.
    """

    broad: sparse.csr_array | None = None

    def __init__(self, table: Points, recipe: Recipe, n_clusters: int | None, seed: int) -> None:
        is_default = recipe.is_default()
        self.recipe = recipe = recipe.checked()
        if recipe.edges == "all" and table.shape[0] > MOST_POINTS_FOR_ALL_PAIRS:
            raise InputError(
                f"all pairs of {table.shape[0]:,} points is too many (the limit is "
                f"{MOST_POINTS_FOR_ALL_PAIRS:,} points); use nearest neighbours"
            )
        self.space = Space(table, recipe.metric, seed)
        self.width: float | None = None
        self._reach = self._broad_count() if is_default else 0
        if self.space.n == 1:
            self._single = sparse.csr_array((1, 1))
        elif is_default:
            self._single, self.broad = self._default_graphs()
        elif recipe.kernel in SUBSPACE_KERNELS:
            self._single = self._symmetric(self._subspace_weights(table))
        else:
            self._single = self._on_pairs(self._weights(table, n_clusters, seed))
        self.W = self._with_copies(self._single)
        for working in "_nearest", "_pairs":
            self.__dict__.pop(working, None)

    @cached_property
    def _nearest(self) -> tuple[Array, Array]:
        return self.space.nearest(max(self.recipe.n_neighbors or 0, self._reach, SCALE_NEIGHBOUR))

    @cached_property
    def _pairs(self) -> sparse.csr_array:
        """The distance along each edge, from one end or from both."""
        count = self.recipe.n_neighbors or 0
        if self.recipe.edges in ("knn", "mutual"):
            distances, others = self._nearest
            return as_matrix(distances[:, :count], others[:, :count])
        return self.space.pairs_within(self.recipe.radius or np.inf, count)

    def _weights(self, table: Points, n_clusters: int | None, seed: int) -> Array:
        kernel = self.recipe.kernel
        if kernel == "self_tuning":
            return self._self_tuning()
        if kernel == "heat":
            self.width = self._choose_width(n_clusters, seed)
            return self._heat(self.width)
        if kernel == "tangent":
            points = self._coordinates(table)
            return manifolds.tangent_agreement(points, self._pairs, self.recipe.manifold_dim, seed)
        return np.ones(self._pairs.nnz)

    def _coordinates(self, table: Points) -> Array:
        return (
            table[self.space.rows].toarray() if sparse.issparse(table) else table[self.space.rows]
        )

    def _subspace_weights(self, table: Points) -> sparse.csr_array:
        if self.recipe.kernel == "low_rank":
            return manifolds.low_rank_weights(
                self._coordinates(table), self.recipe.n_neighbors or 0
            )
        return manifolds.sparse_subspace_weights(self._coordinates(table))

    def _self_tuning(self) -> Array:
        weights = self._scaled_squares(self._pairs, SCALE_NEIGHBOUR)
        weights *= -self.recipe.sharpness
        np.exp(weights, out=weights)
        if self.recipe.sharpness > 1 and self.recipe.edges in ("knn", "mutual"):
            rows = weights.reshape(self.space.n, -1)
            least = np.maximum(LEAST_SHARE * rows.max(axis=1, keepdims=True), LEAST_WEIGHT)
            np.maximum(rows, least, out=rows)
        return weights

    def _scaled_squares(self, pairs: sparse.csr_array, rank: int) -> Array:
        """d²/σᵢσⱼ, where σ is the distance to the neighbour of that `rank`."""
        distances = self._nearest[0]
        sigma = distances[:, min(rank, distances.shape[1]) - 1]
        # Under some metrics, distinct points are no distance apart.
        sigma = np.maximum(sigma, 1e-9 * distances.max() or 1)
        squares = pairs.data / np.repeat(sigma, np.diff(pairs.indptr))
        squares *= pairs.data / sigma[pairs.indices]
        return squares

    def _broad_count(self) -> int:
        most = max(self.space.n // POINTS_PER_NEIGHBOUR, SCALE_NEIGHBOUR)
        return min(math.ceil(BROAD_REACH * (self.recipe.n_neighbors or 0)), most)

    def _default_graphs(self) -> list[sparse.csr_array]:
        is_large = self._pairs.nnz > SPAN_ENTRIES
        jobs = [lambda: self._on_pairs(self._self_tuning()), self._broad_graph]
        with own_threads():
            return run_each(call, jobs, threaded=is_large)

    def _broad_graph(self) -> sparse.csr_array:
        """exp(-d²/σᵢσⱼ) with σ the whole reach, and half of that where one end alone chose it."""
        arcs = as_matrix(*(part[:, : self._reach] for part in self._nearest))
        weights = np.exp(-self._scaled_squares(arcs, self._reach))
        arcs.data = np.maximum(weights, LEAST_BROAD_WEIGHT, out=weights) / 2
        backward = arcs.T.tocsr()
        return self._with_copies(backward + backward.T.tocsr())

    def _with_copies(self, W: sparse.csr_array) -> sparse.csr_array:
        """The weight between all copies of two points, and as a loop that among one point's."""
        copies = self.space.copies
        if copies.max() == 1:
            return W
        counts = sparse.diags_array(copies)
        arcs = counts @ W @ counts + sparse.diags_array(copies * (copies - 1))
        if self.recipe.edges in ("knn", "mutual"):
            # A row has only so many neighbours, however many copies lie near it.
            totals = arcs.sum(axis=1)
            arcs = sparse.diags_array(copies * W.sum(axis=1) / np.where(totals, totals, 1)) @ arcs
        return ((arcs + arcs.T) / 2).tocsr()

    def _heat(self, width: float) -> Array:
        """exp(-d²/width)."""
        return np.exp(-(self._pairs.data**2) / width)

    def _choose_width(self, n_clusters: int | None, seed: int) -> float:
        recipe, distances = self.recipe, self._nearest[0]
        if recipe.width is None:
            return float(np.mean(distances**2)) or 1.0
        widths = np.atleast_1d(recipe.width).astype(float)
        if recipe.width_of:
            largest = (
                self._pairs.max()
                if self.space.geodesic and recipe.edges == "all"
                else self.space.largest_distance()
            )
            least = distances.min() if recipe.width_of == "range" else 0
            widths = (widths * (largest - least or 1)) ** 2
        if len(widths) == 1:
            return float(widths[0])
        if n_clusters is None:
            raise InputError("choosing among several widths needs n_clusters")
        # Every candidate's groups are judged on one graph, whose weights need no width.
        judge = self._on_pairs(self._self_tuning())

        def normalized_cut(width: float) -> float:
            groups = partition(
                as_geometric(self._on_pairs(self._heat(width))), n_clusters, refine=False, seed=seed
            )
            return cut_scores(judge, groups.array).normalized_cut

        return min(widths.tolist(), key=normalized_cut)

    def _on_pairs(self, weights: Array) -> sparse.csr_array:
        pairs = self._pairs
        return self._symmetric(
            sparse.csr_array((weights, pairs.indices, pairs.indptr), pairs.shape)
        )

    def _symmetric(self, arcs: sparse.csr_array) -> sparse.csr_array:
        if self.recipe.threshold is not None:
            arcs.data = (arcs.data >= self.recipe.threshold).astype(float)
        # Transposing sorts the rows, on which SciPy compares faster.
        backward = arcs.T.tocsr()
        forward = backward.T.tocsr()
        W = (
            forward.minimum(backward)
            if self.recipe.edges == "mutual"
            else forward.maximum(backward)
        )
        return W - sparse.diags_array(loops) if (loops := W.diagonal()).any() else W

    def for_all_rows(self) -> sparse.csr_array:
        """The matrix of the table's rows, in which a point's copies are tied to it by weight 1.

        Among nearest neighbours only the first copy has other edges: the graph stays sparse,
        and copies do not crowd real neighbours out.
        """
        rows, which = self.space.rows, self.space.which
        everyone = np.arange(len(which))
        if self.recipe.edges in ("radius", "all"):
            W = (self._single + sparse.eye_array(len(rows))).tocsr()[which][:, which]
            return W - sparse.eye_array(len(which))
        W, copies = self._single.tocoo(), everyone[rows[which] != everyone]
        firsts = rows[which[copies]]
        ends = np.r_[rows[W.row], copies, firsts], np.r_[rows[W.col], firsts, copies]
        return sparse.csr_array((np.r_[W.data, np.ones(2 * len(copies))], ends), (len(which),) * 2)

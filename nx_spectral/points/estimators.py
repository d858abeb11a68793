"""scikit-learn estimators. They work on arrays throughout, and build no NetworkX graph."""

from dataclasses import KW_ONLY, dataclass
from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.base import ClassNamePrefixFeaturesOutMixin, ClusterMixin, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from ..api.request import Rounding
from ..api.scores import number_by_size
from ..api.spectrum import spectrum
from ..eigen.eigenmap import eigenmap
from ..graph.prepared import convert
from ..options import check_choice, check_count
from ..runtime.arrays import Array
from .base import GraphEstimator
from .fitted import CalledGraph, FittedGraph, PointGraph
from .kernels import KernelSimilarity
from .neighbours import Space
from .recipe import Recipe
from .table import Points, read_points

ROUNDINGS = {"kmeans": "kmeans", "discretize": "discretize", "cluster_qr": "qr"}


@dataclass(repr=False, eq=False)
class SpectralClustering(ClusterMixin, GraphEstimator):
    """Spectral clustering of points, with multilevel refinement.

    Parameters
    ----------
    n_clusters : int or None
        With None it is chosen.
    affinity : str or callable
        "nearest_neighbors"; a kernel of scikit-learn's, such as "rbf"; a function of two points;
        "precomputed", for similarities; or "precomputed_nearest_neighbors", for distances.
    gamma, degree, coef0 : float
        For the kernels that have them. `gamma` is 1 by default. Among nearest neighbours it
        counts only with ``kernel="heat"``.
    kernel_params : dict, optional
        Keyword arguments for a callable `affinity`.
    assign_labels : "kmeans", "discretize", "cluster_qr" or None
        How eigenvectors are rounded. By default several ways compete.
    n_components : int, optional
        How many are rounded. By default `n_clusters`.
    n_init : int
        Each rounding by k-means is the best of so many starts.
    n_jobs : int, optional
        The most threads to use. By default all.
    verbose : bool
        Whether to say on standard error what the fit is doing.
    eigen_solver, eigen_tol
        No effect.
    objective, refine, imbalance, effort
        As in `partition`.
    random_state : int, generator or None
    edges, n_neighbors, radius, metric, kernel, sharpness, width, width_of, threshold, manifold_dim
        As in `graph_from_points`.

    Attributes
    ----------
    labels_ : array of int
    n_clusters_ : int
    eigenvalues_ : array
        The graph's `n_clusters_` smallest, computed when asked for.
    affinity_matrix_ : sparse matrix or array
    n_neighbors_, gamma_
        The values used, under the affinities that have them.

    Examples
    --------
    >>> from sklearn.datasets import make_moons
    >>> X, y = make_moons(200, noise=0.05, random_state=0)
    >>> model = nxs.SpectralClustering(2).fit(X)
    >>> bool((model.labels_ == y).all()), model.predict([[0, 1], [1, -0.5]]).tolist()
    (True, [0, 1])
    """

    n_clusters: int | None = 8
    _: KW_ONLY
    assign_labels: str | None = None
    n_components: int | None = None
    n_init: int = 1
    objective: str = "community"
    refine: bool = True
    imbalance: float | None = None
    effort: str = "normal"

    def fit(self, X: Any, y: object = None) -> Self:
        options: dict[str, Any] = {
            name: getattr(self, name) for name in ("objective", "refine", "imbalance", "effort")
        }
        options["rounding"] = self._rounding()
        with self._running():
            self._fit_graph(X, self.n_clusters)
            labels = self._graph.labels(self.n_clusters, seed=self._seed, **options)
        self.labels_, order = number_by_size(labels[self._graph.which])
        self._labels = np.argsort(order)[labels]
        self.n_clusters_ = len(order)
        return self

    def predict(self, X: Any) -> Array:
        """The cluster that each new point's neighbours vote for."""
        table, known = self._read_new(X), len(self._labels)
        with self._running():
            shares = self._graph.shares(table)
        votes = shares @ sparse.csr_array((np.ones(known), self._labels, np.arange(known + 1)))
        return votes.argmax(axis=1).astype(self.labels_.dtype)

    @property
    def eigenvalues_(self) -> Array:
        check_is_fitted(self)
        return spectrum(self._graph.W, self.n_clusters_, seed=self._seed).values

    def _rounding(self) -> Rounding:
        if self.assign_labels is not None:
            check_choice("assign_labels", self.assign_labels, ROUNDINGS)
        if self.n_components is not None:
            check_count("n_components", self.n_components)
        method = ROUNDINGS.get(self.assign_labels or "")
        return Rounding(method, self.n_components, check_count("n_init", self.n_init))

    def _default_gamma(self, n_features: int) -> float:
        return 1.0

    def _called_graph(self, affinity: Any, table: Points, space: Space) -> FittedGraph:
        return PointGraph(KernelSimilarity(table, space, affinity, self.kernel_params or {}))


@dataclass(repr=False, eq=False)
class SpectralEmbedding(ClassNamePrefixFeaturesOutMixin, TransformerMixin, GraphEstimator):
    """Laplacian eigenmaps of points.

    Parameters
    ----------
    n_components : int
    affinity : str or callable
        As for `SpectralClustering`, but a function takes all the points and returns the matrix.
    gamma : float
        By default 1 / n_features.
    n_neighbors : int, "auto" or None
        "auto" is as in `graph_from_points`, and None is a tenth of the samples.
    sharpness : float
        1 here, since the sharper weights that suit clustering tear a smooth manifold.

    The others are those of `SpectralClustering` that do not concern clusters.

    Attributes
    ----------
    embedding_ : array, n by `n_components`
        The largest entry of each column is positive.
    eigenvalues_ : array
        Those of its columns; on a disconnected graph, of the largest component.
    affinity_matrix_, n_neighbors_, gamma_
        As for `SpectralClustering`.
    """

    n_components: int = 2
    _: KW_ONLY
    n_neighbors: int | str | None = "auto"  # type: ignore[assignment]
    sharpness: float = 1.0

    def fit(self, X: Any, y: object = None) -> Self:
        with self._running():
            self._fit_graph(X, None)
            graph = convert(self._graph.W, "weight")
            limit = f"the distinct points (n_samples={len(graph)}) less one"
            dim = check_count("n_components", self.n_components, len(graph) - 1, limit)
            vectors, self.eigenvalues_ = eigenmap(graph, dim, self._seed)
        self._embedding = vectors * peak_signs(vectors)
        self.embedding_, self._n_features_out = self._embedding[self._graph.which], dim
        return self

    def fit_transform(self, X: Any, y: object = None) -> Array:
        return self.fit(X).embedding_

    def transform(self, X: Any) -> Array:
        """Place each new point at the weighted mean of its neighbours."""
        table = self._read_new(X)
        with self._running():
            return self._graph.extend(self._embedding, self.eigenvalues_, table)

    def _recipe(self, table: Points) -> Recipe:
        recipe = super()._recipe(table)
        if self.n_neighbors is None:
            recipe.n_neighbors = max(table.shape[0] // 10, 1)
        elif self.n_neighbors == "auto":
            recipe.n_neighbors = None
        return recipe

    def _default_gamma(self, n_features: int) -> float:
        return 1 / n_features

    def _called_graph(self, affinity: Any, table: Points, space: Space) -> FittedGraph:
        return CalledGraph(read_points(affinity(table, **self.kernel_params or {})), space)


def peak_signs(vectors: Array) -> Array:
    """The sign of each column's largest entry, which scikit-learn makes positive."""
    return np.where(vectors.max(axis=0) >= -vectors.min(axis=0), 1, -1)

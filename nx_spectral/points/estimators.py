"""scikit-learn estimators. They work on arrays throughout, and build no NetworkX graph."""

from dataclasses import KW_ONLY, dataclass
from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.base import (
    BaseEstimator,
    ClassNamePrefixFeaturesOutMixin,
    ClusterMixin,
    TransformerMixin,
)
from sklearn.utils.validation import check_is_fitted, validate_data

from ..api.partitioning import partition
from ..api.scores import number_by_size
from ..api.spectrum import spectrum
from ..eigen.eigenmap import eigenmap
from ..errors import InputError
from ..graph.prepared import convert
from ..options import Seed, check_amount, check_choice, check_count, integer_seed
from ..runtime.arrays import Array
from .clustering import cluster, neighbour_shares
from .recipe import Recipe
from .similarity import Similarity
from .table import read_points

AFFINITIES = ("nearest_neighbors", "rbf", "precomputed", "precomputed_nearest_neighbors")
ROUNDINGS = {"kmeans": "kmeans", "cluster_qr": "qr"}


@dataclass(kw_only=True, repr=False, eq=False)
class _OnSimilarity(Recipe, BaseEstimator):
    """Builds the graph, and relates new points to the known ones."""

    affinity: str = "nearest_neighbors"
    gamma: float | None = None
    random_state: Seed = 0

    def _fit_graph(self, X: Any, n_clusters: int | None) -> None:
        check_choice("affinity", self.affinity, AFFINITIES)
        table = read_points(X)
        validate_data(self, X if hasattr(X, "shape") else table, skip_check_array=True)
        self._seed = integer_seed(self.random_state)
        if self.affinity == "precomputed":
            self._similarity, self._W, self._which = None, table, np.arange(table.shape[0])
            return
        recipe = Recipe(**{name: getattr(self, name) for name in Recipe.__dataclass_fields__})
        if self.gamma is not None:
            recipe.width = 1 / check_amount("gamma", self.gamma)
        if self.affinity == "rbf":
            recipe.edges, recipe.kernel = recipe.edges or "all", recipe.kernel or "heat"
        if self.affinity == "precomputed_nearest_neighbors":
            recipe.metric = "precomputed"
        self._similarity = Similarity(table, recipe, n_clusters, self._seed)
        self._W, self._which = self._similarity.W, self._similarity.space.which

    def _shares(self, X: Any) -> sparse.csr_array:
        """How much each known point counts for each row of `X`."""
        check_is_fitted(self)
        table = read_points(X)
        validate_data(self, X if hasattr(X, "shape") else table, reset=False, skip_check_array=True)
        if self._similarity is None:
            totals = table.sum(axis=1)
            if totals.min() <= 0 or table.min() < 0:
                raise InputError(f"row {totals.argmin()} has negative similarities, or none")
            return sparse.diags_array(1 / totals) @ sparse.csr_array(table)
        weights, others = neighbour_shares(self._similarity.space, table)
        bounds = np.arange(len(others) + 1) * others.shape[1]
        return sparse.csr_array(
            (weights.ravel(), others.ravel(), bounds), (len(others), self._W.shape[0])
        )

    @property
    def affinity_matrix_(self) -> Any:
        """The graph's weights, with a row for each sample."""
        check_is_fitted(self)
        return self._W if self._similarity is None else self._similarity.for_all_rows()

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        tags.input_tags.pairwise = (
            "precomputed" in str(self.affinity) or self.metric == "precomputed"
        )
        return tags


@dataclass(repr=False, eq=False)
class SpectralClustering(ClusterMixin, _OnSimilarity):
    """Spectral clustering of points, with multilevel refinement.

    Parameters
    ----------
    n_clusters : int or None
        With None it is chosen.
    affinity : "nearest_neighbors", "rbf", "precomputed" or "precomputed_nearest_neighbors"
        As in scikit-learn: the last two take similarities and distances.
    gamma : float, optional
        For the heat kernel exp(-gamma·d²).
    assign_labels : "kmeans", "cluster_qr" or None
        By default both compete.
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
    affinity_matrix_ : sparse matrix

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
    objective: str = "community"
    refine: bool = True
    imbalance: float | None = None
    effort: str = "normal"

    def fit(self, X: Any, y: object = None) -> Self:
        if self.assign_labels is not None:
            check_choice("assign_labels", self.assign_labels, ROUNDINGS)
        self._fit_graph(X, self.n_clusters)
        options: dict[str, Any] = {
            name: getattr(self, name) for name in ("objective", "refine", "imbalance", "effort")
        }
        options |= {"rounding": ROUNDINGS.get(self.assign_labels or ""), "seed": self._seed}
        if self._similarity is None:
            labels = partition(self._W, self.n_clusters, **options).array
        else:
            labels = cluster(self._similarity, self.n_clusters, **options)
        self.labels_, order = number_by_size(labels[self._which])
        self._labels = np.argsort(order)[labels]
        self.n_clusters_ = len(order)
        return self

    def predict(self, X: Any) -> Array:
        """The cluster that each new point's neighbours vote for."""
        shares, known = self._shares(X), len(self._labels)
        votes = shares @ sparse.csr_array((np.ones(known), self._labels, np.arange(known + 1)))
        return votes.argmax(axis=1).astype(self.labels_.dtype)

    @property
    def eigenvalues_(self) -> Array:
        check_is_fitted(self)
        return spectrum(self._W, self.n_clusters_, seed=self._seed).values


@dataclass(repr=False, eq=False)
class SpectralEmbedding(ClassNamePrefixFeaturesOutMixin, TransformerMixin, _OnSimilarity):
    """Laplacian eigenmaps of points.

    Parameters
    ----------
    n_components : int
    sharpness : float
        1 here, since the sharper weights that suit clustering tear a smooth manifold.

    The others are those of `SpectralClustering` that describe the graph.

    Attributes
    ----------
    embedding_ : array, n by `n_components`
    eigenvalues_ : array
        Those of its columns; on a disconnected graph, of the largest component.
    affinity_matrix_ : sparse matrix
    """

    n_components: int = 2
    _: KW_ONLY
    sharpness: float = 1.0

    def fit(self, X: Any, y: object = None) -> Self:
        self._fit_graph(X, None)
        n = self._W.shape[0]
        dim = check_count(
            "n_components",
            self.n_components,
            n - 1,
            f"the distinct points (n_samples={n}) less one",
        )
        self._embedding, self.eigenvalues_ = eigenmap(convert(self._W, "weight"), dim, self._seed)
        self.embedding_, self._n_features_out = self._embedding[self._which], dim
        return self

    def fit_transform(self, X: Any, y: object = None) -> Array:
        return self.fit(X).embedding_

    def transform(self, X: Any) -> Array:
        """Place each new point at the weighted mean of its neighbours."""
        return self._shares(X) @ self._embedding

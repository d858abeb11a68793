"""What the estimators share: scikit-learn's arguments, and the graph that they describe."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any

from sklearn.base import BaseEstimator
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted, validate_data

from ..errors import InputError, InputTypeError, InputWarning
from ..options import Seed, check_amount, check_choice, integer_seed
from ..runtime.progress import announce, showing
from ..runtime.threads import capped_threads
from .affinities import check_square
from .fitted import FittedGraph, PointGraph, PrecomputedGraph
from .kernels import KERNEL_NAMES, Kernel, KernelSimilarity
from .lookalikes import has_diagonal, is_pattern
from .neighbours import Space
from .recipe import Recipe
from .similarity import Similarity
from .table import FLOATS, Points, read_points

PRECOMPUTED = ("precomputed", "precomputed_nearest_neighbors")
AFFINITIES = ("nearest_neighbors", *PRECOMPUTED, *KERNEL_NAMES)
# Our options that choose edges or weights in a way that scikit-learn's kernels cannot.
GRAPH_OPTIONS = ("edges", "radius", "kernel", "width", "width_of", "threshold", "manifold_dim")


def check_solver(eigen_solver: str | None, eigen_tol: float | str) -> None:
    """Neither has an effect, but what scikit-learn refuses is a mistake here too."""
    if eigen_solver is not None:
        check_choice("eigen_solver", eigen_solver, ("arpack", "lobpcg", "amg"))
    if eigen_tol != "auto":
        check_amount("eigen_tol", eigen_tol, allow_zero=True)


def seed_from(random_state: Seed) -> int:
    """As in scikit-learn, None draws from NumPy's global state."""
    return integer_seed(check_random_state(None) if random_state is None else random_state)


def _holds_similarities(table: Points) -> bool:
    """Where distances were announced. scikit-learn's own checks do this, so it is no error."""
    check_square(table)
    # `KNeighborsTransformer` may give only a pattern, in which each point is its own neighbour.
    if has_diagonal(table) and not is_pattern(table):
        InputWarning(
            "the diagonal is not zero, so the matrix is read as similarities, not distances",
            "say so with {affinity='precomputed'}, or set the diagonal of distances to zero",
        ).issue()
    return has_diagonal(table)


@dataclass(kw_only=True, repr=False, eq=False)
class GraphEstimator(Recipe, BaseEstimator):
    affinity: Kernel = "nearest_neighbors"
    gamma: float | None = None
    degree: float = 3
    coef0: float = 1
    kernel_params: dict[str, Any] | None = None
    random_state: Seed = 0
    eigen_solver: str | None = None
    eigen_tol: float | str = "auto"
    n_jobs: int | None = None
    verbose: bool | int = False

    @property
    def affinity_matrix_(self) -> Any:
        """The graph's weights, with a row for each sample."""
        check_is_fitted(self)
        return self._graph.affinity_matrix()

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        pairwise = self.affinity in PRECOMPUTED or self.metric == "precomputed"
        tags.input_tags.pairwise = tags.input_tags.positive_only = pairwise
        return tags

    @contextmanager
    def _running(self) -> Iterator[None]:
        if not isinstance(self.n_jobs, Integral | None) or self.n_jobs == 0:
            raise InputError(f"n_jobs must be None or a whole number but 0, not {self.n_jobs!r}")
        with capped_threads(self.n_jobs), showing(bool(self.verbose)):
            yield

    def _fit_graph(self, X: Any, n_clusters: int | None) -> None:
        self._check_arguments()
        table = read_points(X, FLOATS if self.affinity == "nearest_neighbors" else float)
        validate_data(self, X if hasattr(X, "shape") else table, skip_check_array=True)
        self._seed = seed_from(self.random_state)
        for stale in "gamma_", "n_neighbors_":
            self.__dict__.pop(stale, None)
        announce("Building the graph")
        self._graph: FittedGraph = self._graph_of(table, n_clusters)

    def _read_new(self, X: Any) -> Points:
        check_is_fitted(self)
        # A frame's names come first, since wrong ones explain whatever else is wrong with it.
        X = X if hasattr(X, "columns") else read_points(X)
        validate_data(self, X, reset=False, skip_check_array=True)
        return read_points(X)

    def _check_arguments(self) -> None:
        if not callable(self.affinity):
            check_choice("affinity", self.affinity, AFFINITIES)
        check_solver(self.eigen_solver, self.eigen_tol)
        if self.gamma is not None:
            check_amount("gamma", self.gamma, allow_zero=True)
        check_amount("degree", self.degree, allow_zero=True)
        if not isinstance(self.coef0, Real):
            raise InputTypeError(f"coef0 must be a number, not {self.coef0!r}")
        if not isinstance(self.kernel_params, dict | None):
            raise InputTypeError(f"kernel_params must be a dict, not {self.kernel_params!r}")

    def _graph_of(self, table: Points, n_clusters: int | None) -> FittedGraph:
        if self.affinity == "precomputed":
            return PrecomputedGraph(table)
        if self.affinity == "precomputed_nearest_neighbors" and _holds_similarities(table):
            return PrecomputedGraph(table, of_points=True)
        if self._follows_recipe():
            similarity = Similarity(table, self._recipe(table), n_clusters, self._seed)
            if similarity.recipe.edges in ("knn", "mutual"):
                self.n_neighbors_ = similarity.recipe.n_neighbors
            return PointGraph(similarity)
        if given := self._graph_options():
            raise InputError(
                f"{given[0]} does not go with affinity={self.affinity!r}",
                "leave it out, or use {affinity='nearest_neighbors'} or {affinity='rbf'}",
            )
        by_angle = self.affinity == "cosine" and self.metric == "euclidean"
        space = Space(table, "cosine" if by_angle else self.metric, self._seed)
        if callable(self.affinity):
            return self._called_graph(self.affinity, table, space)
        self.gamma_ = self._gamma(table)
        if self.affinity == "chi2":  # the one kernel that refuses 0
            check_amount("gamma", self.gamma_)
        params = {"gamma": self.gamma_, "degree": self.degree, "coef0": self.coef0}
        return PointGraph(KernelSimilarity(table, space, self.affinity, params))

    def _graph_options(self) -> list[str]:
        given = [name for name in GRAPH_OPTIONS if getattr(self, name) is not None]
        if self.edges == "all":  # which a kernel joins anyway
            given.remove("edges")
        if self.metric == "precomputed":
            given.append("metric")
        return [f"{name}={getattr(self, name)!r}" for name in given]

    def _follows_recipe(self) -> bool:
        if self.affinity == "rbf":
            return bool(self._graph_options()) or self.metric != "euclidean"
        return self.affinity in ("nearest_neighbors", "precomputed_nearest_neighbors")

    def _recipe(self, table: Points) -> Recipe:
        recipe = Recipe(**{name: getattr(self, name) for name in Recipe.__dataclass_fields__})
        if self.affinity == "precomputed_nearest_neighbors":
            recipe.metric = "precomputed"
        gamma = self.gamma
        if self.affinity == "rbf":
            recipe.edges = self.edges or ("all" if self.radius is None else "radius")
            recipe.kernel = self.kernel or "heat"
            if self.kernel is None and self.width is None:
                gamma = self._gamma(table)
        if gamma is not None and recipe.kernel == "heat":
            recipe.width, self.gamma_ = 1 / check_amount("gamma", gamma), gamma
        return recipe

    def _gamma(self, table: Points) -> float:
        return self._default_gamma(table.shape[1]) if self.gamma is None else self.gamma

    # The two things in which scikit-learn's estimators differ.

    def _default_gamma(self, n_features: int) -> float:
        raise NotImplementedError

    def _called_graph(self, affinity: Any, table: Points, space: Space) -> FittedGraph:
        raise NotImplementedError

"""scikit-learn's functions on a matrix of affinities, with their signatures."""

from typing import Any

import numpy as np

from ..api.spectrum import spectrum
from ..options import Seed, check_count
from ..runtime.arrays import Array
from .affinities import read_affinities
from .base import check_solver, seed_from
from .estimators import SpectralClustering, peak_signs
from .table import read_points


def spectral_clustering(
    affinity: Any,
    *,
    n_clusters: int | None = 8,
    n_components: int | None = None,
    eigen_solver: str | None = None,
    random_state: Seed = None,
    n_init: int = 10,
    eigen_tol: float | str = "auto",
    assign_labels: str = "kmeans",
    verbose: bool | int = False,
) -> Array:
    """The labels that `SpectralClustering` gives to a square matrix of similarities.

    Examples
    --------
    >>> A = nx.to_numpy_array(nx.barbell_graph(3, 0))
    >>> nxs.spectral_clustering(A, n_clusters=2).tolist()
    [0, 0, 0, 1, 1, 1]
    """
    return SpectralClustering(
        n_clusters, affinity="precomputed", n_components=n_components, eigen_solver=eigen_solver,
        random_state=random_state, n_init=n_init, eigen_tol=eigen_tol,
        assign_labels=assign_labels, verbose=verbose,
    ).fit_predict(affinity)  # fmt: skip


def spectral_embedding(
    adjacency: Any,
    *,
    n_components: int = 8,
    eigen_solver: str | None = None,
    random_state: Seed = None,
    eigen_tol: float | str = "auto",
    norm_laplacian: bool = True,
    drop_first: bool = True,
) -> Array:
    """The lowest eigenvectors of a graph's Laplacian, each with its largest entry positive.

    Parameters
    ----------
    adjacency : square array or sparse matrix
        Its diagonal is ignored, and it is averaged with its transpose.
    norm_laplacian : bool
        Whether to solve Lf = λDf with fᵀDf = 1, or else Lf = λf with fᵀf = 1.
    drop_first : bool
        Whether to leave out the constant vector. There are `n_components` columns either way.
    eigen_solver, eigen_tol
        No effect.

    Examples
    --------
    >>> A = [[0, 1, 0], [1, 0, 3], [0, 3, 0]]
    >>> nxs.spectral_embedding(A, n_components=1).round(3).ravel() + 0
    array([ 0.866,  0.   , -0.289])
    """
    check_solver(eigen_solver, eigen_tol)
    W, first = read_affinities(read_points(adjacency)), int(bool(drop_first))
    n, limit = W.shape[0], "the number of nodes" + " less one" * first
    count = first + check_count("n_components", n_components, n - first, limit)
    # scikit-learn's normalized Laplacian spends no low eigenvector on an isolated node.
    solved = np.diff(W.indptr) > 0
    if not norm_laplacian or solved.sum() < count:
        solved[:] = True
    core, vectors = W if solved.all() else W[solved][:, solved], np.zeros((n, count))
    seed = seed_from(random_state)
    vectors[solved] = spectrum(core, count, normalized=norm_laplacian, seed=seed).vectors
    return (vectors * peak_signs(vectors))[:, first:]

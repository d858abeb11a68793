"""Eigenvalues so far under the matrix's norm that ordinary arithmetic loses their digits."""

import numpy as np
from scipy.sparse import csgraph

from ..runtime.arrays import Array
from .problem import Pairs, Problem
from .solvers.dense import TINY_VALUE

# Under this, the solvers cannot tell one eigenvector from the next.
UNRESOLVED_VALUE = 1e-13
# An edge this many times stiffer than the highest wanted mode does not stretch in any of them.
RIGID = 1e9


def sharpen(problem: Problem, pairs: Pairs) -> None:
    """Recompute the tiny values in place as ½Σwᵢⱼ(fᵢ - fⱼ)², which has no cancellation."""
    if tiny := np.count_nonzero(pairs.values < TINY_VALUE):
        W, Y = problem.W, pairs.vectors[:, :tiny]
        F = Y / problem.root[:, None]
        differences = (F[W.rows()] - F[W.indices]) * np.sqrt(W.weights / 2)[:, None]
        _, singular, rotation = np.linalg.svd(np.linalg.qr(differences, "r"))
        pairs.values[:tiny] = singular[::-1] ** 2
        pairs.vectors[:, :tiny] = Y @ rotation[::-1].T


def rigid_clusters(problem: Problem, pairs: Pairs) -> Array | None:
    """If all the values are unresolved, the clusters that move as one in their vectors."""
    if pairs.values[-1] >= UNRESOLVED_VALUE:
        return None
    W = problem.W
    heavier = np.maximum(problem.mass[W.rows()], problem.mass[W.indices])
    rigid = W._replace(weights=W.weights > RIGID * pairs.values[-1] * heavier).to_scipy().copy()
    rigid.eliminate_zeros()
    count, clusters = csgraph.connected_components(rigid, directed=False)
    return clusters if len(pairs.values) < count < problem.n else None


def spread(problem: Problem, clusters: Array, coarse: Pairs) -> Pairs:
    """The pairs of `problem` from the f-vectors of its graph of rigid clusters."""
    F, root = coarse.vectors[clusters], problem.root[:, None]
    image = (problem.degree[:, None] * F - problem.W.to_scipy() @ F) / root
    return Pairs(coarse.values, F * root, np.linalg.norm(image - F * root * coarse.values, axis=0))

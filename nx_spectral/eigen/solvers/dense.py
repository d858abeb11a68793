"""Small problems, by LAPACK."""

import numpy as np
from scipy import linalg

from ...runtime.arrays import Array
from ...runtime.child import stoppable
from ..problem import Pairs, Problem

# An ordinary solver's error is about 1e-16, so values under this keep fewer than eight digits.
TINY_VALUE = 1e-8
# Jacobi's method takes about a second at this size.
MOST_JACOBI_NODES = 600


def solve_dense(problem: Problem, count: int) -> Pairs:
    values, vectors = lowest_by_lapack(problem, count)
    if values[0] < TINY_VALUE and problem.null is not None and problem.n <= MOST_JACOBI_NODES:
        values, vectors = _lowest_by_jacobi(problem, count)
    image = problem.couplings(float).to_scipy() @ vectors
    image -= (problem.diagonal[:, None] - values) * vectors
    return Pairs(values, vectors, np.linalg.norm(image, axis=0))


def lowest_by_lapack(problem: Problem, count: int) -> tuple[Array, Array]:
    return stoppable(problem.n, _lowest_by_lapack, problem, count)


def _lowest_by_lapack(problem: Problem, count: int) -> tuple[Array, Array]:
    A = np.diag(problem.diagonal) - problem.W.to_dense() / problem.root / problem.root[:, None]
    if problem.null is not None:
        A += 3 * np.outer(problem.null, problem.null)  # lifts it above all the others
    if count < problem.n // 8:
        # Bisection and inverse iteration: the default driver can fail on repeated values.
        return linalg.eigh(A, subset_by_index=(0, count - 1), driver="evx", check_finite=False)
    values, vectors = np.linalg.eigh(A)
    return values[:count], vectors[:, :count]


def _lowest_by_jacobi(problem: Problem, count: int) -> tuple[Array, Array]:
    """Eigenpairs to full relative accuracy, however far apart the weights are.

    Eliminating a node only adds to the weights that remain, so the factor in L = FFᵀ is found
    without cancellation. One-sided Jacobi then keeps that accuracy in the SVD of M^-1/2 F,
    provided that the lighter nodes go first.
    """
    order = np.argsort(problem.mass, kind="stable")
    n, W = problem.n, problem.W.subgraph(order).to_dense()
    factor = np.zeros((n, n - 1))
    for node in range(n - 1):
        rest = slice(node + 1, n)
        pivot = np.sqrt(W[node, rest].sum())
        factor[node, node], factor[rest, node] = pivot, -W[node, rest] / pivot
        W[rest, rest] += np.outer(factor[rest, node], factor[rest, node])
    # joba=2: rows and columns are both badly scaled. jobv=3: no right vectors.
    singular, vectors, _, scales, *_ = linalg.lapack.dgejsv(
        factor / problem.root[order, None], joba=2, jobu=0, jobv=3, jobr=0, jobp=0
    )
    values = (singular * scales[0] / scales[1]) ** 2
    return values[::-1][:count], vectors[np.argsort(order), ::-1][:, :count]

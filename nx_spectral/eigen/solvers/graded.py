"""The solver for weights many orders apart, whose errors are relative to each value.

It is LOBPCG for the largest 1/λ, on f-vectors. L acts only through the differences along edges,
which lose no digits, and elimination gives its inverse. Pairs that are done are set aside, so that
the next may be many orders higher.
"""

import numpy as np
from scipy import sparse

from ...runtime.arrays import Array
from ...runtime.jit import kernel
from ..blocks import rayleigh_ritz
from ..problem import FINEST_RELATIVE, Accuracy, Pairs, Problem
from .elimination import ExactFactors, sampled_factor
from .lobpcg import search_width

# Without a shift most graphs need fewer steps than this. The rest have a tight cluster of values.
UNSHIFTED_STEPS = 45
STEPS_PER_SHIFT = 15
# Rayleigh-Ritz tells apart the values within this factor of its lowest.
RESOLVED_RANGE = 1e7
# Fewer edges at once would spend the time in Python.
LEAST_BATCH = 20_000
# Ends that differ by this share are equal, or a stiff edge's rounding would outweigh a low value.
ROUNDING = 4e-15


def solve_graded(
    problem: Problem, count: int, accuracy: Accuracy, rng: np.random.Generator, most_steps: int,
    start: Array | None = None,
) -> Pairs | None:  # fmt: skip
    """The `count` lowest pairs, or None if the steps run out."""
    L, damping, least = _Laplacian(problem), 0.0, np.inf
    inverse = sampled_factor(problem.W, np.full(problem.n, float(problem.tau)), rng)
    mass, root = problem.mass[:, None], problem.root[:, None]
    known = 0 if problem.tau else 1
    done = np.full((problem.n, known), 1 / np.linalg.norm(root))
    X = done[:, :0] if start is None else _without(done, start / root, mass)
    search, exact, shifted = done[:, :0], None, None
    for step in range(most_steps):
        missing = known + count - done.shape[1]
        width = min(search_width(count) - count + missing, problem.n - done.shape[1])
        if X.shape[1] < width:
            noise = rng.normal(size=(problem.n, width - X.shape[1])) / root
            loads = mass * _without(np.hstack([done, X]), noise, mass)
            search = np.hstack([search, inverse.solve(loads)])
        search /= np.abs(root * search).max(axis=0, initial=1e-300)  # so that squares stay in range
        basis = np.hstack([X, _without(np.hstack([done, X]), search, mass)])
        values, mixing = _lowest_in_span(L, basis, mass, width)
        change = basis[:, X.shape[1] :] @ mixing[X.shape[1] :]
        X = _without(done, basis @ mixing, mass)
        X /= np.linalg.norm(root * X, axis=0)

        # The inverse would blow up the rounding of far lower pairs: damp it, and start afresh.
        floor = values[0] / RESOLVED_RANGE
        if least < floor / RESOLVED_RANGE and not floor / RESOLVED_RANGE < damping < values[0]:
            damping, X, search, shifted = floor, X[:, :0], X[:, :0], None
            inverse = sampled_factor(problem.W, problem.tau + damping * problem.mass, rng)
            continue

        loads = L.times(X) - mass * X * values
        loads -= mass * (done @ (done.T @ loads))
        directions = inverse.solve(loads)
        # In the norm of L⁺, a residual bounds its value's relative error.
        errors = np.sqrt(np.abs(np.einsum("ij,ij->j", loads, directions))) / np.sqrt(values)
        is_done = errors <= max(accuracy.relative, FINEST_RELATIVE)
        if not accuracy.relative:
            is_done = np.linalg.norm(loads / root, axis=0) <= accuracy.absolute / 2
        ready = min(int(np.cumprod(is_done).sum()), missing)
        done, X = np.hstack([done, X[:, :ready]]), X[:, ready:]
        least = values[:ready].min(initial=least)
        if ready == missing:
            return _as_pairs(L, done[:, known:], root)

        if step >= UNSHIFTED_STEPS and step % STEPS_PER_SHIFT == 0 and X.size:
            exact = ExactFactors(problem.W) if exact is None else exact
            if exact:  # a shift to just under the lowest value pulls a cluster apart
                lowest = values[ready]
                margin = min(2 * errors[ready], 0.5) * lowest
                shifted = exact.factor(problem.tau - (lowest - margin) * problem.mass)
        directions = directions if shifted is None else shifted.solve(loads)
        search = np.hstack([change[:, ready:], directions[:, ready:]])
    return None


class _Laplacian:
    """L + τI as Bᵀ·diag(w)·B, with the edges of the incidence matrix B in batches."""

    def __init__(self, problem: Problem) -> None:
        edges, self.tau = sparse.triu(problem.W.to_scipy(), format="coo"), problem.tau
        nodes, size = sparse.eye_array(problem.n, format="csr"), max(problem.n, LEAST_BATCH)
        self.batches = [
            (nodes[edges.row[batch]] - nodes[edges.col[batch]], edges.data[batch, None])
            for batch in (slice(first, first + size) for first in range(0, edges.nnz, size))
        ]

    def times(self, F: Array) -> Array:
        return sum(
            (B.T @ (weights * _stretches(B, F)) for B, weights in self.batches), self.tau * F
        )

    def energy(self, F: Array) -> Array:
        """FᵀLF."""
        roots = (np.sqrt(weights) * _stretches(B, F) for B, weights in self.batches)
        return sum((root.T @ root for root in roots), self.tau * (F.T @ F))


def _stretches(B: sparse.csr_array, F: Array) -> Array:
    stretches = np.empty((B.shape[0], F.shape[1]))
    _subtract_ends(B.indices, np.ascontiguousarray(F), stretches)
    return stretches


@kernel
def _subtract_ends(ends: Array, F: Array, stretches: Array) -> None:
    for edge in range(len(stretches)):
        for column in range(F.shape[1]):
            here, there = F[ends[2 * edge], column], F[ends[2 * edge + 1], column]
            stretches[edge, column] = (here - there) * (abs(here - there) > ROUNDING * abs(here))


def _without(known: Array, F: Array, mass: Array) -> Array:
    """F less its share of the M-orthonormal `known`. A second pass removes the first's rounding."""
    weighted = (mass * known).T
    for _ in range(2):
        F = F - known @ (weighted @ F)
    return F


def _lowest_in_span(L: _Laplacian, basis: Array, mass: Array, most: int) -> tuple[Array, Array]:
    """Ritz values, and the mixing for their vectors with fᵀMf = 1."""
    inverses, mixing = rayleigh_ritz(basis.T @ (mass * basis), L.energy(basis), basis.itemsize)
    if not inverses.max(initial=0) > 0:
        raise np.linalg.LinAlgError("the basis has left the range of floats")
    kept = np.flatnonzero(inverses > inverses[-1] / RESOLVED_RANGE)[::-1][:most]
    return 1 / inverses[kept], mixing[:, kept] / np.sqrt(inverses[kept])


def _as_pairs(L: _Laplacian, F: Array, root: Array) -> Pairs:
    values = L.energy(F).diagonal()
    residuals = np.linalg.norm(L.times(F) / root - root * F * values, axis=0)
    order = np.argsort(values)
    return Pairs(values[order], (root * F)[:, order], residuals[order])

"""An approximate inverse of the Laplacian, from ever smaller copies of the graph.

Each level either eliminates nodes of low degree exactly, which disposes of the chains and trees
of a road network, or smooths the error and hands the rest to a graph of small clusters.
"""

from typing import Protocol

import numpy as np
from scipy import sparse

from ...graph.csr import Csr
from ...multilevel.coarsen import aggregate, contract
from ...runtime.arrays import Array
from ...runtime.jit import kernel
from ...runtime.lanes import lane_count, load, new_block, store
from ...runtime.threads import run_spans
from ..problem import Problem
from ..product import BlockProduct
from .dense import lowest_by_lapack

# The smallest graph is solved whole, which at this size costs about a millisecond.
COARSEST_NODES = 120
# Eliminating a node with up to three neighbours adds no more edges than it removes.
MOST_ELIMINATED_DEGREE = 3
# A level of elimination pays for itself when it takes this share of the nodes.
LEAST_ELIMINATED_SHARE = 0.3
# By interlacing, elimination hides no eigenvalue that is under this share of the nodes' own.
HIDES_NOTHING = 0.5
# A level is visited twice, so it must be well under half the size of the one above.
LEAST_SHRINK = 3.5
# Clusters make the coarse graph too stiff, so its correction is stretched.
OVERCORRECTION = 1.8
# Bounds the inverse where a bridge is lighter than rounding.
LEAST_VALUE = 1e-13

ONE = np.ones(1)


class Level(Protocol):
    highest: float  # roughly, the eigenvalue of the last of the `lowest_modes`

    def solve(self, loads: Array) -> Array:
        """Near L⁺·loads, in a block that the next call writes over."""

    def lowest_modes(self) -> Array:
        """Rough eigenvectors, from those of the smallest graph."""


def build_multigrid(W: Csr, mass: Array, width: int) -> Level:
    """The top level for a connected graph and blocks of `width` columns."""
    if max(COARSEST_NODES, 8 * width) >= W.n:
        return _Coarsest(W, mass, width)
    sparse_nodes = np.zeros(W.n, np.bool_)
    _pick_sparse_nodes(W, sparse_nodes)
    if sparse_nodes.mean() >= LEAST_ELIMINATED_SHARE:
        return Elimination(W, mass, width, sparse_nodes)
    return _Aggregation(W, mass, width)


class _Coarsest:
    def __init__(self, W: Csr, mass: Array, width: int) -> None:
        self.out = new_block(W.n, width, float)
        self.modes, self.inverse_values = np.zeros((W.n, 0)), np.zeros((0, 1))
        self.highest = np.inf
        if W.n > 1:
            problem = Problem(W, mass)
            values, vectors = lowest_by_lapack(problem, W.n - 1)
            self.modes = vectors / problem.root[:, None]
            self.inverse_values = 1 / np.maximum(values, LEAST_VALUE)[:, None]
            if len(values) >= width:
                self.highest = max(values[width - 1], LEAST_VALUE) * problem.unit

    def solve(self, loads: Array) -> Array:
        return np.matmul(self.modes, self.inverse_values * (self.modes.T @ loads), out=self.out)

    def lowest_modes(self) -> Array:
        lowest = self.modes[:, : self.out.shape[1]]
        self.out[:, : lowest.shape[1]] = lowest
        return self.out


class _Transfer:
    """What a level shares with the next: x = P·(coarse x), and coarse loads = Pᵀ·loads."""

    def __init__(self, P: sparse.csr_array, coarse: Csr, mass: Array, width: int) -> None:
        self.spread = BlockProduct(Csr.from_scipy(P), float)
        self.gather = BlockProduct(Csr.from_scipy(P.T), float)
        self.coarse_mass = P.T @ mass
        self.below = build_multigrid(coarse, self.coarse_mass, width)
        self.highest = self.below.highest
        self.coarse_loads = new_block(coarse.n, width, float)
        self.out = new_block(len(mass), width, float)

    def solve_below(self, loads: Array) -> Array:
        self.gather(self.coarse_loads, ONE, loads)
        return self.below.solve(self.coarse_loads)

    def lowest_modes(self) -> Array:
        self.spread(self.out, ONE, self.below.lowest_modes())
        return self.out


class Elimination(_Transfer):
    """The Schur complement: an eliminated node's neighbours are joined by wᵢwⱼ/degree."""

    def __init__(self, W: Csr, mass: Array, width: int, eliminated: Array) -> None:
        self.inverse_degree = eliminated / W.row_sums()
        self.inertia = mass * self.inverse_degree
        kept = np.flatnonzero(~eliminated)
        full = W.to_scipy()
        averages = sparse.diags_array(self.inverse_degree) @ full
        P = (averages + sparse.diags_array(1.0 * ~eliminated)).tocsr()[:, kept]
        joined = Csr.from_scipy(full[kept] @ P)
        self.coarse = contract(joined, np.arange(len(kept), dtype=np.int32))
        super().__init__(P, self.coarse, mass, width)

    def solve(self, loads: Array) -> Array:
        self.spread(self.out, ONE, self.solve_below(loads), (self.inverse_degree, loads))
        return self.out

    def lift(self, modes: Array, values: Array) -> Array:
        """Extend the coarse graph's eigenvectors: fᵢ = (the neighbours' mean) / (1 - λmᵢ/dᵢ)."""
        self.spread(self.out, ONE, modes)
        self.out /= 1 - np.minimum(np.outer(self.inertia, values), HIDES_NOTHING)
        return self.out


class _Aggregation(_Transfer):
    """Gauss-Seidel around corrections from the graph of clusters."""

    def __init__(self, W: Csr, mass: Array, width: int) -> None:
        self.W, self.product = W, BlockProduct(W, float)
        degree = W.row_sums()
        self.inverse_degree, self.minus_degree = 1 / degree, -degree
        clusters, coarse = np.arange(W.n, dtype=np.int32), W
        while coarse.n * LEAST_SHRINK > W.n:
            step = aggregate(coarse, degree, np.arange(coarse.n, dtype=np.int32))
            clusters, coarse = step[clusters], contract(coarse, step)
            degree = np.bincount(step, degree)
        P = sparse.csr_array((np.ones(W.n), clusters, np.arange(W.n + 1, dtype=np.int32)))
        super().__init__(P, coarse, mass, width)
        self.scratch = new_block(W.n, width, float)
        # A social graph's edges hardly shrink, and a second visit would double the work.
        self.visits = 2 if 2.5 * len(coarse.indices) < len(W.indices) else 1
        self.stretch = np.full(1, OVERCORRECTION if self.visits == 2 else 1.0)

    def solve(self, loads: Array) -> Array:
        x, scratch = self.out, self.scratch
        scratch.fill(0)
        self._smooth(x, scratch, loads)
        for _ in range(self.visits):
            self.product(scratch, ONE, x, (self.minus_degree, x), (ONE, loads))
            self.spread(scratch, self.stretch, self.solve_below(scratch), (ONE, x))
            self._smooth(x, scratch, loads)
        return x

    def _smooth(self, new: Array, old: Array, loads: Array) -> None:
        run_spans(
            lambda *span: _gauss_seidel(self.W, self.inverse_degree, loads, old, new, *span),
            self.product.bounds,
        )


@kernel
def _pick_sparse_nodes(W: Csr, picked: Array) -> None:
    """Pick nodes of low degree, no two of them neighbours."""
    for node in range(len(picked)):
        if W.indptr[node + 1] - W.indptr[node] <= MOST_ELIMINATED_DEGREE:
            picked[node] = True
            for entry in range(W.indptr[node], W.indptr[node + 1]):
                if picked[W.indices[entry]]:
                    picked[node] = False


@kernel
def _gauss_seidel(
    W: Csr, inverse_degree: Array, loads: Array, old: Array, new: Array, start: int, stop: int
) -> None:
    """xᵢ = (loadᵢ + Σ wᵢⱼxⱼ) / degreeᵢ, with the new xⱼ where this span has already found it."""
    for row in range(start, stop):
        for column in range(0, old.shape[1], lane_count(old)):
            total = load(loads, row, column)
            for entry in range(np.uint32(W.indptr[row]), np.uint32(W.indptr[row + 1])):
                other = W.indices[entry]
                x = load(new, other, column) if start <= other < row else load(old, other, column)
                total = total + W.weights[entry] * x
            store(new, row, column, inverse_degree[row] * total)

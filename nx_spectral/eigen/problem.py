"""The eigenproblem of one connected graph, and when it counts as solved."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import DTypeLike

from ..graph.csr import Csr
from ..runtime.arrays import Array
from ..runtime.jit import kernel
from .product import BlockProduct

# Residuals stop falling at up to this many roundings of the matrix's norm.
ROUNDING_FLOOR = 200
# A value whose residual is this share of it has six digits, and needs no slower solver.
FINEST_RELATIVE = 1e-6


class Pairs(NamedTuple):
    values: Array
    vectors: Array
    residuals: Array

    def first(self, count: int) -> Pairs:
        return Pairs(self.values[:count], self.vectors[:, :count], self.residuals[:count])


class Problem:
    """(L + τI) f = λ M f, which the solvers see as A y = λ y, with y = M^1/2 f.

    A is scaled so that its largest diagonal entry is 1: its eigenvalues lie in [0, 2], and
    times `unit` they are the problem's.
    """

    def __init__(self, W: Csr, mass: Array, tau: float = 0.0) -> None:
        self.W, self.n, self.tau = W, W.n, tau
        self.degree = W.row_sums() + tau
        self.unit = float((self.degree / mass).max())
        self.mass = mass * self.unit
        self.root = np.sqrt(self.mass)
        self.diagonal = self.degree / self.mass
        # The known eigenvector, which the solvers leave out.
        self.null = None if tau else self.root / np.linalg.norm(self.root)

    def couplings(self, dtype: DTypeLike) -> Csr:
        """The negated off-diagonal part of A."""
        scaled = self.W._replace(weights=np.empty(len(self.W.weights), dtype))
        _scale_entries(self.W, 1 / self.root, scaled.weights)
        return scaled

    def operator(self, dtype: DTypeLike) -> Operator:
        return Operator(BlockProduct(self.couplings(dtype), dtype), self.diagonal.astype(dtype))


@dataclass
class Operator:
    """A, ready to multiply blocks."""

    couplings: BlockProduct
    diagonal: Array

    def __call__(self, out: Array, X: Array) -> None:
        self.couplings(out, np.full(1, -1, X.dtype), X, (self.diagonal, X))


@kernel
def _scale_entries(W: Csr, factors: Array, scaled: Array) -> None:
    for row in range(len(factors)):
        for entry in range(np.uint32(W.indptr[row]), np.uint32(W.indptr[row + 1])):
            scaled[entry] = W.weights[entry] * factors[row] * factors[np.uint32(W.indices[entry])]


@dataclass(frozen=True)
class Accuracy:
    """A pair is done when its residual is under `relative`·λ or under `absolute`."""

    relative: float = 0.0
    absolute: float = 0.0
    single_precision: bool = False  # whether float32 vectors will do

    def target(self, values: Array) -> Array:
        return np.maximum(self.relative * values, self.absolute)


class Progress:
    """Follows a solver's residuals, to tell when they are small enough or can fall no further."""

    def __init__(self, accuracy: Accuracy, dtype: DTypeLike) -> None:
        self.accuracy = accuracy
        self.floor = ROUNDING_FLOOR * float(np.finfo(dtype).eps)
        self.last = np.inf

    def done(self, values: Array, residuals: Array) -> bool:
        worst = residuals.max(initial=0, where=~(residuals <= self.accuracy.target(values)))
        stalled = 0.8 * self.last < worst < self.floor
        self.last = worst
        return bool(worst == 0 or stalled)

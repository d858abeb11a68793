"""Algebra on tall blocks of vectors, shared between threads."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from ..compute import Array
from ..compute.jit import kernel
from ..compute.lanes import lane_count, load, prefetch, store, zero
from ..compute.threads import run_each, run_spans
from ..graph.csr import Csr

# Entries between asking for a row of the block and using it: enough to hide a cache miss.
PREFETCH_DISTANCE = 16
# A slab of a few blocks stays in the second-level cache between the steps that use it.
SLAB_BYTES = 2**17
# Fewer slabs than this take less time than waking a thread.
THREADED_SLABS = 8
# By bytes a float: below this share of the strongest, a Gram matrix's direction is rounding.
WEAKEST_DIRECTION = {4: 1e-5, 8: 1e-11}


class BlockProduct:
    """A sparse matrix A, ready to multiply blocks of one float type."""

    def __init__(self, A: Csr, dtype: DTypeLike) -> None:
        self.A = A._replace(weights=A.weights.astype(dtype, copy=False))
        self.no_term = np.empty(0, dtype)

    @cached_property
    def bounds(self) -> list[int]:
        return self.A.spans()

    def __call__(
        self,
        out: Array,
        scale: Array,
        X: Array,
        first: tuple[Array, Array] | None = None,
        second: tuple[Array, Array] | None = None,
    ) -> None:
        """Set out = diag(scale)·A·X + diag(b)·Y + diag(c)·Z, for the terms (b, Y) and (c, Z).

        Y or Z may be `out` itself. A factor of length one serves all rows.
        """
        terms = *(first or (self.no_term, out)), *(second or (self.no_term, out))
        run_spans(lambda *span: _multiply(self.A, out, scale, X, *terms, *span), self.bounds)


@kernel
def _multiply(
    A: Csr, out: Array, a: Array, X: Array, b: Array, Y: Array, c: Array, Z: Array,
    start: int, stop: int,
) -> None:  # fmt: skip
    last = len(A.indices) - 1
    for row in range(start, stop):
        for column in range(0, X.shape[1], lane_count(X)):
            total = zero(X)
            for entry in range(np.uint32(A.indptr[row]), np.uint32(A.indptr[row + 1])):
                prefetch(X, A.indices[np.uint32(min(entry + PREFETCH_DISTANCE, last))], column)
                total = total + A.weights[entry] * load(X, A.indices[entry], column)
            total = a[min(row, len(a) - 1)] * total
            if len(b):
                total = total + b[min(row, len(b) - 1)] * load(Y, row, column)
            if len(c):
                total = total + c[min(row, len(c) - 1)] * load(Z, row, column)
            store(out, row, column, total)


def over_slabs(job: Callable[[slice], Any], block: Array) -> Array:
    """Call `job(rows)` on slices of a block's rows, and add up in float64 what it returns."""
    step = max(SLAB_BYTES // block[0].nbytes, 4 * block.shape[1])
    if len(block) <= step:
        part = job(slice(None))
        return np.asarray(() if part is None else part, float)
    slabs = [slice(start, start + step) for start in range(0, len(block), step)]
    shares = [slabs[start : start + 4] for start in range(0, len(slabs), 4)]

    def add_up(share: Sequence[slice]) -> Array:
        return np.sum([part for part in map(job, share) if part is not None], axis=0, dtype=float)

    return np.sum(run_each(add_up, shares, threaded=len(slabs) >= THREADED_SLABS), axis=0)


def project_out(X: Array, direction: Array | None) -> None:
    """Remove from X's columns their share of the unit vector `direction`."""
    if direction is not None:
        unit = direction.astype(X.dtype, copy=False)
        share = over_slabs(lambda rows: unit[rows] @ X[rows], X).astype(X.dtype)[None]
        over_slabs(lambda rows: _subtract_outer(X[rows], unit[rows], share), X)


@kernel
def _subtract_outer(X: Array, factors: Array, share: Array) -> None:
    for row in range(len(X)):
        for column in range(0, X.shape[1], lane_count(X)):
            store(X, row, column, load(X, row, column) - factors[row] * load(share, 0, column))


def ritz_pairs(X: Array, AX: Array) -> tuple[Array, Array, Array]:
    """Rayleigh-Ritz: values θ and a mixing C such that XC best approximates A's eigenvectors.

    Directions that X spans only within rounding are left out. The third result is XᵀX.
    """
    gram, energy = over_slabs(lambda rows: (X[rows].T @ X[rows], X[rows].T @ AX[rows]), X)
    lengths = np.sqrt(np.maximum(gram.diagonal(), 1e-300))
    strengths, directions = np.linalg.eigh(gram / lengths / lengths[:, None])
    kept = strengths > WEAKEST_DIRECTION[X.itemsize] * strengths[-1]
    basis = directions[:, kept] / np.sqrt(strengths[kept]) / lengths[:, None]
    values, rotation = np.linalg.eigh(basis.T @ (energy + energy.T) @ basis / 2)
    return values, basis @ rotation, gram


def squared_lengths(X: Array) -> Array:
    return (X.T @ X).diagonal()

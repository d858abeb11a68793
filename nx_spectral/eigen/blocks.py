"""Dense algebra on tall blocks of vectors, shared between threads.

BLAS takes several times as long as these kernels on a block a few cache lines wide, and serves
the wider ones.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from ..runtime.arrays import Array
from ..runtime.child import stoppable
from ..runtime.jit import helper, kernel
from ..runtime.lanes import lane_count, load, store, zero
from ..runtime.threads import run_spans

WIDEST_FOR_KERNELS = 48
# A span of this many bytes is worth handing to a thread.
SPAN_BYTES, MOST_SPANS = 2**19, 256
# So many rows stay in the first-level cache, and lose few digits when summed in float32.
TILE_ROWS = 128
# By bytes a float: below this share of the strongest, a Gram matrix's direction is rounding.
WEAKEST_DIRECTION = {4: 1e-5, 8: 1e-11}


def over_rows(job: Callable[[int, int], Any], block: Array) -> list[Any]:
    """Call `job(start, stop)` on spans of a block's rows."""
    count = min(2 * (block.nbytes // SPAN_BYTES // 2) or 1, MOST_SPANS)
    # No span is wider than it is tall, or their Gram matrices would outweigh the block.
    count = min(count, len(block) // block.shape[1] or 1)
    return run_spans(job, [len(block) * span // count for span in range(count + 1)])


def gram(X: Array, Y: Array) -> Array:
    """XᵀY in float64."""
    if X.shape[1] > WIDEST_FOR_KERNELS:
        return sum(
            over_rows(lambda start, stop: (X[start:stop].T @ Y[start:stop]).astype(float), X)
        )  # type: ignore[return-value]
    return sum(over_rows(partial(_gram, X, Y), X))  # type: ignore[return-value]


def mix(
    out: Array, X: Array, C: Array, Y: Array | None = None, D: Array | None = None, *, at: int = 0
) -> Array:
    """Write XC + YD to `out` from column `at` on, and return its columns' lengths.

    `out` may be X or Y. Columns of X or Y past the rows of C or D are left out.
    """
    if Y is None or D is None:
        Y, D = X, C[:0]
    C, D = np.ascontiguousarray(C, X.dtype), np.ascontiguousarray(D, X.dtype)

    def by_blas(start: int, stop: int) -> Array:
        rows = X[start:stop, : len(C)] @ C + Y[start:stop, : len(D)] @ D
        out[start:stop, at : at + C.shape[1]] = rows
        return np.einsum("ij,ij->j", rows, rows)

    job = by_blas if X.shape[1] > WIDEST_FOR_KERNELS else partial(_mix, out, at, X, C, Y, D)
    return np.sqrt(np.sum(over_rows(job, X), axis=0, dtype=float).ravel())


def scale_rows(X: Array, factors: Array) -> None:
    over_rows(partial(_scale_rows, X, factors), X)


def project_out(X: Array, direction: Array | None) -> None:
    """Remove from X's columns their share of the unit vector `direction`."""
    if direction is not None:
        share = np.sum(over_rows(partial(_weighted_sum, X, direction), X), axis=0, dtype=float)
        over_rows(partial(_subtract_outer, X, direction, share.astype(X.dtype)), X)


def ritz_pairs(X: Array, AX: Array) -> tuple[Array, Array, Array]:
    """Rayleigh-Ritz: values θ and a mixing C such that XC best approximates A's eigenvectors.

    Directions that X spans only within rounding are left out. The third result is XᵀX.
    """
    overlap = gram(X, X)
    return *rayleigh_ritz(gram(X, AX), overlap, X.itemsize), overlap


def rayleigh_ritz(energy: Array, overlap: Array, itemsize: int) -> tuple[Array, Array]:
    """Solve energy·c = θ·overlap·c, for Gram matrices of floats that have so many bytes."""
    return stoppable(len(overlap), _solve_pencil, energy, overlap, WEAKEST_DIRECTION[itemsize])


def _solve_pencil(energy: Array, overlap: Array, weakest: float) -> tuple[Array, Array]:
    lengths = np.sqrt(np.maximum(overlap.diagonal(), 1e-300))
    strengths, directions = np.linalg.eigh(overlap / lengths / lengths[:, None])
    kept = strengths > weakest * strengths[-1]
    basis = directions[:, kept] / np.sqrt(strengths[kept]) / lengths[:, None]
    values, rotation = np.linalg.eigh(basis.T @ (energy + energy.T) @ basis / 2)
    return values, basis @ rotation


@kernel
def _gram(X: Array, Y: Array, start: int, stop: int) -> Array:
    tile, total = np.zeros((X.shape[1], Y.shape[1]), X.dtype), np.zeros((X.shape[1], Y.shape[1]))
    for first in range(start, stop, TILE_ROWS):
        for column in range(0, Y.shape[1], lane_count(Y)):
            for i in range(0, X.shape[1], 4):  # four sums at once keep the adder busy
                a = b = c = d = zero(Y)
                for row in range(np.uint32(first), np.uint32(min(first + TILE_ROWS, stop))):
                    y = load(Y, row, column)
                    a, b = a + X[row, np.uint32(i)] * y, b + X[row, np.uint32(i + 1)] * y
                    c, d = c + X[row, np.uint32(i + 2)] * y, d + X[row, np.uint32(i + 3)] * y
                store(tile, i, column, a)
                store(tile, i + 1, column, b)
                store(tile, i + 2, column, c)
                store(tile, i + 3, column, d)
        for i in range(X.shape[1]):
            for column in range(Y.shape[1]):
                total[i, column] += tile[i, column]
    return total


@kernel
def _mix(
    out: Array, at: int, X: Array, C: Array, Y: Array, D: Array, start: int, stop: int
) -> Array:
    width = C.shape[1]
    fresh, squares = np.zeros((1, width), X.dtype), np.zeros((1, width), X.dtype)
    for row in range(np.uint32(start), np.uint32(stop)):
        for column in range(0, width, lane_count(X)):
            store(fresh, 0, column, _row_times(X, row, C, column) + _row_times(Y, row, D, column))
        for column in range(0, width, lane_count(X)):
            lanes = load(fresh, 0, column)
            store(out, row, at + column, lanes)
            store(squares, 0, column, load(squares, 0, column) + lanes * lanes)
    return squares


@helper
def _row_times(X: Array, row: int, C: Array, column: int) -> Array:
    a = b = c = d = zero(X)
    for i in range(0, len(C), 4):
        a = a + X[row, np.uint32(i)] * load(C, i, column)
        b = b + X[row, np.uint32(i + 1)] * load(C, i + 1, column)
        c = c + X[row, np.uint32(i + 2)] * load(C, i + 2, column)
        d = d + X[row, np.uint32(i + 3)] * load(C, i + 3, column)
    return (a + b) + (c + d)


@kernel
def _scale_rows(X: Array, factors: Array, start: int, stop: int) -> None:
    for row in range(start, stop):
        for column in range(0, X.shape[1], lane_count(X)):
            store(X, row, column, factors[row] * load(X, row, column))


@kernel
def _weighted_sum(X: Array, factors: Array, start: int, stop: int) -> Array:
    total = np.zeros((1, X.shape[1]), X.dtype)
    for row in range(start, stop):
        for column in range(0, X.shape[1], lane_count(X)):
            store(total, 0, column, load(total, 0, column) + factors[row] * load(X, row, column))
    return total


@kernel
def _subtract_outer(X: Array, factors: Array, share: Array, start: int, stop: int) -> None:
    for row in range(start, stop):
        for column in range(0, X.shape[1], lane_count(X)):
            store(X, row, column, load(X, row, column) - factors[row] * load(share, 0, column))

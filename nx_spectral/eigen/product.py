"""A sparse matrix times a block of vectors: the step that the solvers spend their time in."""

from functools import cached_property

import numpy as np
from numpy.typing import DTypeLike

from ..graph.csr import Csr
from ..runtime.arrays import Array
from ..runtime.jit import kernel
from ..runtime.lanes import lane_count, load, prefetch, store, zero
from ..runtime.threads import run_spans

# Entries between asking for a row of the block and using it: enough to hide a cache miss.
PREFETCH_DISTANCE = 128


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

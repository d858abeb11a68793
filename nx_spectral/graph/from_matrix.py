"""Read a SciPy or NumPy matrix."""

from typing import Any

import numpy as np
from scipy import sparse

from ..errors import InputError, InputTypeError
from ..runtime.arrays import Array
from ..runtime.jit import kernel
from .csr import MOST_ENTRIES, Csr
from .structure import well_formed
from .weights import Weight, as_floats, check_weights

# Mirrored entries this close differ by rounding in single precision, not by direction.
ROUNDING = 1e-6


def read_matrix(matrix: Any, weight: Weight) -> sparse.csr_array:
    """The matrix as unchecked float rows, on the caller's memory where it can be."""
    if matrix.ndim != 2 or matrix.shape[0] != matrix.shape[1]:
        raise InputError(f"an adjacency matrix must be square, but its shape is {matrix.shape}")
    if weight is not None and weight != "weight":
        raise InputError(
            f"weight={weight!r} has no meaning for a matrix, whose entries are the weights; "
            "leave it out, or pass weight=None to count every edge as 1"
        )
    matrix, n = well_formed(matrix), matrix.shape[0]
    if max(n, matrix.nnz if sparse.issparse(matrix) else 0) > MOST_ENTRIES:
        raise InputError(f"the matrix has more than {MOST_ENTRIES} rows or entries")
    if matrix.dtype == object and isinstance(matrix, np.ndarray):
        matrix = as_floats(np.ravel(matrix).tolist(), lambda place: divmod(place, n)).reshape(n, n)
    if matrix.dtype.kind not in "biuf":
        raise InputTypeError(f"the matrix holds {matrix.dtype} values; weights must be real")
    # Floats first: repeated entries of a narrow integer type would wrap round as they add up.
    if getattr(matrix, "format", None) == "coo":
        weights = matrix.data.astype(float)
        if weight is not None:
            check_weights(weights, lambda at: (int(matrix.row[at]), int(matrix.col[at])))
        matrix = sparse.coo_array((weights, matrix.coords), shape=matrix.shape)
    elif not sparse.issparse(matrix):
        matrix = np.asarray(matrix, float)
    rows = Csr.from_scipy(sparse.csr_array(matrix)).to_scipy()
    if weight is None:
        rows = (rows.copy() != 0).astype(float)
    return rows


def asymmetry(W: Csr) -> float:
    """The largest relative difference between mirrored entries. Rows must be sorted."""
    return _compare_mirrors(W, W.indptr[:-1].copy())


@kernel
def _compare_mirrors(W: Csr, next_entry: Array) -> float:
    worst = 0.0
    for row in range(len(next_entry)):
        # Entries left of the diagonal were matched by earlier rows, or have no mirror.
        for entry in range(np.uint32(next_entry[row]), np.uint32(W.indptr[row + 1])):
            column = np.uint32(W.indices[entry])
            mirror = np.uint32(next_entry[column])
            if mirror == W.indptr[column + 1] or W.indices[mirror] != row:
                return 1.0
            next_entry[column] += 1
            here, there = W.weights[entry], W.weights[mirror]
            if here != there:
                worst = max(worst, abs(here - there) / max(here, there))
    return worst

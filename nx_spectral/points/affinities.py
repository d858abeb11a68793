"""A matrix of affinities as scikit-learn reads it: with no diagonal, and mirror images averaged."""

import numpy as np
from scipy import sparse

from ..errors import InputError
from ..graph.csr import MOST_ENTRIES, with_room
from ..graph.from_matrix import ROUNDING
from ..runtime.arrays import Array
from ..runtime.memory import require_memory
from .lookalikes import looks_like_distances
from .table import Points

# The peak of a whole fit, for each entry of a full matrix: 21 to 30 as measured.
BYTES_PER_PAIR = 30
# So many rows, and the columns that mirror them, stay in the processor's cache.
BLOCK_ROWS = 64


def read_affinities(matrix: Points) -> sparse.csr_array:
    """The graph of a caller's matrix, which is left as it is."""
    check_square(matrix)
    check_not_negative(matrix)
    check_not_distances(matrix)
    if not sparse.issparse(matrix):
        require_room(len(matrix), int(np.count_nonzero(matrix)))
        return dense_graph(matrix, np.ones(len(matrix)))
    W = (matrix + matrix.T) / 2
    return (W - sparse.diags_array(W.diagonal())).maximum(0)


def check_square(matrix: Points) -> None:
    if matrix.shape[0] != matrix.shape[1]:
        raise InputError(f"a precomputed matrix must be square, but its shape is {matrix.shape}")


def check_not_negative(matrix: Points) -> None:
    """But for rounding."""
    if (least := matrix.min()) < -ROUNDING * matrix.max():
        row, column = np.unravel_index(matrix.argmin(), matrix.shape)
        raise InputError(
            f"Negative values in data: the affinity in row {row}, column {column} is {least:g}",
            "set the negative ones to zero, as X * (X > 0) does",
        )


def check_not_distances(matrix: Points) -> None:
    if looks_like_distances(matrix):
        raise InputError(
            "the affinities look like distances: the diagonal is zero, and the least alike "
            "points have the largest entries",
            "give a matrix of distances to an estimator with "
            "{affinity='precomputed_nearest_neighbors'}, or turn distances D into similarities, "
            "such as np.exp(-(D / D.std()) ** 2)",
        )


def require_room(n: int, entries: int) -> None:
    job, advice = f"the affinities of {n:,} points", "use {affinity='nearest_neighbors'}"
    try:
        require_memory(float(BYTES_PER_PAIR) * entries, job)
    except InputError as error:
        raise InputError(error.cause, advice) from None
    if entries > MOST_ENTRIES:
        raise InputError(f"{job} are more than the {MOST_ENTRIES:,} that a graph holds", advice)


def dense_graph(matrix: Array, copies: Array) -> sparse.csr_array:
    """The positive affinities, summed over the `copies` of each point, none with itself.

    It goes block by block, since SciPy's conversion takes several times the matrix's memory.
    """
    n = len(matrix)
    W = with_room(n, min(n * n, 2 * int(np.count_nonzero(matrix))))
    columns = np.arange(n, dtype=np.int32)
    for start in range(0, n, BLOCK_ROWS):
        rows = slice(start, start + BLOCK_ROWS)
        pairs = np.outer(copies[rows], copies)
        np.fill_diagonal(pairs[:, rows], copies[rows] * (copies[rows] - 1))
        block = (matrix[rows] + matrix[:, rows].T) / 2 * pairs
        kept = block > 0
        ends = W.indptr[start] + kept.sum(axis=1).cumsum()
        W.indptr[1:][rows], entries = ends, slice(W.indptr[start], ends[-1])
        W.indices[entries] = np.broadcast_to(columns, kept.shape)[kept]
        W.weights[entries] = block[kept]
    return W.trimmed().to_scipy()

"""Tell a matrix of distances from one of similarities."""

import numpy as np
from scipy import sparse

from ..graph.from_matrix import ROUNDING
from ..runtime.arrays import Array
from .table import Points

# The tests take cubic time, and so many points settle them.
SAMPLE = 150
# Only copies are no distance apart, whereas most pairs of a network have no edge.
LEAST_FILLED = 0.75
# Dissimilarities such as time warping break the triangle inequality for a few pairs.
MOST_SHORTCUTS = 0.05
# In standard deviations of what independent weights give.
BEYOND_CHANCE = 5


def looks_like_distances(matrix: Points) -> bool:
    """Whether a square matrix has a zero diagonal, few shortcuts, and light entries for like rows.

    Each test alone would catch some graphs: any weights from 1 to 2 have no shortcuts, and
    like rows of a bipartite graph have no edge.
    """
    n = matrix.shape[0]
    if n < 4 or has_diagonal(matrix):
        return False
    chosen = np.random.default_rng(0).choice(n, min(n, SAMPLE), replace=False)
    sample = matrix[np.ix_(chosen, chosen)]
    sample = np.maximum(sample.toarray() if sparse.issparse(sample) else sample, 0)
    sample = (sample + sample.T) / (sample.max() or 1)
    np.fill_diagonal(sample, 0)
    filled = sample[sample > 0]
    return bool(
        len(filled) >= LEAST_FILLED * len(sample) * (len(sample) - 1)
        and np.ptp(filled) > ROUNDING
        and _shortcuts(sample) <= MOST_SHORTCUTS * len(filled)
        and _transitivity(sample) < -BEYOND_CHANCE
    )


def is_pattern(matrix: Points) -> bool:
    values = matrix.data if sparse.issparse(matrix) else matrix
    return bool(((values == 0) | (values == 1)).all())


def has_diagonal(matrix: Points) -> bool:
    return bool(matrix.diagonal().max() > ROUNDING * abs(matrix.max()))


def _shortcuts(sample: Array) -> int:
    """The pairs that break the triangle inequality, in roots so that squared distances keep it."""
    roots = np.sqrt(sample)
    detours = np.array([(row + roots).min(axis=1) for row in roots])
    return int(np.count_nonzero(detours < roots - np.sqrt(ROUNDING)))


def _transitivity(sample: Array) -> float:
    """Σ Bᵢⱼ⟨Bᵢ, Bⱼ⟩ as a z-score, where B is what the rows' and columns' means leave unexplained.

    It is positive if rows that are alike are joined by heavy entries, and negative if by light.
    """
    n, sums = len(sample), sample.sum(axis=1)
    B = sample - (sums[:, None] + sums) / (n - 2) + sums.sum() / ((n - 1) * (n - 2))
    np.fill_diagonal(B, 0)
    spread = max(np.sqrt((B**2).sum() / (n * (n - 1))), ROUNDING)
    return (B * (B @ B)).sum() / (spread**3 * np.sqrt(6 * n * (n - 1) * (n - 2)))

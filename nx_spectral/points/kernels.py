"""The graph of all pairs of points under one of scikit-learn's kernels, or a caller's own."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.metrics.pairwise import kernel_metrics, pairwise_kernels

from ..errors import InputError, InputWarning
from ..runtime.arrays import Array
from .affinities import check_not_distances, dense_graph, require_room
from .neighbours import Space
from .similarity import Similarity
from .table import Points

Kernel = str | Callable[..., Any]
KERNEL_NAMES = tuple(sorted(kernel_metrics()))


class KernelSimilarity(Similarity):
    """A point of `space` stands for all its copies, whose ties to each other are its loop."""

    def __init__(self, table: Points, space: Space, kernel: Kernel, params: dict[str, Any]) -> None:
        require_room(space.n, space.n**2)
        self.space, self.kernel, self.params = space, kernel, params
        # The space's points are centred, so an offset does not swamp their distances.
        self.points = space.points if kernel == "rbf" else table[space.rows]
        weights = self._kernel_weights()
        if callable(kernel):
            check_not_distances(weights)
        self.W = dense_graph(weights, space.copies)
        if 2 * (alone := np.count_nonzero(np.diff(self.W.indptr) == 0)) > space.n > 1:
            InputWarning(
                f"{alone:,} of {space.n:,} points have no positive affinity to any other",
                "rescale the features, change {gamma=}, or use {affinity='nearest_neighbors'}",
            ).issue()

    def for_all_rows(self) -> Array:
        return self._matrix

    @cached_property
    def _matrix(self) -> Array:
        """Computed again, since it is large and seldom asked for."""
        return self._kernel_weights()[np.ix_(self.space.which, self.space.which)]

    def _kernel_weights(self) -> Array:
        """The kernel's values, none of them negative."""
        points = self.points
        if self.kernel in ("chi2", "additive_chi2"):
            points = _as_histograms(points)
        elif sparse.issparse(points):  # the Laplacian kernel reads only 32-bit indices
            points.indices, points.indptr = sparse.safely_cast_index_arrays(points)
        with np.errstate(over="ignore", invalid="ignore"):
            values = pairwise_kernels(points, metric=self.kernel, filter_params=True, **self.params)
        if not np.isfinite([values.min(), values.max()]).all():
            raise InputError(
                f"affinity={self.kernel!r} gives values that are NaN or infinite",
                "rescale the features, or change the kernel's parameters",
            )
        if self.kernel == "additive_chi2":  # which is minus a distance, so never positive
            values /= -values.mean() or 1
            return np.exp(values, out=values)
        return np.maximum(values, 0, out=values)


def _as_histograms(points: Points) -> Array:
    """Negative values get bins of their own, which makes χ² the sum of (x - y)² / (|x| + |y|)."""
    points = points.toarray() if sparse.issparse(points) else points
    return points if points.min() >= 0 else np.maximum(np.hstack([points, -points]), 0)

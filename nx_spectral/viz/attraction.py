"""The pull of a node's edges: Σ weight·offset/√(1 + (length/span)²).

An edge shorter than `span` is a spring. A longer one pulls with a constant force, as in Noack's
LinLog model, so the few edges between two groups cannot drag them into each other.
"""

import math
from collections.abc import Callable
from functools import partial

import numpy as np
from scipy.spatial.distance import cdist

from ..graph.csr import Csr
from ..runtime.arrays import Array
from ..runtime.jit import kernel
from ..runtime.threads import run_spans
from .repulsion import EXACT_NODES


def attraction(W: Csr, span: float) -> Callable[[Array], tuple[Array, Array]]:
    """A function from positions to each node's pull, and the stiffness of its edges."""
    if W.n <= EXACT_NODES:
        return partial(_dense_attraction, W.to_dense(), span)
    return partial(_sparse_attraction, W, W.spans(), span)


def _dense_attraction(W: Array, span: float, points: Array) -> tuple[Array, Array]:
    springs = W / np.sqrt(1 + cdist(points, points, "sqeuclidean") / span**2)
    stiffness = springs.sum(axis=1, keepdims=True)
    return springs @ points - stiffness * points, stiffness


def _sparse_attraction(
    W: Csr, bounds: list[int], span: float, points: Array
) -> tuple[Array, Array]:
    pulls, stiffness = np.empty((W.n, 2)), np.empty((W.n, 1))
    run_spans(partial(_pull_rows, W, span**-2, points, pulls, stiffness), bounds)
    return pulls, stiffness


@kernel
def _pull_rows(
    W: Csr, give: float, points: Array, pulls: Array, stiffness: Array, start: int, stop: int
) -> None:
    for node in range(start, stop):
        x, y, pull_x, pull_y, total = points[node, 0], points[node, 1], 0.0, 0.0, 0.0
        for entry in range(np.uint32(W.indptr[node]), np.uint32(W.indptr[node + 1])):
            other = np.uint32(W.indices[entry])
            dx, dy = points[other, 0] - x, points[other, 1] - y
            spring = W.weights[entry] / math.sqrt(1 + give * (dx * dx + dy * dy))
            pull_x, pull_y, total = pull_x + spring * dx, pull_y + spring * dy, total + spring
        pulls[node, 0], pulls[node, 1], stiffness[node, 0] = pull_x, pull_y, total

"""How much a weight tells: one model for counts, similarities and graphs without weights."""

import numpy as np

from ..graph.csr import Csr
from ..multilevel.level import Level
from ..runtime.arrays import Array
from ..runtime.jit import kernel


def tempered(W: Csr, typical: float | None = None) -> Csr:
    """Each weight as log₂(1 + w/typical), where by default `typical` is the geometric mean.

    Counts are bursty, so fifty contacts are not fifty pieces of evidence. Light weights, and
    weights that lie close together, keep their proportions.
    """
    if typical is None:
        if W.weights.min(initial=np.inf) >= W.weights.max(initial=0):
            return W
        typical = np.exp(np.log(W.weights).mean())
    return W._replace(weights=np.log1p(W.weights / typical) / np.log(2))


def dispersion(level: Level) -> float:
    """The variance of the weight between two nodes over its mean, in a model without groups.

    Evidence is divided by it. It is 1 for sparse edges of weight 1, less as a graph fills up,
    more for uneven weights, and near 0 for similarities that hardly vary.
    """
    return dispersion_from(excess_weight(level.W, level.mass), level.mass, len(level.W.weights))


def dispersion_from(excess: float, degree: Array, entries: int) -> float:
    total = float(degree.sum())
    return max(excess / total, 1e-9 * total / entries) if entries else 1.0


def excess_weight(W: Csr, degree: Array) -> float:
    """Σ w·(w - dᵢdⱼ/T), over the entries that are heavier than expected."""
    return _add_up_excess(W, degree, 1 / (degree.sum() or 1))


@kernel
def _add_up_excess(W: Csr, degree: Array, per_total: float) -> float:
    total = 0.0
    for node in range(len(degree)):
        rate = degree[node] * per_total
        for entry in range(np.uint32(W.indptr[node]), np.uint32(W.indptr[node + 1])):
            weight = W.weights[entry]
            total += weight * max(weight - rate * degree[np.uint32(W.indices[entry])], 0.0)
    return total

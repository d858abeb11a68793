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
    return dispersion_from(moments(level.W, level.mass), level.mass, len(level.W.weights))


def dispersion_from(sums: Array, degree: Array, entries: int) -> float:
    """The lower of two estimates: one is too high on similarities, and the other on hubs."""
    if not entries:
        return 1.0
    (excess, squares, products), total = sums, degree.sum()
    shares = (degree / total) ** 2
    expected_squares = (per_pair(degree) * total**2) ** 2 * (shares.sum() ** 2 - shares @ shares)
    residual = squares - 2 * products + expected_squares
    return float(max(min(excess, residual) / total, 1e-9 * total / entries))


def per_pair(degree: Array) -> float:
    """The c at which c·dᵢdⱼ adds up to the total weight, given that no node is tied to itself."""
    total = float(degree.sum()) or 1.0
    return 1 / total / (1 - min(float(np.sum((degree / total) ** 2)), 0.5))


def moments(W: Csr, degree: Array) -> Array:
    """Σ w·max(w - μ, 0), Σ w² and Σ wμ over the entries, where μ is the weight that is expected."""
    return np.array(_add_up_moments(W, degree, per_pair(degree)))


@kernel
def _add_up_moments(W: Csr, degree: Array, rate: float) -> tuple[float, float, float]:
    excess = squares = products = 0.0
    for node in range(len(degree)):
        for entry in range(np.uint32(W.indptr[node]), np.uint32(W.indptr[node + 1])):
            weight = W.weights[entry]
            expected = rate * degree[node] * degree[np.uint32(W.indices[entry])]
            excess += weight * max(weight - expected, 0.0)
            squares += weight * weight
            products += weight * expected
    return excess, squares, products

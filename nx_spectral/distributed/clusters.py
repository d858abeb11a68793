"""Clusters of a graph of which the client holds only a few edges for each node."""

import numpy as np

from ..cuts.cost import QUOTIENT, Cost
from ..cuts.refinement.vcycle import Refiner
from ..multilevel.coarsen import THIN_EDGES, inherit, thin_out
from ..multilevel.level import Level
from ..runtime.arrays import Array


def gather_clusters(
    thin: Level, within: Array, k: int, goal: int, rng: np.random.Generator
) -> Array:
    """About `goal` clusters, each `within` one of about k groups."""
    coarsener, clusters = Refiner(Cost(QUOTIENT, 0), k, 0, rng), np.arange(thin.n, dtype=np.int32)
    while thin.n > goal and (step := coarsener.cluster(thin, within)) is not None:
        clusters, thin, within = step[clusters], thin.contract(step), inherit(within, step)
        if len(thin.W.indices) > 4 * THIN_EDGES * thin.n:
            thin = thin._replace(W=thin_out(thin.W, within))
    return clusters

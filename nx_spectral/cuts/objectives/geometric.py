"""Communities in a graph that is spread out in space: the regions between its narrow places."""

from collections.abc import Callable

import numpy as np

from ...runtime.arrays import Array
from ..census import Census
from .normalized_cut import NormalizedCut

# A gap in space is strong evidence, so a scrap must also be tiny: under this share of the
# largest component, or smaller than any cluster of a usual neighbour graph.
SCRAP_SHARE, SMALLEST_CLUSTER = 0.01, 15


class GeometricGroups(NormalizedCut):
    description = "Geometric graph: least normalized cut"
    communal = True
    counts_loops = False

    def scraps(self, census: Census, k: int) -> Array:
        tiny = census.sizes < max(SCRAP_SHARE * census.sizes.max(), SMALLEST_CLUSTER)
        return census.is_slight(k) & tiny

    def leftovers(self, census: Census, k: int, score_of: Callable[[int], float]) -> Array:
        """No cut is better than none, so each component deserves a group while they last."""
        scraps = self.scraps(census, k)
        return scraps | (np.lexsort((census.ranks, scraps)).argsort() >= k)

"""Communities in a graph that is spread out in space: the regions between its narrow places."""

from collections.abc import Callable

import numpy as np

from ...runtime.arrays import Array
from ..census import Census
from .normalized_cut import NormalizedCut


class GeometricGroups(NormalizedCut):
    description = "Geometric graph: least normalized cut"
    communal = True
    counts_loops = False

    def leftovers(self, census: Census, k: int, score_of: Callable[[int], float]) -> Array:
        """No cut is better than none, so each component deserves a group while they last."""
        scraps = self.scraps(census, k)
        return scraps | (np.lexsort((census.ranks, scraps)).argsort() >= k)

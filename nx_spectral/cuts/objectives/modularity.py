"""Newman and Girvan's modularity: the weight inside groups, less what chance would put there."""

from bisect import bisect_left
from collections.abc import Callable

from ...multilevel.level import Level
from ...runtime.arrays import Array
from ..census import Census
from ..cost import PENALISED, Cost, value
from .base import Objective


def modularity_cost(total_mass: float, resolution: float = 1.0) -> Cost:
    """Its value is `total_mass`·(1 - modularity)."""
    return Cost(PENALISED, total_mass, resolution / total_mass)


def modularity(totals: Array, resolution: float = 1.0) -> float:
    total = float(totals[1].sum())
    return 1 - value(modularity_cost(total, resolution), totals) / total if total else 0.0


class Modularity(Objective):
    description = "Most modularity"
    communal = True
    evens_out = True

    def alone(self, part: Level) -> Level:
        """A split is compared with chance, and within a group that means its own degrees."""
        return Level.of(part.W, part.W.row_sums())

    def cost(self, total_mass: float) -> Cost:
        return modularity_cost(total_mass)

    def leftovers(self, census: Census, k: int, score_of: Callable[[int], float]) -> Array:
        """Only scraps: larger components gain by sharing groups evenly."""
        scraps = self.scraps(census, k)
        least = int(census.ranks[~scraps].max(initial=0)) + 1
        return scraps & (census.ranks >= deserving(least, min(k, len(scraps)), score_of))


def deserving(least: int, most: int, score_of: Callable[[int], float]) -> int:
    """Components get groups, the heaviest first, for as long as that improves the score."""
    return least + bisect_left(
        range(least, most), True, key=lambda count: score_of(count) < score_of(count + 1)
    )

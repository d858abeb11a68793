"""Newman and Girvan's modularity: the weight inside groups, less what chance would put there."""

from ...multilevel.level import Level
from ...runtime.arrays import Array
from ..cost import PENALISED, Cost, value
from .base import Objective


def modularity_cost(total_mass: float, resolution: float = 1.0) -> Cost:
    """Its value is `total_mass`·(1 - modularity)."""
    return Cost(PENALISED, total_mass, resolution / total_mass)


def modularity(totals: Array, resolution: float = 1.0) -> float:
    total = float(totals[1].sum())
    return 1 - value(modularity_cost(total, resolution), totals) / total


class Modularity(Objective):
    description = "Most modularity"
    communal = True
    evens_out = True

    def alone(self, part: Level) -> Level:
        """A split is compared with chance, and within a group that means its own degrees."""
        return Level.of(part.W, part.W.row_sums())

    def cost(self, total_mass: float) -> Cost:
        return modularity_cost(total_mass)

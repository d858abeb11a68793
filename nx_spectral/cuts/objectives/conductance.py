"""The worst group's cut/min(volume, the rest's volume)."""

from ...runtime.arrays import Array
from ..cost import WORST, Cost, value
from .base import Objective


class Conductance(Objective):
    description = "Least conductance of the worst group"

    def cost(self, total_mass: float) -> Cost:
        return Cost(WORST, total_mass)

    def splitting_loss(self, totals: Array, group: int, halves: Array) -> float:
        return value(self.fitted_cost(totals), halves)

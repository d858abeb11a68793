"""The weight of the edges between groups."""

from ...multilevel.level import Level
from ..cost import PENALISED, Cost
from .base import Objective, Operator, regularised
from .ratio_cut import RatioCut


class Cut(Objective):
    description = "Least cut"
    by_volume = False
    restarts = 8  # balanced cuts have many deep local minima
    is_minimum_cut = True

    def operator(self, level: Level, geometric: bool, *, limited: bool) -> Operator:
        operator = super().operator(level, geometric, limited=limited)
        return regularised(level.outer) if operator.tau else operator

    def cost(self, total_mass: float) -> Cost:
        return Cost(PENALISED, total_mass)

    def growing_cost(self, total_mass: float) -> Cost:
        # By the cut alone, a few groups would fill up and leave the other nodes single.
        return RatioCut().cost(total_mass)

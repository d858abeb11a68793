"""Shi and Malik's normalized cut: Σ cut/volume."""

from ..cost import QUOTIENT, Cost
from .base import Objective


class NormalizedCut(Objective):
    description = "Least normalized cut"

    def cost(self, total_mass: float) -> Cost:
        return Cost(QUOTIENT, total_mass)

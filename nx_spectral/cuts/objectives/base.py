"""What an objective supplies. The drivers know no more of one than this."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ...graph.csr import Csr
from ...multilevel.level import Level
from ...runtime.arrays import Array
from ..census import Census
from ..cost import Cost, value
from ..refinement.beliefs import Edges

# τ as a share of the mean degree: enough to lift dangling trees out of the lowest eigenvectors.
REGULARISATION = 0.15


class Operator(NamedTuple):
    """The eigenproblem (L + τI)f = λ(M + τI)f, and how to read its vectors."""

    mass: Array
    tau: float
    unit_rows: bool  # whether a node's direction counts, and not its distance


class Objective(ABC):
    """`totals` are three rows throughout: the groups' cuts, masses and sizes."""

    description: str
    by_volume = True  # whether a node weighs its degree, or 1
    counts_loops = True  # whether they add to a volume; they say nothing of who belongs together
    communal = False  # whether it seeks large, dense groups and not merely thin cuts
    restarts = 1  # how many times the usual number of searches it needs
    evens_out = False  # whether it would cut a component to even out the groups
    follows_resolutions = False  # whether modularity at some resolution has its optimum
    is_minimum_cut = False  # whether, without size limits, its bisection can be found exactly

    def weigh(self, W: Csr, typical: float | None = None) -> Csr:
        """The weights that it goes by. A part of a graph is told the whole's geometric mean."""
        return W

    def level(self, W: Csr, loops: Array, sizes: Array | None = None) -> Level:
        """The loop of a node whose size is over 1 is the weight among its members."""
        sizes = np.ones(W.n) if sizes is None else sizes
        level = Level.of(self.weigh(W), sizes.copy())._replace(size=sizes)
        volume = level.outer + loops * (self.counts_loops | (sizes > 1))
        return level._replace(mass=volume) if self.by_volume else level

    def alone(self, part: Level) -> Level:
        """One group, as it is seen when it is to be cut further."""
        return part

    def operator(self, level: Level, geometric: bool, *, limited: bool) -> Operator:
        # The lowest cuts of a social graph are tiny, so balanced groups need the same remedy.
        balanced = self.communal or limited
        if balanced and not geometric:
            return regularised(level.mass)
        return Operator(level.mass, 0.0, unit_rows=balanced)

    @abstractmethod
    def cost(self, total_mass: float) -> Cost:
        """What moves lower."""

    def growing_cost(self, total_mass: float) -> Cost:
        """What merges of single nodes lower."""
        return self.cost(total_mass)

    def fitted_cost(self, totals: Array) -> Cost:
        """What moves lower near these groups."""
        return self.cost(float(totals[1].sum()) or 1.0)

    def merging_cost(self, totals: Array) -> Cost:
        """What merges of these groups lower."""
        return self.fitted_cost(totals)

    def score(self, totals: Array) -> float:
        """What ranks partitions into one number of groups. Lower is better."""
        return value(self.fitted_cost(totals), totals)

    def splitting_loss(self, totals: Array, group: int, halves: Array) -> float:
        """How much worse the score gets if `group` is replaced by its `halves`."""
        cost = self.fitted_cost(totals)
        return value(cost, halves) - value(cost, totals[:, [group]].copy())

    def climbs_on(self, level: Level) -> bool:
        """Whether a search through worse partitions is worth its time."""
        return True

    def last_step(self, edges: Edges, labels: Array, totals: Array) -> Array:
        return labels

    def scraps(self, census: Census, k: int) -> Array:
        """The components that are too slight to count as one of k groups."""
        return census.is_slight(k) & ~census.is_divisible() & self.communal

    def leftovers(self, census: Census, k: int, score_of: Callable[[int], float]) -> Array:
        """The components that get none of k groups, and all join one.

        `score_of(c)` is the score if the c heaviest components share the groups.
        """
        return self.scraps(census, k)


def regularised(degree: Array) -> Operator:
    return Operator(degree, REGULARISATION * float(degree.mean()), unit_rows=True)

"""Ever coarser partitions, each made from the last by moving nodes: the Louvain method."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...multilevel.coarsen import renumber
from ...multilevel.level import Level
from ...runtime.arrays import Array
from ..cost import Cost
from ..objectives.modularity import modularity_cost
from ..refinement.greedy import LEAST_GAIN, by_rising_degree, descend
from ..refinement.moves import Groups

# Passes end when one gains under this much modularity. On the way up, later levels mend what
# a level leaves, and mend it faster.
GAIN_UP, GAIN_DOWN = 5e-2, 2e-4


@dataclass(frozen=True)
class Ladder:
    """The nodes of each level are groups of the graph, which is the first."""

    levels: tuple[Level, ...]
    # For each level but the top: each node's node in the next, and the order of visits.
    steps: tuple[tuple[Array, Array], ...] = ()

    @property
    def top(self) -> Level:
        return self.levels[-1]

    def cost(self, resolution: float) -> Cost:
        return modularity_cost(float(self.top.mass.sum()) or 1.0, resolution)

    def step_up(self, resolution: float, rng: np.random.Generator) -> Ladder:
        """With one more level, or as it is if no move gains modularity at `resolution`."""
        groups, order = Groups.singletons(self.top), by_rising_degree(self.top.W, rng)
        worthwhile = GAIN_UP / 3 ** len(self.steps)
        move_nodes(self.top, self.cost(resolution), groups, order, worthwhile, may_empty=True)
        if groups.size.all():
            return self
        clusters = renumber(groups.labels)
        return Ladder((*self.levels, self.top.contract(clusters)), (*self.steps, (clusters, order)))

    def climb(self, resolution: float, rng: np.random.Generator) -> Ladder:
        """With more levels for as long as modularity at `resolution` gains."""
        ladder = self
        while (higher := ladder.step_up(resolution, rng)) is not ladder:
            ladder = higher
        return ladder

    def near(self, nodes: int, *, least: int) -> Ladder:
        """Up to the level with about so many nodes, and no fewer than `least` if it can be."""
        sizes = [level.n for level in self.levels[1:] if level.n >= least]
        steps = int(np.abs(np.log(np.array([self.levels[0].n, *sizes]) / nodes)).argmin())
        return Ladder(self.levels[: steps + 1], self.steps[:steps])

    def totals(self) -> Array:
        return self.top.totals()

    @property
    def labels(self) -> Array:
        """For each of the graph's nodes, its node in the top level."""
        labels = np.arange(self.top.n, dtype=np.int32)
        for clusters, _ in reversed(self.steps):
            labels = labels[clusters]
        return labels

    def draft(self, resolution: float) -> Draft:
        """The top level's nodes as groups, and as many empty ones for those that fall apart."""
        totals = np.hstack([self.totals(), np.zeros((3, self.top.n))])
        groups = Groups.of(np.arange(self.top.n, dtype=np.int32), totals)
        return Draft(self, groups, self.cost(resolution), may_empty=True)


class Draft(NamedTuple):
    """Groups of a ladder's top level."""

    ladder: Ladder
    groups: Groups
    cost: Cost
    may_empty: bool

    @property
    def labels(self) -> Array:
        return self.groups.labels[self.ladder.labels]

    def totals(self) -> Array:
        return self.groups.totals()

    def refined(self) -> Groups:
        """Carried down to the graph, with moves on each level. This uses the draft up."""
        (levels, steps), groups = (self.ladder.levels, self.ladder.steps), self.groups
        for level, (clusters, order) in zip(levels[-2::-1], steps[::-1], strict=True):
            groups = groups._replace(labels=groups.labels[clusters])
            move_nodes(level, self.cost, groups, order, GAIN_DOWN, may_empty=self.may_empty)
        return groups


def move_nodes(
    level: Level, cost: Cost, groups: Groups, order: Array, worthwhile: float, *, may_empty: bool
) -> None:
    least, waiting = LEAST_GAIN * cost.total_mass, np.ones(level.n, bool)
    descend(level, cost, groups, order, waiting, least, worthwhile * cost.total_mass, may_empty)

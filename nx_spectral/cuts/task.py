"""One partitioning job: the graph, the objective, and how candidates are judged."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from ..graph.components import Components, find_components
from ..multilevel.level import Level
from ..runtime.arrays import Array
from .census import Census
from .cost import NO_LIMITS, Cost, Score, excess, group_totals
from .effort import Effort
from .objectives import Objective
from .refinement.beliefs import HeldEdges
from .refinement.local_search import improve
from .refinement.vcycle import Refiner


@dataclass(frozen=True)
class Task:
    level: Level
    objective: Objective
    geometric: bool  # spread out in some space, as meshes, roads and points are
    effort: Effort | None  # None: no refinement
    rounding: str | None = None  # None: try several
    limits: Array = field(default_factory=lambda: NO_LIMITS)
    n_vectors: int | None = None  # the eigenvectors that are rounded; None: one for each group
    kmeans_starts: int = 1  # each rounding by k-means is the best of so many

    def on(self, nodes: Array) -> Task:
        """The same job on some of the nodes."""
        if len(nodes) == self.level.n:
            return self
        return replace(self, level=self.level.part(nodes))

    def with_components(self, components: Components) -> Task:
        """Itself, spared the search for its components."""
        self.__dict__["components"] = components
        return self

    @property
    def searches(self) -> bool:
        """Whether other starts may compete: not where the caller has named the threshold."""
        return self.effort is not None and self.rounding not in ("sign", "median")

    @cached_property
    def components(self) -> Components:
        return find_components(self.level.W)

    @cached_property
    def census(self) -> Census:
        level = self.level
        return Census.add_up(self.components.labels, level.size, level.W.counts(), level.mass)

    def in_scraps(self, labels: Array) -> Array:
        """Given groups that span no two components: for each node, whether its own hardly counts.

        Such a component is far smaller than the groups of the others, and has one cycle at most.
        """
        census, cut_into = self.census, int(labels.max()) + 2 - len(self.components)
        scraps = self.objective.scraps(census, cut_into) & (census.edges <= census.sizes)
        return (scraps & ~scraps.all())[self.components.labels]

    def cost(self, level: Level) -> Cost:
        """What moves lower, before there are groups to fit it to."""
        return self.objective.cost(float(level.mass.sum()) or 1.0)._replace(limits=self.limits)

    def score(self, level: Level, labels: Array) -> Score:
        """Lower is better."""
        totals = group_totals(level, labels)
        return Score(excess(self.limits, totals), self.objective.score(totals))

    def refiner(self, level: Level, labels: Array, rng: np.random.Generator) -> Refiner:
        cost = self.objective.fitted_cost(group_totals(level, labels))._replace(limits=self.limits)
        climbing = self.effort.climbing if self.effort and self.objective.climbs_on(level) else 0.0
        return Refiner(cost, int(labels.max()) + 1, climbing, rng)

    def descend(
        self, labels: Array, rng: np.random.Generator, movable: Array | None = None,
        *, may_empty: bool = False,
    ) -> Array:  # fmt: skip
        """Meet the limits and make the moves that gain, with no search beyond them."""
        labels, cost = labels.copy(), self.refiner(self.level, labels, rng).cost
        k = int(labels.max()) + 1
        improve(self.level, cost, labels, k, 0.0, rng, movable, may_empty=may_empty)
        return labels

    @property
    def ends_with_beliefs(self) -> bool:
        """Whether `last_step` puts each node in its likeliest group."""
        return self.objective.follows_resolutions and not len(self.limits)

    def finish(self, labels: Array) -> Array:
        """The objective's last step, which may leave groups empty."""
        totals = group_totals(self.level, labels)
        return self.objective.last_step(HeldEdges(self.level), labels, totals)

    def last_step(self, labels: Array) -> Array:
        """`finish`, as far as the number of groups and their size limits allow."""
        if len(self.limits):
            return labels
        return keep_groups(labels, self.finish(labels))


def keep_groups(before: Array, after: Array) -> Array:
    """`after`, but a group that it empties gets its nodes back."""
    k = int(before.max()) + 1
    # Giving nodes back may empty another group, but each turn restores one for good.
    while (emptied := np.bincount(after, minlength=k) == 0).any():
        after = np.where(emptied[before], before, after)
    return after

"""One partitioning job: the graph, what its shape suggests, and how candidates are judged."""

import math
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from ..graph.components import Components, find_components
from ..graph.shape import Shape, shape_of
from ..multilevel.level import Level
from ..runtime.arrays import Array
from .cost import NO_LIMITS, PENALISED, QUOTIENT, Cost, Score, cuts_and_volumes, score
from .objectives import COMMUNITY, MODULARITY, Effort, Objective, blockmodel
from .refinement.vcycle import Refiner


@dataclass(frozen=True)
class Task:
    level: Level
    objective: Objective
    effort: Effort | None  # None: no refinement
    rounding: str | None = None  # None: try several
    limits: Array = field(default_factory=lambda: NO_LIMITS)

    def on(self, nodes: Array) -> "Task":
        """The same job on some of the nodes."""
        if len(nodes) == self.level.n:
            return self
        return replace(self, level=self.level.part(nodes))

    @property
    def searches(self) -> bool:
        """Whether other starts may compete: not where the caller has named the threshold."""
        return self.effort is not None and self.rounding not in ("sign", "median")

    @cached_property
    def components(self) -> Components:
        return find_components(self.level.W)

    @cached_property
    def _shape(self) -> Shape:
        return shape_of(self.level.W, self.components)

    @property
    def is_geometric(self) -> bool:
        return self._shape.geometric

    @property
    def fits_block_model(self) -> bool:
        return self.objective == COMMUNITY and not (self._shape.geometric or self._shape.regular)

    def cost(self, level: Level, labels: Array | None = None) -> Cost:
        """What refinement lowers. The block model's depends on the `labels` that it starts from."""
        total = float(level.mass.sum()) or 1.0
        if self.fits_block_model:
            fitted = (
                1.0 if labels is None else blockmodel.resolution(*cuts_and_volumes(level, labels))
            )
            return Cost(PENALISED, total, fitted / total, self.limits)
        if self.objective == MODULARITY:
            return Cost(PENALISED, total, 1 / total, self.limits)
        kind = QUOTIENT if self.objective == COMMUNITY else self.objective.kind
        return Cost(kind, total, 0.0, self.limits)

    def merging_cost(self, k: int) -> Cost:
        """The cost by which to merge nodes towards k groups, before there are any to fit it to."""
        cost = self.cost(self.level)
        if not self.fits_block_model:
            return cost
        # The resolution of k equal groups that keep half of their weight inside.
        return cost._replace(penalty=cost.penalty * k / 2 / math.log(k))

    def score(self, level: Level, labels: Array) -> Score:
        """Lower is better."""
        if not self.fits_block_model:
            return score(level, self.cost(level), labels)
        overload = score(level, self.cost(level), labels).overload if len(self.limits) else 0
        return Score(overload, -blockmodel.likelihood(*cuts_and_volumes(level, labels)))

    def refiner(self, level: Level, labels: Array, rng: np.random.Generator) -> Refiner:
        # The block model ends with soft updates, which would undo what climbing had fitted.
        climbing = self.effort.climbing if self.effort and not self.fits_block_model else 0.0
        return Refiner(
            self.cost(level, labels), int(labels.max()) + 1, climbing, rng, self.fits_block_model
        )

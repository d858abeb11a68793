"""The eigenvectors that a partition starts from, and the partitions that they suggest."""

from functools import partial

import numpy as np

from ...eigen.pairs import fix_signs
from ...eigen.problem import Accuracy
from ...eigen.solve import lowest_pairs
from ...graph.components import find_components
from ...multilevel.level import Level
from ...runtime.arrays import Array
from ..task import Task
from . import rounding

# Residuals this far under the values leave the vectors' span, and so the groups, settled.
FOR_ROUNDING = Accuracy(relative=0.02, absolute=1e-12, single_precision=True)
# Regularised values lie well above zero, where their gaps count and not their size.
FOR_COMMUNITIES = Accuracy(absolute=3e-3, single_precision=True)
# Enough for groups that stand well clear of the rest, in a third of the time.
FOR_CLEAR_GROUPS = Accuracy(absolute=3e-2, single_precision=True)
# A vector that users get to see.
FOR_STORING = Accuracy(relative=1e-4, absolute=1e-13)
# A bisection also tries mixtures of the Fiedler vector and the next few.
BISECTION_VECTORS = 4


def unit_rows(points: Array) -> Array:
    lengths = np.sqrt(np.einsum("ij,ij->i", points, points))
    return points / np.where(lengths > 0, lengths, 1)[:, None]


class Embedding:
    """The lowest eigenvectors of `level`, which is the task's graph or a coarse copy of it."""

    def __init__(
        self,
        task: Task,
        level: Level,
        k: int,
        rng: np.random.Generator,
        accuracy: Accuracy = FOR_ROUNDING,
        *,
        rough: bool = False,
    ) -> None:
        self.level = level
        components = task.components if level is task.level else find_components(level.W)
        operator = task.objective.operator(level, task.geometric, limited=len(task.limits) > 0)
        self.mass, tau, self.unit_rows = operator
        if tau:
            accuracy = FOR_CLEAR_GROUPS if rough else FOR_COMMUNITIES
        count = min(max(k, task.n_vectors or 0, BISECTION_VECTORS), level.n)
        self.values, self.vectors, _ = lowest_pairs(
            level.W, self.mass + tau, count, components, accuracy, rng, tau
        )
        fix_signs(self.vectors[:, :2], self.mass)

    @property
    def fiedler(self) -> Array:
        return self.vectors[:, 1].astype(float)

    def round(self, task: Task, k: int, attempt: int, rng: np.random.Generator) -> Array:
        """k groups: by the task's rounding, or by one that differs with each `attempt`."""
        usual = ("sweep", "kmeans") if k == 2 and not task.n_vectors else ("kmeans", "qr")
        method = task.rounding or (usual[attempt] if attempt < 2 else usual[0])
        if method == "sign":
            return rounding.by_sign(self.fiedler)
        if method == "median":
            return rounding.by_median(self.fiedler)
        if method == "sweep":
            vector = self._mixture(rng) if attempt else self.fiedler
            return rounding.by_sweep(self.level, task.cost(self.level), vector)
        points, weights = self._points(task.n_vectors or k)
        if method == "qr":
            return rounding.by_pivoted_qr(points, weights, k, rng)
        if method == "discretize":
            return rounding.by_rotation(unit_rows(points), self.level.size, k, rng)
        found = [
            rounding.by_kmeans(points, weights, k, rng, greedy=attempt < 2 and not start)
            for start in range(task.kmeans_starts)
        ]
        return min(found, key=partial(task.score, self.level)) if found[1:] else found[0]

    def _points(self, count: int) -> tuple[Array, Array]:
        points = self.vectors[:, :count]
        if not self.unit_rows:
            return points / np.abs(points).max(), self.mass
        return unit_rows(points), self.level.size

    def _mixture(self, rng: np.random.Generator) -> Array:
        """A random direction among the lowest vectors, each as likely as its value is low."""
        values = self.values[1:BISECTION_VECTORS]
        nearness = np.divide(values[0], values, out=np.ones(len(values)), where=values > 0)
        return self.vectors[:, 1:BISECTION_VECTORS] @ (rng.normal(size=len(values)) * nearness)

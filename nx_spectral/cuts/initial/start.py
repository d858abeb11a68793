"""Where a search starts: an embedding, on a coarse copy of the graph where that serves as well."""

from typing import Self

import numpy as np

from ...multilevel.level import Level
from ...runtime.arrays import Array
from ..refinement.vcycle import Refiner
from ..task import Task
from .agglomeration import merge_down
from .embedding import Embedding

# A geometric graph's low eigenvectors are smooth, so a copy this coarse shows them as well.
BASE_NODES = 2000
# Eigenvectors and k-means cost nk², so for more groups than this any graph is coarsened first.
MANY_GROUPS, FEW_NODES_PER_GROUP = 48, 12
# Restarts coarsen to these many nodes a group in turn, so that each sees the graph differently.
RESTART_NODES_PER_GROUP = 30, 60, 120, 240


class Start:
    """An embedding for up to `k` groups, and the `ladder` of levels and clusters above it."""

    def __init__(
        self,
        task: Task,
        k: int,
        most_nodes: int,
        rng: np.random.Generator,
        known: Embedding | None = None,
    ) -> None:
        self.k = k
        self.ladder: list[tuple[Level, Array]] = []
        level, coarsener = task.level, Refiner(task.cost(task.level), k, 0, rng)
        # Merging by the objective keeps a social graph's many small, clear groups.
        by_merging = k > MANY_GROUPS and not (task.geometric or len(task.limits))
        while level.n > most_nodes:
            clusters = (
                merge_down(level, coarsener.cost, most_nodes)
                if by_merging
                else coarsener.cluster(level, None)
            )
            if clusters is None or not 2 * k <= clusters.max() + 1 < level.n:
                break
            self.ladder.append((level, clusters))
            level = level.contract(clusters)
        self.embedding = known if known and not self.ladder else Embedding(task, level, k, rng)

    @classmethod
    def first(
        cls, task: Task, k: int, rng: np.random.Generator, known: Embedding | None = None
    ) -> Self:
        """`known` is an embedding of the graph itself, which is used if nothing is coarsened."""
        coarse = task.searches and (k > MANY_GROUPS or task.geometric)
        most_nodes = max(BASE_NODES, FEW_NODES_PER_GROUP * k) if coarse else task.level.n
        return cls(task, k, most_nodes, rng, known)

    @classmethod
    def again(cls, task: Task, k: int, number: int, rng: np.random.Generator) -> Self:
        return cls(task, k, k * RESTART_NODES_PER_GROUP[number % len(RESTART_NODES_PER_GROUP)], rng)

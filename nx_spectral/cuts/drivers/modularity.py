"""Modularity with the number of groups left free, in the manner of the Leiden algorithm."""

import numpy as np

from ...graph.components import find_components
from ...multilevel.coarsen import inherit
from ...multilevel.level import Level
from ...runtime.arrays import Array
from ...runtime.progress import announce
from ...runtime.threads import run_each
from ..cost import Cost, score
from ..initial.agglomeration import merge_down
from ..objectives import Effort
from ..refinement.vcycle import Refiner
from ..task import Task
from .components import Plan
from .divide import Divider, Division

# Rounds stop once modularity gains less than this.
WORTHWHILE_GAIN = 2e-4


def divide_by_modularity(task: Task, rng: np.random.Generator) -> list[Division]:
    """The best division, and as runners-up the best with one and two groups fewer."""
    divider, isolated = Divider(task, rng), task.components.sizes == 1
    isolated &= np.bincount(task.components.labels, task.level.mass) == 0
    if isolated.all():
        return [divider.divide(1)]
    plan = Plan(~isolated, isolated, 0)
    level = divider.core(plan).level
    cost = task.cost(level)
    labels = maximise_modularity(level, cost, task.effort, rng)
    groups = level.contract(labels)
    return [
        divider.complete(plan._replace(k=k), k, merge_down(groups, cost, k)[labels], [])
        for k in range(groups.n, max(groups.n - 3, 0), -1)
    ]


def maximise_modularity(
    level: Level, cost: Cost, effort: Effort | None, rng: np.random.Generator
) -> Array:
    """Labels of connected groups."""
    announce("Searching for groups")
    rounds, restarts = (2 * effort.cycles, 2 * effort.restarts) if effort else (1, 1)

    def search(own_rng: np.random.Generator) -> tuple[float, Array]:
        refiner = Refiner(cost, None, 0, own_rng)
        labels, value = np.arange(level.n, dtype=np.int32), np.inf
        for _ in range(rounds):
            labels = _round(refiner, level, labels)
            before, value = value, score(level, cost, labels).value
            if before - value < WORTHWHILE_GAIN * cost.total_mass:
                break
        return value, labels

    found = run_each(search, rng.spawn(restarts), threaded=level.n > 500)
    best, *others = (labels for _, labels in sorted(found, key=lambda pair: pair[0]))
    for other in others:
        best = Refiner(cost, None, 0, rng).cycle(level, best, other)
    # Two pieces of one group always score better apart.
    return find_components(level.W, best).labels


def _round(refiner: Refiner, level: Level, labels: Array) -> Array:
    """Move nodes, gather each group's nodes into clusters, and do the same with those."""
    ladder = []
    while True:  # each turn shrinks the graph
        labels = refiner.improve(level, labels)
        if (clusters := refiner.cluster(level, labels)) is None:
            break
        ladder.append(clusters)
        level, labels = level.contract(clusters), inherit(labels, clusters)
    for clusters in reversed(ladder):
        labels = labels[clusters]
    return labels

"""Modularity with the number of groups left free, in the manner of the Leiden algorithm."""

from functools import partial

import numpy as np

from ...graph.components import find_components
from ...graph.csr import SPAN_ENTRIES
from ...multilevel.coarsen import inherit, renumber
from ...multilevel.level import Level
from ...runtime.arrays import Array
from ...runtime.progress import announce
from ...runtime.threads import run_each
from ..cost import score, value
from ..effort import Effort
from ..initial.ladder import GAIN_DOWN, Ladder
from ..objectives.modularity import Modularity, modularity_cost
from ..refinement.vcycle import Refiner
from ..selection.merit import by_modularity
from ..task import Task
from .division import Division
from .runners_up import with_runners_up


def divide_by_modularity(task: Task, resolution: float, rng: np.random.Generator) -> Division:
    """The task's objective only weighs the edges."""
    labels = maximise_modularity(task.level, resolution, task.effort, rng)
    choice = "left free" if resolution == 1 else f"left free at resolution {resolution:g}"
    division = Division(labels, task.in_scraps(labels), choice, model=Modularity.description)
    return with_runners_up(division, partial(by_modularity, resolution))


def maximise_modularity(
    level: Level, resolution: float, effort: Effort | None, rng: np.random.Generator
) -> Array:
    """Labels of connected groups. Each search is Louvain's, and then Leiden's rounds."""
    announce("Searching for groups")
    cost = modularity_cost(float(level.mass.sum()) or 1.0, resolution)
    rounds, restarts = (effort.rounds, 2 * effort.restarts) if effort else (0, 1)
    if restarts <= 2 and len(level.W.indices) > SPAN_ENTRIES:
        rounds = 0  # they gain under 1% in three times the time, which a large graph would feel

    def search(own_rng: np.random.Generator) -> tuple[float, Array]:
        groups = Ladder((level,)).climb(resolution, own_rng).draft(resolution).refined()
        labels, loss = renumber(groups.labels), value(cost, groups.totals())
        for _ in range(rounds):
            labels = _round(Refiner(cost, None, 0, own_rng), level, labels)
            before, loss = loss, score(level, cost, labels).value
            if before - loss < GAIN_DOWN * cost.total_mass:
                break
        return loss, labels

    found = run_each(search, rng.spawn(restarts), threaded=level.is_large)
    best, *others = (labels for _, labels in sorted(found, key=lambda pair: pair[0]))
    for other in others if rounds else ():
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

"""Choose the number of groups.

In a geometric graph, a wide gap in the spectrum decides. Otherwise the candidates, from the
spectrum and from modularity with k left free, are ranked by how far they compress the graph.
"""

import numpy as np

from ...graph.components import find_components
from ...multilevel.coarsen import inherit
from ...multilevel.level import Level
from ...runtime.arrays import Array
from ..cost import PENALISED, Cost, cuts_and_volumes
from ..drivers.components import Plan, find_fragments, plan_components
from ..drivers.divide import Divider, Division
from ..drivers.modularity import maximise_modularity
from ..initial.agglomeration import merge_down
from ..objectives import blockmodel
from ..objectives.blockmodel import Compression
from ..refinement.recombination import settle
from ..refinement.vcycle import sever
from ..task import Task
from .gaps import WINDOW, count_outliers, rank_by_gap

# Halving the tiles of a chain doubles the cut, and those of a mesh do less.
TILE_GROWTH = 2.5
# A group with more than this share and number of nodes outside its main piece is really two.
STRAY_SHARE, FEW_STRAYS = 0.2, 4
# Without a k, a component is a fragment if it would be one among this many groups.
FRAGMENT_K = 8
# The merge path is sampled at values of k this far apart.
PATH_STEP = 0.85
# The resolution rises, at least twofold each time, while the groups get better.
RESOLUTIONS = 4
# Each candidate from the spectrum costs a partition, while the others come almost free.
GAP_CANDIDATES, MOST_CANDIDATES = 3, 5


def choose_groups(divider: Divider) -> list[Division]:
    """Divisions with different k, the best first. The task's objective is "community"."""
    task = divider.task
    fragments = find_fragments(task, min(FRAGMENT_K, int(task.components.sizes.max())))
    plan = Plan(~fragments, fragments, 0)
    core = divider.core(plan)
    if not len(core.level.W.indices):
        return [divider.divide(1)]
    pieces = len(core.components)
    by_gap: list[int] = []
    counts = list(range(max(2, pieces), min(pieces + 2 * WINDOW, core.level.n // 2)))
    if core.is_geometric and counts and pieces <= 4 * WINDOW:
        by_gap, is_wide = rank_by_gap(divider, plan, counts)
        if is_wide:
            return list(map(divider.divide, by_gap[:GAP_CANDIDATES]))

    outliers = count_outliers(core, divider.rng)
    compression = Compression(core.level.W)
    candidates = _by_modularity(core, compression, divider.rng)
    if max(1, len(core.components) - 1) < outliers < WINDOW:
        candidates.append(Divider(core, divider.rng).divide(outliers).labels)
    candidates = [found for found in candidates if _holds_together(core.level, found)] or candidates
    # Components that are not fragments are never merged.
    ranked = _rank(
        core.level, [found for found in candidates if found.max() + 1 >= pieces], compression
    )
    if by_gap and ranked and _are_tiles(core, ranked[0]):
        return list(map(divider.divide, by_gap[:GAP_CANDIDATES]))
    whole = core.components.labels
    if not ranked or (outliers <= 1 and compression(core.level, ranked[0]) <= 0):
        ranked = [whole, *(labels for labels in ranked if labels.max() != whole.max())]
    counts = [int(labels.max()) + 1 for labels in ranked[:MOST_CANDIDATES]]
    return [
        divider.complete(plan._replace(k=k), k, labels, [])
        for k, labels in zip(counts, ranked, strict=False)
    ]


def rank_counts(divider: Divider, counts: list[int]) -> list[int] | None:
    """The caller's values of k, the best first, if the spectrum can rank them."""
    plan = plan_components(divider.task, min(max(counts) + 1, divider.task.level.n))
    return (
        rank_by_gap(divider, plan, counts)[0]
        if plan.k > 1 and divider.core(plan).is_geometric
        else None
    )


def rank_divisions(level: Level, divisions: list[Division]) -> list[Division]:
    """The one that compresses the graph most first."""
    if not len(level.W.indices):
        return divisions[::-1]
    compression = Compression(level.W)
    return sorted(divisions, key=lambda found: -compression(level, found.labels))


def _rank(level: Level, candidates: list[Array], compression: Compression) -> list[Array]:
    """The best candidate for each k above 1, the one that compresses most first."""
    best: dict[int, Array] = {}
    for labels in sorted(candidates, key=lambda labels: -compression(level, labels)):
        best.setdefault(int(labels.max()) + 1, labels)
    best.pop(1, None)
    return list(best.values())


def _holds_together(level: Level, labels: Array) -> bool:
    """Whether each group is one connected piece, but for a few strays."""
    pieces = find_components(level.W, labels)
    largest = np.zeros(labels.max() + 1, int)
    np.maximum.at(largest, inherit(labels, pieces.labels), pieces.sizes)
    sizes = np.bincount(labels)
    return bool((sizes - largest <= np.maximum(STRAY_SHARE * sizes, FEW_STRAYS)).all())


def _are_tiles(core: Task, labels: Array) -> bool:
    """Whether the groups merely tile a uniform shape, so that halving them cuts little more."""
    level, k = core.level, int(labels.max()) + 1
    total = float(level.mass.sum())
    halves = merge_down(
        sever(level, labels), Cost(PENALISED, total, k / total), 2 * k, adjacent_only=True
    )
    # Edges, not weights: tiles end wherever the weights happen to be light.
    rows = level.W.rows()
    after, before = (np.count_nonzero(x[rows] != x[level.W.indices]) for x in (halves, labels))
    return bool(after < TILE_GROWTH * before)


def _by_modularity(core: Task, compression: Compression, rng: np.random.Generator) -> list[Array]:
    """Free-k partitions at the plain and at fitted resolutions, and the best of their merges."""
    level, total = core.level, float(core.level.mass.sum())
    effort = core.effort and core.effort._replace(cycles=(core.effort.cycles + 1) // 2)
    found, resolution = [], 1.0
    for _ in range(RESOLUTIONS):
        cost = Cost(PENALISED, total, resolution / total)
        found.append(maximise_modularity(level, cost, effort, rng))
        fitted = blockmodel.resolution(*cuts_and_volumes(level, found[-1]))
        if fitted < resolution or (_rank(level, found, compression) or found)[0] is not found[-1]:
            break
        resolution = max(fitted, 2 * resolution)
    finest = (_rank(level, found, compression) or found)[0]

    path, merged, groups = [], np.arange(finest.max() + 1, dtype=np.int32), level.contract(finest)
    quotient = groups
    while quotient.n > 2:
        step = merge_down(quotient, cost, max(2, min(quotient.n - 1, int(PATH_STEP * quotient.n))))
        if step.max() + 1 == quotient.n:
            break
        merged, quotient = step[merged], quotient.contract(step)
        path.append(merged)
    for merged in _rank(groups, path, compression)[:2]:
        labels = merged[finest]
        found.append(core.refiner(level, labels, rng).improve(level, labels))
    return [settle(core, labels) for labels in found]

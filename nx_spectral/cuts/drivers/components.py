"""Disconnected graphs: which components to cut, and where the whole ones go."""

import heapq
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import numpy as np

from ...multilevel.coarsen import inherit
from ...runtime.arrays import Array
from ..cost import group_totals
from ..initial.agglomeration import merge_down
from ..task import Task


class Plan(NamedTuple):
    """Two masks of components, and how many groups the first is cut into."""

    to_cut: Array
    fragments: Array  # those that get no group
    k: int


def plan_components(task: Task, k: int, score_of: Callable[[int], float]) -> Plan:
    """`score_of` is as `scores_by_count` gives it."""
    census, nodes = task.census, task.components.sizes
    if len(task.limits):
        fragments = task.objective.scraps(census, k)
    else:
        fragments = task.objective.leftovers(census, k, score_of)
    if nodes[~fragments].sum() < k:  # the rest must have a node for each group
        order = census.ranks.argsort()
        fragments &= (nodes[order].cumsum() - nodes[order] >= k)[census.ranks]
    major = ~fragments
    # With enough components for the groups, no edge need be cut.
    to_cut = major & (nodes > 1) & (np.count_nonzero(major) < k)
    needed = 0
    if len(task.limits):
        limit = task.limits.max()
        to_cut |= census.sizes > limit
        needed = min(k, int(np.ceil(census.sizes[to_cut] / limit).sum()))
    left = k - int(np.count_nonzero(major & ~to_cut))
    return Plan(to_cut, fragments & ~to_cut, max(left, needed) if to_cut.any() else 0)


def scores_by_count(task: Task, clusters: Array, k: int) -> Callable[[int], float]:
    """The score if so many of the heaviest components share k groups, merged from `clusters`."""
    coarse, objective = task.level.contract(clusters), task.objective
    ranks = task.census.ranks[inherit(task.components.labels, clusters)]

    @cache
    def score_of(count: int) -> float:
        kept = coarse.part(np.flatnonzero(ranks < count))
        if kept.n < k:
            return np.inf
        merged = merge_down(kept, objective.merging_cost(coarse.totals()), k, adjacent_only=True)
        totals = group_totals(kept, merged)
        totals[:, totals[2].argmax()] += coarse.totals()[:, ranks >= count].sum(axis=1)
        return objective.score(totals)

    return score_of


def place_whole_components(task: Task, plan: Plan, k: int, cut_labels: Array) -> Array:
    """Labels for all nodes, given those of the components that were cut.

    Whole components go, largest first, to the group that has most room. Unless a size limit
    forbids it, all fragments join the largest group, whose character they change least.
    """
    if plan.to_cut.all():
        return cut_labels
    sizes, components = task.census.sizes, task.components.labels
    is_cut = plan.to_cut[components]
    loads = np.bincount(cut_labels, task.level.size[is_cut], k)
    leftovers = plan.fragments & (not len(task.limits))
    packed = np.flatnonzero(~plan.to_cut & ~leftovers)
    packed = packed[np.argsort(-sizes[packed], kind="stable")]
    # An empty group comes first whatever its room, since none may stay empty.
    room = (task.limits if len(task.limits) else 0) - loads
    queue = sorted(zip((loads > 0).tolist(), (-room).tolist(), range(k), strict=True))
    homes = np.zeros(len(sizes), np.int32)
    for component, size in zip(packed.tolist(), sizes[packed].tolist(), strict=True):
        _, fullness, group = queue[0]
        homes[component] = group
        heapq.heapreplace(queue, (True, fullness + size, group))
    homes[leftovers] = max(queue, key=lambda entry: (entry[1], -entry[2]))[2]
    labels = homes[components]
    labels[is_cut] = cut_labels
    return labels

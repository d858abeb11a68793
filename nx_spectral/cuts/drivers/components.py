"""Disconnected graphs: which components to cut, and where the whole ones go."""

import heapq
from typing import NamedTuple

import numpy as np

from ...runtime.arrays import Array
from ..objectives import COMMUNITY
from ..task import Task

# A fragment is under this share of the largest component, and of an average group of the larger.
FRAGMENT_SHARE = 0.25
# In a geometric graph a gap is strong evidence, so a fragment must also be tiny: under this
# share of the largest component, or smaller than any cluster of a usual neighbour graph.
GEOMETRIC_FRAGMENT_SHARE, SMALLEST_CLUSTER = 0.01, 15


class Plan(NamedTuple):
    """Two masks of components, and how many groups the first is cut into."""

    to_cut: Array
    fragments: Array
    k: int


def plan_components(task: Task, k: int) -> Plan:
    sizes = task.components.sizes
    fragments = find_fragments(task, k) if task.objective.communal else np.zeros(len(sizes), bool)
    major = ~fragments
    # With enough components for the groups, no edge need be cut.
    to_cut = major & (sizes > 1) & (np.count_nonzero(major) < k)
    needed = 0
    if len(task.limits):
        limit = task.limits.max()
        to_cut |= sizes > limit
        needed = min(k, int(np.ceil(sizes[to_cut] / limit).sum()))
    left = k - int(np.count_nonzero(major & ~to_cut))
    return Plan(to_cut, fragments & ~to_cut, max(left, needed) if to_cut.any() else 0)


def find_fragments(task: Task, k: int) -> Array:
    sizes = task.components.sizes
    order = np.argsort(-sizes, kind="stable")
    ranked = sizes[order]
    larger = np.cumsum(ranked) - ranked
    small = ranked < FRAGMENT_SHARE * np.minimum(larger / k, ranked[0])
    if small.any() and task.is_geometric:
        small &= ranked < max(GEOMETRIC_FRAGMENT_SHARE * ranked[0], SMALLEST_CLUSTER)
    small |= ranked == 1
    fragments = np.empty(len(sizes), bool)
    fragments[order] = small & (larger >= k)  # the rest must have a node for each group
    return fragments


def place_whole_components(task: Task, plan: Plan, k: int, cut_labels: Array) -> Array:
    """Labels for all nodes, given those of the components that were cut.

    Whole components go, largest first, to the group that has most room. Under "community" and
    no size limit, fragments join the largest group instead, whose character they change least,
    unless they are so many that they would swamp it.
    """
    components = task.components
    if plan.to_cut.all():
        return cut_labels
    loads = np.bincount(cut_labels, minlength=k)
    few = components.sizes[plan.fragments].sum() <= FRAGMENT_SHARE * task.level.n
    stowaways = plan.fragments & (task.objective == COMMUNITY and few and not len(task.limits))
    packed = np.flatnonzero(~plan.to_cut & ~stowaways)
    packed = packed[np.argsort(-components.sizes[packed], kind="stable")]
    # An empty group comes first whatever its room, since none may stay empty.
    room = (task.limits if len(task.limits) else 0) - loads
    queue = sorted(zip((loads > 0).tolist(), (-room).tolist(), range(k), strict=True))
    homes = np.zeros(len(components), np.int32)
    for component, size in zip(packed.tolist(), components.sizes[packed].tolist(), strict=True):
        _, fullness, group = queue[0]
        homes[component] = group
        heapq.heapreplace(queue, (True, fullness + size, group))
    homes[stowaways] = max(queue, key=lambda entry: (entry[1], -entry[2]))[2]
    labels = homes[components.labels]
    labels[plan.to_cut[components.labels]] = cut_labels
    return labels

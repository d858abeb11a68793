"""A graph cannot say which of its components belong together, but the points can."""

import numpy as np
from scipy.cluster.hierarchy import DisjointSet

from ...multilevel.coarsen import inherit, renumber
from ...runtime.arrays import Array
from ..cost import leaving_weight
from ..task import Task
from .division import Division


def join_nearest(task: Task, division: Division, bridges: Array) -> Division:
    """Each stray component, and each component too many, goes with the nearest.

    This is single linkage along the `bridges`, which stops at the division's number of groups.
    """
    labels, components = division.labels, task.components.labels
    k = len(np.unique(labels[~division.fragments]))
    strays = division.fragments & task.objective.scraps(task.census, k)[components]
    # What moves as a whole: each group that came from a cut, or else each component.
    was_cut = leaving_weight(task.level.W, labels).any()
    units = renumber(np.where(strays, division.k + components, labels)) if was_cut else components
    is_settled = inherit(~strays, units).astype(bool)
    sets, surplus = DisjointSet(range(len(is_settled))), is_settled.sum() - k
    for first, second in units[bridges].tolist():
        ends = [sets[first], sets[second]]
        if is_settled[ends].all():
            if not surplus or ends[0] == ends[1]:
                continue
            surplus -= 1
        is_settled[ends] = is_settled[ends].any()
        sets.merge(*ends)
    homes = np.array([sets[unit] for unit in range(len(is_settled))])
    return division._replace(labels=renumber(homes[units]), fragments=strays)

"""Improve a partition of one level: meet the limits, descend, then climb."""

import numpy as np

from ...multilevel.level import Level
from ...runtime.arrays import Array
from ...runtime.heap import new_heap
from ..cost import Cost, excess, terms, ties_and_totals
from .climbing import Offers, climb, shed_overload
from .greedy import LEAST_GAIN, descend, shuffled
from .moves import Groups


def improve(
    level: Level,
    cost: Cost,
    labels: Array,
    k: int | None,
    climbing: float,
    rng: np.random.Generator,
    movable: Array | None = None,
    *,
    may_empty: bool = False,
) -> None:
    """Lower the overload, then the cost, of `labels` in place. With k None, groups may come and go.

    `climbing` is how many edges may be visited in searches through worse partitions. Without
    those, moves can be confined to the `movable` nodes, and k groups `may_empty`.
    """
    nodes = np.arange(level.n) if movable is None else movable
    places = k or min(level.n, int(labels.max()) * 2 + 8) + 1
    inside, totals = ties_and_totals(level, labels, places)
    groups = Groups.of(labels, totals)
    least = LEAST_GAIN * abs(float(terms(cost, groups.cut, groups.mass).sum()))
    if excess(cost.limits, totals):
        shed_overload(level, cost, groups, Offers.none(labels, inside), new_heap(level.n), nodes)
    order = shuffled(nodes, rng)
    descend(level, cost, groups, order, _on_boundary(level, inside), least, 0.0, may_empty or not k)
    if not (k and climbing):
        return
    offers, heap = Offers.none(labels, ties_and_totals(level, labels, k)[0]), new_heap(level.n)
    while climbing > 0:
        seeds = shuffled(np.flatnonzero(_on_boundary(level, offers.inside)), rng)
        gained, visited = climb(level, cost, groups, offers, heap, seeds, least, climbing)
        climbing = climbing - visited if gained else 0


def _on_boundary(level: Level, inside: Array) -> Array:
    return (inside + level.leak < level.outer * (1 - 1e-12)) | (inside == 0)

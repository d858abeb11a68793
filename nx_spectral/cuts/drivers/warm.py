"""Groups from earlier ones: place the new nodes, and move those that no longer fit."""

import numpy as np
from scipy.sparse import csgraph

from ...graph.overlaps import overlaps
from ...multilevel.coarsen import renumber
from ...runtime.arrays import Array
from ..initial.agglomeration import merge_down
from ..refinement.connection import connected
from ..refinement.vcycle import overlay
from ..task import Task
from .division import Division

FROM_START = "taken from the start"


def divide_from(task: Task, start: Array, k: int | None, rng: np.random.Generator) -> Division:
    """`start` is -1 for a new node. With k given, there may be fewer groups, but no more."""
    labels = _with_newcomers(task, start)
    if k is None:
        labels = _in_each_component(task, labels)
    elif labels.max() >= k:
        groups = task.level.contract(labels)
        labels = merge_down(groups, task.objective.merging_cost(groups.totals()), k)[labels]
    labels = task.descend(labels, rng)
    if k is None:
        labels = connected(task, renumber(task.finish(labels)))
        return Division(labels, task.in_scraps(labels), FROM_START)
    return Division(task.last_step(labels), np.zeros(task.level.n, bool))


def share_kept(start: Array, labels: Array) -> float:
    """The share of all nodes that are still with most of their earlier group."""
    return float(overlaps(start, labels).max(axis=1).sum()) / len(labels)


def _with_newcomers(task: Task, start: Array) -> Array:
    """Each new node joins the nearest old one. A new component is a group."""
    if (start >= 0).all():
        return renumber(start)
    *_, nearest = csgraph.dijkstra(
        task.level.W.to_scipy(), indices=np.flatnonzero(start >= 0),
        unweighted=True, min_only=True, return_predecessors=True,
    )  # fmt: skip
    apart = start.max() + 1 + task.components.labels
    return renumber(np.where(nearest >= 0, start[nearest.clip(0)], apart))


def _in_each_component(task: Task, labels: Array) -> Array:
    """A group that spans components becomes one in each."""
    return (
        labels if len(task.components) == 1 else renumber(overlay(labels, task.components.labels))
    )

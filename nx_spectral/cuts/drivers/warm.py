"""Groups from earlier ones: place the new nodes, and move those that no longer fit."""

import numpy as np
from scipy.sparse import csgraph

from ...graph.overlaps import overlaps
from ...multilevel.coarsen import inherit, renumber
from ...multilevel.level import Level
from ...runtime.arrays import Array
from ..cost import group_totals, ties_and_totals
from ..initial.agglomeration import merge_down
from ..objectives.block_model import resolution
from ..refinement.connection import connected
from ..refinement.vcycle import overlay
from ..task import Task
from .division import Division

FROM_START = "taken from the start"
# Searches differ by chance, but by less than this share of a group's volume in modularity.
CLEAR_GAIN = 0.05


def divide_from(task: Task, start: Array, rng: np.random.Generator) -> Division:
    """With k free, so that each group is connected. `start` is -1 for a new node."""
    labels = task.descend(_in_each_component(task, _with_newcomers(task, start)), rng)
    labels = connected(task, renumber(task.finish(labels)))
    return Division(labels, task.in_scraps(labels), FROM_START)


def divide_into_k_from(task: Task, start: Array, k: int, rng: np.random.Generator) -> Division:
    """No more than k groups. Unless sizes are limited, scraps join the largest."""
    is_scrap = task.objective.scraps(task.census, k) & (not len(task.limits))
    fragments = (is_scrap & ~is_scrap.all())[task.components.labels]
    core = task.on(np.flatnonzero(~fragments))
    found = _with_newcomers(core, start[~fragments])
    if found.max() >= k:
        groups = core.level.contract(found)
        found = merge_down(groups, core.objective.merging_cost(groups.totals()), k)[found]
    found = core.last_step(core.descend(found, rng))
    labels = np.full(task.level.n, np.bincount(found).argmax(), np.int32)
    labels[~fragments] = found
    return Division(labels, fragments)


def with_clear_gains(level: Level, old: Array, new: Array) -> Array:
    """A start: the `old` groups, but for those `new` ones that clearly gain modularity.

    Each is judged alone, so that one split or merge does not bring a search's other whims with it.
    """
    cells = renumber(overlay(old, new))
    coarse = level.contract(cells)
    penalty = resolution(group_totals(level, old)) / (float(level.mass.sum()) or 1.0)

    def pull(labels: Array) -> Array:
        """Each cell's weight to the rest of its group, less what chance would give."""
        homes = inherit(labels, cells)
        ties, (_, volumes, _) = ties_and_totals(coarse, homes, int(homes.max()) + 1)
        return ties - penalty * coarse.mass * (volumes[homes] - coarse.mass)

    gains = np.bincount(inherit(new, cells), pull(new) - 2 * pull(old))
    is_taken = (gains > CLEAR_GAIN * np.bincount(new, level.mass))[new]
    # The few that a group leaves behind go wherever their neighbours are.
    is_left = (np.bincount(old, ~is_taken) < np.bincount(old) / 4)[old]
    return np.where(is_taken, old.max() + 1 + new, np.where(is_left, -1, old)).astype(np.int32)


def share_kept(start: Array, labels: Array) -> float:
    """The share of all nodes that are still with most of their earlier group."""
    return float(overlaps(start, labels).max(axis=1).sum()) / len(labels)


def _with_newcomers(task: Task, start: Array) -> Array:
    """Each new node joins the nearest old one. A new component is a group."""
    if (start >= 0).all():
        return renumber(start)
    if (start < 0).all():
        return task.components.labels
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

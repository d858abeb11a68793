"""Groups from earlier ones: place the new nodes, and move those that no longer fit."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csgraph

from ...graph.csr import Csr
from ...multilevel.coarsen import inherit, renumber
from ...multilevel.level import Level
from ...runtime.arrays import Array
from ..cost import group_totals, ties_and_totals
from ..initial.agglomeration import merge_down
from ..initial.ladder import Ladder
from ..objectives.block_model import resolution
from ..refinement.beliefs import LEAST_TIE
from ..refinement.connection import connected
from ..refinement.vcycle import overlay
from ..task import Task
from .division import Division

FROM_START = "taken from the start"
# A start fits while no more than this share of the volume is new or would move.
MOST_CHANGED = 0.2
# So many rounds let a node that leaves take along those that hang on it.
FOLLOWING = 3
# Searches differ by chance, but by less than this share of a group's volume in modularity.
CLEAR_GAIN = 0.05
# A group that keeps under this share of its nodes is gone, and they join their neighbours.
REMNANT = 0.25


class Warm(NamedTuple):
    division: Division
    fits: bool  # whether the start still describes the graph


def divide_from(task: Task, start: Array, rng: np.random.Generator) -> Warm:
    """With k free, so that each group is connected. `start` is -1 for a new node."""
    placed = _in_each_component(task, _with_newcomers(task, _with_own_groups(task, start, rng)))
    labels, fits = _settled(task, placed, start < 0, rng)
    labels = connected(task, renumber(labels))
    return Warm(Division(labels, task.in_scraps(labels), FROM_START), fits)


def divide_into_k_from(task: Task, start: Array, k: int, rng: np.random.Generator) -> Warm:
    """No more than k groups. Unless sizes are limited, scraps join the largest."""
    is_scrap = task.objective.scraps(task.census, k) & (not len(task.limits))
    fragments = (is_scrap & ~is_scrap.all())[task.components.labels]
    core = task.on(np.flatnonzero(~fragments))
    placed = _with_newcomers(core, start[~fragments])
    if placed.max() >= k:
        groups = core.level.contract(placed)
        placed = merge_down(groups, core.objective.merging_cost(groups.totals()), k)[placed]
    found, fits = _settled(core, placed, start[~fragments] < 0, rng)
    labels = np.full(task.level.n, np.bincount(found).argmax(), np.int32)
    labels[~fragments] = found
    return Warm(Division(renumber(labels), fragments), fits)


def _settled(
    task: Task, placed: Array, is_new: Array, rng: np.random.Generator
) -> tuple[Array, bool]:
    """The labels after moves, and whether few had to move."""
    level = task.level
    moved = task.descend(placed, rng, may_empty=task.objective.communal and not task.geometric)
    # A start that is nearly all one group says nothing of what may have formed inside it.
    changed, total = level.outer @ ((moved != placed) | is_new), level.outer.sum()
    outside_largest = total - np.bincount(moved, level.outer).max()
    fits = bool(changed <= MOST_CHANGED * total < outside_largest)
    if not (fits and task.ends_with_beliefs):
        return moved, fits
    return _without_close_calls(level.W, placed, moved, is_new), fits


def _without_close_calls(W: Csr, placed: Array, moved: Array, is_new: Array) -> Array:
    """Only new nodes move, and those whose own group has lost its hold on them.

    The likeliest groups are not those that moves settle on, so even an unchanged graph would drift.
    """
    labels = np.where(is_new, moved, placed)
    nodes = np.flatnonzero(labels != moved)
    edges = W.to_scipy()[nodes].tocoo()
    for _ in range(FOLLOWING):
        own, wanted = (
            np.bincount(
                edges.row, edges.data * (labels[edges.col] == x[nodes][edges.row]), len(nodes)
            )
            for x in (labels, moved)
        )
        leaving = nodes[own < LEAST_TIE * wanted]
        labels[leaving] = moved[leaving]
    return labels


def _with_own_groups(task: Task, start: Array, rng: np.random.Generator) -> Array:
    """New nodes that clearly belong with each other are a group."""
    if not 0 < len(new := np.flatnonzero(start < 0)) < len(start):
        return start
    level, joined = task.level._replace(mass=task.level.outer), _with_newcomers(task, start)
    apart = joined.copy()
    apart[new] = joined.max() + 1 + Ladder((level.part(new),)).climb(1.0, rng).labels
    return with_clear_gains(level, joined, renumber(apart))


def with_clear_gains(level: Level, old: Array, new: Array) -> Array:
    """A start: the `old` groups, but for those `new` ones that clearly gain modularity.

    Each is judged alone, so that one split or merge does not bring a search's other whims with it.
    """
    level, cells = level._replace(mass=level.outer), renumber(overlay(old, new))
    coarse = level.contract(cells)
    penalty = resolution(group_totals(level, old)) / (float(level.mass.sum()) or 1.0)

    def pull(labels: Array) -> Array:
        """Each cell's weight to the rest of its group, less what chance would give."""
        homes = inherit(labels, cells)
        ties, (_, volumes, _) = ties_and_totals(coarse, homes, int(homes.max()) + 1)
        return ties - penalty * coarse.mass * (volumes[homes] - coarse.mass)

    gains = np.bincount(inherit(new, cells), pull(new) - 2 * pull(old))
    is_taken = (gains > CLEAR_GAIN * np.bincount(new, level.mass))[new]
    is_left = (np.bincount(old, ~is_taken) < REMNANT * np.bincount(old))[old]
    return np.where(is_taken, old.max() + 1 + new, np.where(is_left, -1, old)).astype(np.int32)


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

"""Coarser and finer groups, nested with given ones, along the path of resolutions."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import compress

import numpy as np

from ...graph.components import find_components, members
from ...multilevel.coarsen import renumber
from ...multilevel.level import Level
from ...options import integer_seed
from ...runtime.arrays import Array
from ..initial.ladder import Ladder
from ..initial.path import FALLING
from ..initial.start import MANY_GROUPS
from ..objectives.block_model import resolution
from ..refinement.connection import connected
from ..refinement.moves import Groups
from ..refinement.vcycle import sever
from ..selection.compression import Compression
from ..task import Task
from .candidates import Candidates
from .division import Division

# Levels whose numbers of groups are nearer than this tell the same story.
LEAST_STEP = 1.25
# Finer groups are noise once they have lost this share of the best saving.
LOST_SAVING = 0.25


def nested_levels(task: Task, given: Division, rng: np.random.Generator) -> list[Division]:
    """From coarse to fine, `given` among them. The `task` is the block model's."""
    if not len(nodes := np.flatnonzero(~given.fragments & (task.level.mass > 0))):
        return [given]
    core, own = task.on(nodes), renumber(given.labels[nodes])
    path = [*_merging(core.level, own, rng), *_splitting(core, own, rng)]
    found = [given]
    for labels in _steadiest(path, int(own.max()) + 1):
        found.append(Division(_with_the_rest(given, nodes, labels), given.fragments, "of a level"))
    return sorted(found, key=lambda division: division.k)


def _merging(level: Level, labels: Array, rng: np.random.Generator) -> Iterator[Array]:
    """As the resolution falls from the groups' own, down to the last cut."""
    ladder = Ladder((level.contract(labels),))
    scale = resolution(ladder.totals())
    for share in FALLING:
        if (ladder := ladder.climb(scale * share, rng)).top.n == 1:
            return
        yield ladder.labels[labels]


def _splitting(task: Task, labels: Array, rng: np.random.Generator) -> Iterator[Array]:
    """As the resolution rises, for as long as the groups describe the graph well."""
    level, saving = task.level, Compression(task.level)
    if labels.max() < MANY_GROUPS:  # the path alone would blur faint subgroups
        yield (labels := _subgroups(task, labels, integer_seed(rng)))
    groups = Groups.on(level, labels)
    scale, best = resolution(groups.totals()), max(saving(groups), 0)
    for share in FALLING:
        inside = sever(level, labels)
        groups = Ladder((inside,)).climb(scale / share, rng).draft(scale / share).refined()
        labels = _without_crumbs(replace(task, level=inside), renumber(groups.labels))
        best = max(best, saved := saving(Groups.on(level, labels)))
        if saved <= (1 - LOST_SAVING) * best:
            return
        yield labels


def _subgroups(task: Task, labels: Array, seed: int) -> Array:
    """Each group is searched as a graph of its own, and cut if the parts pay for their names."""
    apart = replace(task, level=task.objective.alone(sever(task.level, labels)))
    finer = apart.components.labels.copy()
    for nodes in compress(members(finer), apart.census.is_divisible()):
        candidates = Candidates(apart.on(nodes), seed)
        if candidates.saving(best := candidates.with_any_count()[0]) > 0:
            finer[nodes] = finer.max() + 1 + _without_crumbs(candidates.task, renumber(best.labels))
    return renumber(finer)


def _without_crumbs(task: Task, labels: Array) -> Array:
    """Each node in its likeliest group, and each group in one piece."""
    labels = connected(task, renumber(task.finish(labels)))
    return find_components(task.level.W, labels).labels


def _steadiest(path: list[Array], k: int) -> list[Array]:
    """Levels that stand apart from each other and from k. Those that last longest come first."""
    by_count = {int(labels.max()) + 1: labels for labels in reversed(path)}
    kept = [k]
    for count, _ in Counter(int(labels.max()) + 1 for labels in path).most_common():
        if all(max(count / other, other / count) >= LEAST_STEP for other in kept):
            kept.append(count)
    return [by_count[count] for count in kept[1:]]


def _with_the_rest(given: Division, nodes: Array, labels: Array) -> Array:
    """The other nodes keep their groups, and follow the first of `nodes` in one that changed."""
    heirs = labels.max() + 1 + np.arange(given.k)
    groups, firsts = np.unique(given.labels[nodes], return_index=True)
    heirs[groups] = labels[firsts]
    everyone = heirs[given.labels]
    everyone[nodes] = labels
    return renumber(everyone)

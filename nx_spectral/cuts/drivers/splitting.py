"""Cut one group further, and leave the others as they are."""

from dataclasses import replace

import numpy as np

from ...multilevel.level import Level
from ..objectives import objective_for
from ..task import Task
from .choose import choose_groups
from .divide import Divider
from .division import Division
from .recursive import part_task

SPLIT = "set by a split"
CHANCE_SPLIT = "set by a split that is no better than those of random graphs"


def split_group(
    task: Task, whole: Division, group: int, k: int | None, rng: np.random.Generator
) -> Division:
    """Its first part keeps its number. With k None, a group without subgroups is halved."""
    nodes, choice = np.flatnonzero(whole.labels == group), SPLIT
    part = replace(part_task(task, task.level.part(nodes)), rounding=None)
    if k is None:
        count = _subgroups(part, rng)
        k, choice = max(count, 2), SPLIT if count > 1 else CHANCE_SPLIT
    found = Divider(part, rng, recursive=bool(whole.paths)).divide(k)
    labels, fragments, paths = whole.labels.copy(), whole.fragments.copy(), None
    labels[nodes] = np.where(found.labels == 0, group, whole.k - 1 + found.labels)
    fragments[nodes] &= found.fragments
    if whole.paths and found.paths:
        first, *others = (whole.paths[group] + path for path in found.paths)
        paths = [*whole.paths[:group], first, *whole.paths[group + 1 :], *others]
    return Division(labels, fragments, choice, paths)


def _subgroups(part: Task, rng: np.random.Generator) -> int:
    """How many communities there are in the part alone, fragments aside."""
    objective = objective_for("community", part.geometric)
    level = Level.of(part.level.W, part.level.W.row_sums())
    chosen = choose_groups(Divider(replace(part, level=level, objective=objective), rng))
    return len(np.unique(chosen.labels[~chosen.fragments]))

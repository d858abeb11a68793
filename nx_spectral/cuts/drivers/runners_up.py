"""The divisions that come next where k was chosen."""

from collections.abc import Sequence
from functools import partial

from ...multilevel.coarsen import renumber
from ...runtime.arrays import Array
from ..initial.agglomeration import merge_down
from ..refinement.connection import connected
from ..selection.merit import Judge, as_judged
from ..task import Task
from .division import SHORTLIST, Division

# Some nodes, and other labels for them.
Rival = tuple[Array, Array]


def with_runners_up(chosen: Division, judge: Judge, rivals: Sequence[Rival] = ()) -> Division:
    """They are the `rivals` and then merges of the chosen groups, as far as they differ in k."""
    return chosen._replace(runners_up=partial(_finish, chosen, judge, rivals), judge=judge)


def first_of(divisions: list[Division]) -> Division:
    """With the others, which are finished, as its runners-up."""
    return divisions[0]._replace(runners_up=partial(as_they_are, divisions[1:]))


def as_on(task: Task, division: Division) -> Judge | None:
    """Its score on `task`, for a division that will stand for it on another."""
    return division.judge and partial(as_judged, division.judge(task, division.labels))


def _finish(chosen: Division, judge: Judge, rivals: Sequence[Rival], task: Task) -> list[Division]:
    found = [chosen.labels]
    for nodes, others in rivals:
        labels = chosen.labels.copy()
        labels[nodes] = labels.max() + 1 + others
        found.append(connected(task, renumber(labels)))
    groups = task.level.contract(chosen.labels)
    cost = task.objective.merging_cost(groups.totals())
    for k in range(groups.n - 1, max(groups.n - SHORTLIST, 0), -1):
        found.append(merge_down(groups, cost, k, adjacent_only=True)[chosen.labels])
    by_count: dict[int, Array] = {}
    for labels in found:
        by_count.setdefault(labels.max(), labels)
    judged = [(judge(task, labels), labels) for labels in list(by_count.values())[1:SHORTLIST]]
    return [
        Division(labels, chosen.fragments, "of a runner-up", judge=partial(as_judged, merit))
        for merit, labels in sorted(judged, key=lambda pair: pair[0], reverse=True)
    ]


def as_they_are(divisions: list[Division], task: Task) -> list[Division]:
    return divisions

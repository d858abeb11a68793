"""Make a task's partitions better: by cycles of refinement, and by crossing them."""

from dataclasses import dataclass, field

import numpy as np

from ...multilevel.level import Level
from ...runtime.arrays import Array
from ...runtime.progress import announce
from ...runtime.threads import run_each
from ..cost import Score
from ..task import Task

# Cycles stop once one gains less than this share.
WORTHWHILE_GAIN = 2e-3


@dataclass(order=True)
class Scored:
    score: Score
    labels: Array = field(compare=False)


def judge(task: Task, level: Level, labels: Array) -> Scored:
    return Scored(task.score(level, labels), labels)


def polish(
    task: Task, level: Level, labels: Array, rng: np.random.Generator, *,
    cycles: int | None = None, regroup: bool = True,
) -> Array:  # fmt: skip
    """V-cycles for as long as they pay. The result never scores worse than `labels`."""
    announce("Refining")
    best = judge(task, level, labels)
    if cycles is None:
        cycles = task.effort.cycles if task.effort else 1
    for _ in range(cycles):
        candidate = task.refiner(level, best.labels, rng).cycle(level, best.labels, regroup=regroup)
        before, best = best.score, min(best, judge(task, level, candidate))
        overload, value = best.score
        if overload == before.overload and before.value - value <= WORTHWHILE_GAIN * abs(value):
            break
    return best.labels


def cross(task: Task, level: Level, found: list[Array], rng: np.random.Generator) -> Array:
    """A knock-out: of each pair, the better takes over what is good in the other."""

    def child(job: tuple[Scored, Scored, np.random.Generator]) -> Scored:
        better, other, own_rng = job
        if better.score == other.score:
            return better
        labels = task.refiner(level, better.labels, own_rng).cycle(
            level, better.labels, other.labels
        )
        return min(better, judge(task, level, labels))

    if len(found) == 1:
        return found[0]
    ranked = sorted(judge(task, level, labels) for labels in found)
    while half := len(ranked) // 2:
        jobs = list(zip(ranked[:half], ranked[-half:], rng.spawn(half), strict=True))
        ranked = sorted(run_each(child, jobs, threaded=level.is_large) + ranked[half:-half])
    return ranked[0].labels

"""Cut into k groups at once: embed, round, refine."""

import numpy as np

from ...runtime.arrays import Array
from ...runtime.threads import run_each
from ..effort import Effort
from ..initial.embedding import Embedding
from ..initial.start import Start
from ..refinement.recombination import Scored, cross, judge, polish
from ..task import Task


def cut_kway(task: Task, k: int, start: Start, rng: np.random.Generator) -> Array:
    if (effort := task.effort) is None:
        return roundings(task, k, start.embedding, range(2), rng)[0]
    restarts = effort.restarts * task.objective.restarts

    def search(job: tuple[int, np.random.Generator]) -> Array:
        number, own_rng = job
        own_start = Start.again(task, k, number, own_rng) if number else start
        attempts = range(number * effort.roundings, (number + 1) * effort.roundings)
        return _search(
            task,
            effort,
            own_start,
            roundings(task, k, own_start.embedding, attempts, own_rng),
            own_rng,
        )

    # The first search rounds exactly as an unrefined cut does, so it cannot end worse than that.
    others = np.random.default_rng(rng.integers(2**63)).spawn(restarts - 1 if task.searches else 0)
    found = run_each(search, list(enumerate([rng, *others])), threaded=task.level.is_large)
    return task.last_step(cross(task, task.level, found, rng))


def roundings(
    task: Task, k: int, embedding: Embedding, attempts: range, rng: np.random.Generator
) -> list[Array]:
    """Roundings that differ from each other, the best first."""
    varies = task.rounding in (None, "kmeans") or (task.rounding == "sweep" and task.effort)

    def attempt(job: tuple[int, np.random.Generator]) -> Scored:
        return judge(task, embedding.level, embedding.round(task, k, *job))

    jobs = list(zip(attempts, rng.spawn(len(attempts) if varies else 1), strict=False))
    found = run_each(attempt, jobs, threaded=embedding.level.is_large)
    distinct = {scored.score: scored.labels for scored in reversed(found)}
    return [distinct[score] for score in sorted(distinct)]


def _search(
    task: Task, effort: Effort, start: Start, rounded: list[Array], rng: np.random.Generator
) -> Array:
    """Refine the best two roundings, cross them, and carry the result up to the graph itself."""
    base = start.embedding.level
    jobs = list(zip(rounded[:2], rng.spawn(2), strict=False))
    polished = run_each(lambda job: polish(task, base, *job), jobs, threaded=base.is_large)
    labels = cross(task, base, polished, rng)
    if not start.ladder:
        return labels
    refiner = task.refiner(base, labels, rng)
    for level, clusters in reversed(start.ladder):
        labels = refiner.improve(level, labels[clusters])
    cycles = effort.cycles // 2 if task.geometric else effort.cycles
    return polish(task, task.level, labels, rng, cycles=cycles)

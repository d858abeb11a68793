"""Cut into k groups at once: embed, round, refine."""

import numpy as np

from ...runtime.arrays import Array
from ...runtime.threads import run_each
from ..initial.embedding import Embedding
from ..initial.start import Start
from ..objectives import CUT, Effort
from ..refinement.recombination import Scored, cross, judge, polish, settle
from ..task import Task

# Balanced cuts have many deep local minima, so they get this many times the restarts.
BALANCED_RESTARTS = 8


def cut_kway(task: Task, k: int, start: Start, rng: np.random.Generator) -> Array:
    if (effort := task.effort) is None:
        return _roundings(task, k, start.embedding, range(2), rng)[0]
    restarts = effort.restarts * (BALANCED_RESTARTS if task.objective == CUT else 1)

    def search(job: tuple[int, np.random.Generator]) -> Array:
        number, own_rng = job
        own_start = Start.again(task, k, number, own_rng) if number else start
        attempts = range(number * effort.roundings, (number + 1) * effort.roundings)
        return _search(
            task,
            effort,
            own_start,
            _roundings(task, k, own_start.embedding, attempts, own_rng),
            own_rng,
        )

    # The first search rounds exactly as an unrefined cut does, so it cannot end worse than that.
    others = np.random.default_rng(rng.integers(2**63)).spawn(restarts - 1 if task.searches else 0)
    found = run_each(search, list(enumerate([rng, *others])), threaded=task.level.is_large)
    return settle(task, cross(task, task.level, found, rng))


def _roundings(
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
    task: Task, effort: Effort, start: Start, roundings: list[Array], rng: np.random.Generator
) -> Array:
    """Refine the best two roundings, cross them, and carry the result up to the graph itself."""
    base = start.embedding.level
    # On a small social graph the best rounding and the soft updates leave little to search for.
    brief = task.fits_block_model and effort.restarts == 1 and not base.is_large
    roundings, cycles = (roundings[:1], 1) if brief else (roundings[:2], effort.cycles)
    jobs = list(zip(roundings, rng.spawn(len(roundings)), strict=True))
    polished = run_each(
        lambda job: polish(task, base, *job, cycles=cycles), jobs, threaded=base.is_large
    )
    labels = cross(task, base, polished, rng)
    if not start.ladder:
        return labels
    refiner = task.refiner(base, labels, rng)
    for level, clusters in reversed(start.ladder):
        labels = refiner.improve(level, labels[clusters])
    cycles = effort.cycles // 2 if task.is_geometric else effort.cycles
    return polish(task, task.level, labels, rng, cycles=cycles)

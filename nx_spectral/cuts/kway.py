"""Cut into k groups at once: embed, round, refine."""

from dataclasses import dataclass, field

import numpy as np

from ..compute import Array
from ..compute.threads import run_each
from ..multilevel.level import Level
from ..progress import announce
from . import blockmodel
from .cost import Score
from .embedding import Embedding
from .merge import merge_down
from .objectives import CUT
from .refine import Refiner
from .task import Task

# A geometric graph's low eigenvectors are smooth, so a copy this coarse shows them as well.
BASE_NODES, BASE_NODES_PER_GROUP = 2000, 30
# Eigenvectors and k-means cost nk², so for more groups than this any graph is coarsened first.
MANY_GROUPS, FEW_NODES_PER_GROUP = 48, 12
# Cycles stop once one gains less than this share.
WORTHWHILE_GAIN = 2e-3
# Under this many entries, a search takes less time than handing it to a thread.
THREADED_ENTRIES = 5000
# Balanced cuts have many deep local minima, so they get this many times the restarts.
BALANCED_RESTARTS = 8
# Where the caller names the threshold, no other start competes.
FIXED_SPLITS = ("sign", "median")


@dataclass(order=True)
class Scored:
    score: Score
    labels: Array = field(compare=False)


class Start:
    """An embedding for up to `k` groups, on a copy of the graph coarsened to `most_nodes`."""

    def __init__(
        self,
        task: Task,
        k: int,
        most_nodes: int,
        rng: np.random.Generator,
        known: Embedding | None = None,
    ) -> None:
        self.k = k
        self.ladder: list[tuple[Level, Array]] = []
        level = task.level
        if k > MANY_GROUPS and level.n > most_nodes and not (task.is_geometric or len(task.limits)):
            # Merging by the objective keeps a social graph's many small, clear groups.
            merged = merge_down(level, task.cost(level), most_nodes)
            self.ladder, level = [(level, merged)], level.contract(merged)
        coarsener = Refiner(task.cost(level), k, 0, rng)
        while level.n > most_nodes and (clusters := coarsener.cluster(level, None)) is not None:
            self.ladder.append((level, clusters))
            level = level.contract(clusters)
        self.embedding = known if known and not self.ladder else Embedding(task, level, k, rng)

    @classmethod
    def first(
        cls, task: Task, k: int, rng: np.random.Generator, known: Embedding | None = None
    ) -> "Start":
        """On the graph itself, unless a coarse copy serves as well."""
        most_nodes = task.level.n
        if task.effort and task.rounding not in FIXED_SPLITS:
            if k > MANY_GROUPS:
                most_nodes = max(BASE_NODES, FEW_NODES_PER_GROUP * k)
            elif task.is_geometric:
                most_nodes = BASE_NODES
        return cls(task, k, most_nodes, rng, known)


def cut_kway(task: Task, k: int, start: Start, rng: np.random.Generator) -> Array:
    if task.effort is None:
        return _best_roundings(task, k, start.embedding, 2, rng)[0]
    restarts = task.effort.restarts * (BALANCED_RESTARTS if task.objective == CUT else 1)
    if task.rounding in FIXED_SPLITS:
        restarts = 1

    def search(job: tuple[int, np.random.Generator]) -> Array:
        number, own_rng = job
        # Each restart sees the graph through a coarsening of its own.
        most_nodes = BASE_NODES_PER_GROUP * k * 2 ** (number % 4)
        return _search(
            task, k, Start(task, k, most_nodes, own_rng) if number else start, number, own_rng
        )

    rngs = [rng, *np.random.default_rng(rng.integers(2**63)).spawn(restarts - 1)]
    found = run_each(search, list(enumerate(rngs)), threaded=_is_large(task.level))
    return settle(task, _cross(task, task.level, found, rng))


def _search(task: Task, k: int, start: Start, number: int, rng: np.random.Generator) -> Array:
    assert task.effort
    base = start.embedding.level
    tries = task.effort.roundings
    roundings = _best_roundings(task, k, start.embedding, tries, rng, first=number * tries)
    # On a small social graph the best rounding and the soft updates leave little to search for.
    brief = task.fits_block_model and task.effort.restarts == 1 and not _is_large(base)
    roundings, cycles = (roundings[:1], 1) if brief else (roundings[:2], None)
    jobs = list(zip(roundings, rng.spawn(len(roundings)), strict=True))
    polished = run_each(
        lambda job: polish(task, base, *job, cycles=cycles), jobs, threaded=_is_large(base)
    )
    labels = _cross(task, base, polished, rng)
    if start.ladder:
        refiner = task.refiner(base, labels, rng)
        for level, clusters in reversed(start.ladder):
            labels = refiner.improve(level, labels[clusters])
        cycles = task.effort.cycles // 2 if task.is_geometric else None
        labels = polish(task, task.level, labels, rng, cycles=cycles)
    return labels


def _best_roundings(
    task: Task, k: int, embedding: Embedding, tries: int, rng: np.random.Generator, first: int = 0
) -> list[Array]:
    """Roundings that differ from each other, the best first."""
    if task.rounding in (*FIXED_SPLITS, "qr") or (task.rounding == "sweep" and not task.effort):
        tries = 1

    def scored(job: tuple[int, np.random.Generator]) -> tuple[Score, Array]:
        labels = embedding.round(task, k, *job)
        return task.score(embedding.level, labels), labels

    jobs = list(enumerate(rng.spawn(tries), first))
    found = dict(reversed(run_each(scored, jobs, threaded=_is_large(embedding.level))))
    return [found[score] for score in sorted(found)]


def polish(
    task: Task, level: Level, labels: Array, rng: np.random.Generator, *,
    cycles: int | None = None, regroup: bool = True,
) -> Array:  # fmt: skip
    """V-cycles for as long as they pay. The result never scores worse than `labels`."""
    announce("Refining")
    best = task.score(level, labels)
    if cycles is None:
        cycles = task.effort.cycles if task.effort else 1
    for _ in range(cycles):
        candidate = task.refiner(level, labels, rng).cycle(level, labels, regroup=regroup)
        before, score = best, task.score(level, candidate)
        if score < best:
            labels, best = candidate, score
        if best.overload == before.overload and before.value - best.value <= WORTHWHILE_GAIN * abs(
            best.value
        ):
            break
    return labels


def _cross(task: Task, level: Level, found: list[Array], rng: np.random.Generator) -> Array:
    """A knock-out: of each pair, the better takes over what is good in the other."""

    def judge(labels: Array) -> Scored:
        return Scored(task.score(level, labels), labels)

    def child(job: tuple[Scored, Scored, np.random.Generator]) -> Scored:
        better, other, own_rng = job
        if better.score == other.score:
            return better
        refiner = task.refiner(level, better.labels, own_rng)
        return min(better, judge(refiner.cycle(level, better.labels, other.labels)))

    if len(found) == 1:
        return found[0]
    ranked = sorted(map(judge, found))
    while half := len(ranked) // 2:
        jobs = list(zip(ranked[:half], ranked[-half:], rng.spawn(half), strict=True))
        ranked = sorted(run_each(child, jobs, threaded=_is_large(level)) + ranked[half:-half])
    return ranked[0].labels


def settle(task: Task, labels: Array) -> Array:
    """Under the block model, put each node in its likeliest group, unless that empties one."""
    if not task.fits_block_model or len(task.limits):
        return labels
    k = int(labels.max()) + 1
    return keep_groups(labels, blockmodel.most_probable_groups(task.level, labels, k))


def keep_groups(before: Array, after: Array) -> Array:
    """`after`, but a group that it empties gets its nodes back."""
    k = int(before.max()) + 1
    while (
        emptied := np.bincount(after, minlength=k) == 0
    ).any():  # each turn restores one for good
        after = np.where(emptied[before], before, after)
    return after


def _is_large(level: Level) -> bool:
    return len(level.W.indices) >= THREADED_ENTRIES

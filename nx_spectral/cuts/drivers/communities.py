"""Communities, with k given or free: gather candidates, rank them, and finish the best."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ...multilevel.coarsen import renumber
from ...multilevel.level import Level
from ...runtime.arrays import Array
from ...runtime.progress import announce
from ..initial.path import FALLING
from ..objectives.modularity import modularity
from ..refinement.connection import connected
from ..refinement.moves import Groups
from ..refinement.recombination import cross, polish
from ..selection import gaps
from ..selection.chance import beats_chance
from ..selection.plateau import LUCKY_SIZE, steady_groups
from .candidates import Candidates

COMPRESSED = "chosen for the shortest description"
STEADY = "chosen for groups that stay the same at twice the resolution"
TESTED = "chosen after a test against random graphs"
NO_GROUPS = "chosen: no cut of a component beats those of random graphs"


class Choice(NamedTuple):
    ranked: list[Array]  # labels, the best first
    reason: str


def find_communities(candidates: Candidates, k: int) -> Array:
    """Exactly k connected groups."""
    task, found = candidates.task, candidates.with_count(k)
    best = found[0].labels
    if len(candidates.paths()) > 1:
        best = cross(task, task.level, [groups.labels for groups in found], candidates.rng())
    if not task.level.is_large:  # where a single move counts, and a thorough search is cheap
        best = polish(task, task.level, best, candidates.rng(), cycles=1, regroup=False)
    return connected(task, task.last_step(best))


def choose_communities(candidates: Candidates) -> Choice:
    """Groups of a connected graph, with k free."""
    found, reason = [groups for groups in candidates.with_any_count() if groups.k > 1], COMPRESSED
    atoms = candidates.paths()[0].atoms
    steady = None if candidates.rough else steady_groups(atoms, candidates.rng())
    is_faint = not any(map(candidates.saving.is_beyond_chance, found))
    if steady and (is_faint or steady.k > found[0].k):
        found, reason = [steady, *found], STEADY
        is_faint &= candidates.level.n < LUCKY_SIZE * steady.k
    if is_faint:
        found, reason = _against_chance(candidates, found)
    best, *others = (renumber(groups.labels) for groups in found)
    return Choice([renumber(candidates.task.finish(best)), *others], reason)


def _against_chance(candidates: Candidates, found: list[Groups]) -> tuple[list[Groups], str]:
    """For groups too faint to pay for their names: whether there are any, and which."""
    announce("Comparing with random graphs")
    task, k = candidates.task, gaps.widest(candidates.embedded(gaps.WINDOW).values)

    def modularities(level: Level) -> Array:
        """That of k rounded eigenvectors, then those along the path: at least one group's."""
        own = Candidates(replace(task, level=level, effort=None), candidates.seed, rough=False)
        (path,) = own.paths()
        on_path = (max(modularity(path.at(x).totals(), x), 1 - x) for x in FALLING)
        return np.array([modularity(own.rounded(k).totals()), *on_path])

    by_vectors, *by_path = beats_chance(task.level, modularities, candidates.rng())
    if not (by_vectors or any(by_path)):
        return [Groups.on(task.level, np.zeros(task.level.n, np.int32)), *found], NO_GROUPS
    if not any(by_path):
        found = [candidates.rounded(k).refined(), *found]
    return found, TESTED

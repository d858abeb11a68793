"""Communities, with k given or free: gather candidates, rank them, and finish the best.

Candidates come from the eigenvectors, which see faint groups that no local move would find, and
from a path of resolutions, which sees small and unequal ones.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial
from itertools import chain
from operator import call
from typing import Any, NamedTuple

import numpy as np

from ...multilevel.coarsen import renumber
from ...multilevel.level import Level
from ...runtime.arrays import Array
from ...runtime.progress import announce
from ...runtime.threads import run_each
from ..cost import group_totals
from ..initial.agglomeration import merge_down
from ..initial.embedding import Embedding
from ..initial.ladder import GAIN_DOWN, move_nodes
from ..initial.path import COARSE, FINE, ResolutionPath
from ..initial.start import MANY_GROUPS
from ..objectives.block_model import resolution
from ..objectives.modularity import modularity
from ..refinement.connection import connected
from ..refinement.greedy import by_rising_degree
from ..refinement.moves import Groups
from ..refinement.recombination import cross, polish
from ..selection import gaps
from ..selection.chance import beats_chance
from ..selection.compression import Compression
from ..task import Task
from .division import CANDIDATES
from .kway import roundings

# Merging towards k groups starts from this many clusters for each, which leaves it a choice.
CLUSTERS_PER_GROUP = 4
# A saving counts from this share: of the last one, to try a higher resolution; and of a nat for
# each node, to be believed without a look at random graphs.
CLEAR_SAVING = 0.05

COMPRESSED = "chosen for the shortest description"
TESTED = "chosen after a test against random graphs"
NO_GROUPS = "chosen: no groups beat those of random graphs"


class Choice(NamedTuple):
    candidates: list[Array]  # labels, the best first
    reason: str


class CommunitySearch:
    """Keeps the paths and the eigenvectors, so that several questions can share them."""

    def __init__(self, task: Task, seed: int) -> None:
        self.task, self.level, self.objective, self.seed = task, task.level, task.objective, seed
        self.embedding: Embedding | None = None
        self._paths: list[ResolutionPath] = []

    def divide(self, k: int) -> Array:
        """Exactly k groups."""
        found = self._gather(partial(self._merged, k), partial(self._rounded, k))
        if len(self.paths()) > 1:
            best = cross(self.task, self.level, [groups.labels for groups in found], self._rng())
        else:
            best = min(found, key=lambda groups: self.objective.score(groups.totals())).labels
        if not self.level.is_large:  # where a single move counts, and a thorough search is cheap
            best = polish(self.task, self.level, best, self._rng(), cycles=1)
        return connected(self.task, self.task.last_step(best))

    def choose(self) -> Choice:
        """Groups of a connected graph, with k free."""
        saving = Compression(self.level)
        found = self._gather(partial(self._along, saving), partial(self._at_gaps, saving))
        found = [groups for groups in found if groups.k > 1]
        found.sort(key=lambda groups: -saving(groups))
        reason = COMPRESSED
        if not any(saving(groups, 1.0) > CLEAR_SAVING * self.level.n for groups in found):
            found, reason = self._against_chance(found)
        labels, *others = (renumber(groups.labels) for groups in found)
        return Choice([renumber(self.task.finish(labels)), *others], reason)

    def small_groups(self) -> list[Array]:
        """The path's best groups and its first, for where the eigenvectors have another use."""
        saving = Compression(self.level)
        best = max(self._gather(partial(self._along, saving), list), key=saving)
        return [renumber(best.labels), self.paths()[0].atoms.labels]

    def paths(self) -> list[ResolutionPath]:
        if not self._paths:
            count = self.task.effort.restarts if self.task.effort else 1
            seeds = self._rng().integers(2**62, size=count).tolist()
            self._paths = run_each(partial(ResolutionPath, self.level), seeds)
        return self._paths

    def _gather(
        self,
        from_path: Callable[[ResolutionPath], list[Groups]],
        from_vectors: Callable[[], list[Groups]],
    ) -> list[Groups]:
        def from_paths() -> list[Groups]:
            return list(chain.from_iterable(self._each(from_path, self.paths())))

        announce("Searching for groups")
        return list(chain.from_iterable(self._each(call, [from_vectors, from_paths])))

    def _merged(self, k: int, path: ResolutionPath) -> list[Groups]:
        """The path's clusters at two resolutions, each merged into k groups."""

        def merge(scale: float) -> Groups:
            ladder = path.at(scale).with_at_least(CLUSTERS_PER_GROUP * k)
            cost = self.objective.merging_cost(ladder.top.totals())
            groups = self._moved(ladder.top, merge_down(ladder.top, cost, k, adjacent_only=True))
            return ladder.refine(
                groups, self.objective.fitted_cost(groups.totals()), may_empty=False
            )

        return self._each(merge, [COARSE, FINE])

    def _along(self, saving: Compression, path: ResolutionPath) -> list[Groups]:
        """The best groups from the usual resolution down, and the best of the finer ones."""
        self._each(path.at, [COARSE, FINE])
        ladders = path.falling()

        @cache
        def saved(scale: float) -> float:
            return saving(ladders[scale]) if ladders[scale].top.n > 1 else -np.inf

        coarse, last, fine = max(ladders, key=saved), COARSE, FINE
        ladders[fine] = path.at(fine)
        while saved(fine) - saved(last) > CLEAR_SAVING * abs(saved(fine)):
            last, fine = fine, max(2 * fine, resolution(ladders[fine].top.totals()))
            ladders[fine] = path.at(fine)
        fine = max(fine, max(last, FINE), key=saved)
        return self._each(lambda scale: ladders[scale].refined_top(scale), [coarse, fine])

    def _at_gaps(self, saving: Compression) -> list[Groups]:
        """The best rounding at the widest gaps in the spectrum."""
        embedding, rng = self._embedded(gaps.WINDOW), self._rng()
        counts = gaps.by_difference(embedding.values)[:CANDIDATES]
        found = [embedding.round(self.task, k, 0, rng) for k in counts]
        found.sort(key=lambda labels: -saving(Groups.on(self.level, labels)))
        return [self._moved(self.level, labels) for labels in found[:1]]

    def _rounded(self, k: int) -> list[Groups]:
        """The best rounding of k eigenvectors, unless there are too many to be worth their cost."""
        if k > MANY_GROUPS:
            return []
        return [
            self._moved(
                self.level, roundings(self.task, k, self._embedded(k), range(2), self._rng())[0]
            )
        ]

    def _against_chance(self, found: list[Groups]) -> tuple[list[Groups], str]:
        """For groups too faint to pay for their names: whether they are real, and which are."""
        announce("Comparing with random graphs")
        values = self._embedded(gaps.WINDOW).values
        k = gaps.by_difference(values)[0]

        def modularities(level: Level) -> Array:
            """That of k rounded eigenvectors, then those along the path."""
            rounded = CommunitySearch(replace(self.task, level=level), self.seed)._rounded(k)[0]
            ladders = ResolutionPath(level, self.seed).falling()
            on_path = (
                max(modularity(x.totals(), scale), 1 - scale) for scale, x in ladders.items()
            )
            return np.array([modularity(rounded.totals()), *on_path])

        by_vectors, *by_path = beats_chance(self.level, modularities, self._rng())
        if not (by_vectors or any(by_path)):
            return [Groups.on(self.level, np.zeros(self.level.n, np.int32)), *found], NO_GROUPS
        if gaps.stands_out(values, k) or not any(by_path):
            found = [*self._rounded(k), *found]
        return found, TESTED

    def _embedded(self, k: int) -> Embedding:
        if not self.embedding or len(self.embedding.values) < min(k, self.level.n):
            self.embedding = Embedding(self.task, self.level, k, self._rng())
        return self.embedding

    def _moved(self, level: Level, labels: Array) -> Groups:
        totals = group_totals(level, labels)
        groups, cost = Groups.of(labels, totals), self.objective.fitted_cost(totals)
        move_nodes(
            level, cost, groups, by_rising_degree(level.W, self._rng()), GAIN_DOWN, may_empty=False
        )
        return groups

    def _each(self, job: Callable[[Any], Any], items: list[Any]) -> list[Any]:
        return run_each(job, items, threaded=self.level.is_large)

    def _rng(self) -> np.random.Generator:
        return np.random.default_rng(self.seed)

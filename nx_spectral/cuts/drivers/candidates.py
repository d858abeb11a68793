"""Candidates for the communities of one graph.

The eigenvectors see faint groups that no local move would find. The path of resolutions sees
small and unequal ones.
"""

from collections.abc import Callable, Sequence
from functools import cache, partial
from operator import call

import numpy as np

from ...graph.csr import SPAN_ENTRIES
from ...runtime.arrays import Array
from ...runtime.progress import announce
from ...runtime.threads import run_each
from ..initial.agglomeration import merge_down
from ..initial.embedding import Embedding
from ..initial.ladder import GAIN_DOWN, Draft, Ladder, move_nodes
from ..initial.path import CLUSTERS_PER_GROUP, COARSE, FALLING, FINE, ResolutionPath
from ..initial.start import MANY_GROUPS
from ..objectives.block_model import resolution
from ..refinement.greedy import by_rising_degree
from ..refinement.moves import Groups
from ..selection import gaps
from ..selection.compression import CLEAR_SAVING, Compression
from ..task import Task
from .kway import roundings

# Groups that save fewer nats for each node may be blurred in the first clusters.
PLAIN_SAVING = 0.5


class Candidates:
    """Keeps the paths and the eigenvectors, so that several questions can share them."""

    def __init__(self, task: Task, seed: int, *, rough: bool = True) -> None:
        self.task, self.level, self.objective, self.seed = task, task.level, task.objective, seed
        self.saving = Compression(task.level)
        self.embedding: Embedding | None = None
        # Clear groups show in rough eigenvectors of the path's first clusters, which cost little.
        self.rough = rough and task.level.is_large
        self._paths: list[ResolutionPath] = []

    def with_count(self, k: int) -> list[Groups]:
        """The best first. Past `MANY_GROUPS`, eigenvectors cost more than they tell."""
        # A small graph is merged from below the levels in which the resolutions differ.
        scales = (FINE, COARSE) if self.level.is_large else (FINE,)
        merges = [partial(self._merged, k, scale) for scale in scales]
        rounding = partial(self.rounded, k) if k <= MANY_GROUPS else None
        return self._gather(merges, rounding, lambda found: self.objective.score(found.totals()))

    def with_any_count(self, *, from_vectors: bool = True) -> list[Groups]:
        """The one that compresses the graph most first."""
        walks = [partial(walk, self.saving) for walk in (_finer, _coarser)]
        rounding = self._at_widest_gap if from_vectors else None
        return self._gather(walks, rounding, lambda found: -self.saving(found))

    def rounded(self, k: int) -> Draft:
        """The best rounding of k eigenvectors."""
        embedding = self.embedded(k)
        labels = roundings(self.task, k, embedding, range(2), self.rng())[0]
        return self._draft(self._ladder_to(embedding.level.n), labels)

    def embedded(self, k: int) -> Embedding:
        if not self.embedding or len(self.embedding.values) < min(k, self.level.n):
            level = self._ladder_to(CLUSTERS_PER_GROUP * k if self.rough else self.level.n).top
            self.embedding = Embedding(self.task, level, k, self.rng(), rough=self.rough)
        return self.embedding

    def start_from(self, embedding: Embedding) -> None:
        """Use accurate eigenvectors that are known already."""
        self.rough, self.embedding = False, embedding

    def paths(self) -> list[ResolutionPath]:
        if not self._paths:
            count = self.task.effort.restarts if self.task.effort else 1
            seeds = self.rng().integers(2**62, size=count).tolist()
            self._paths = run_each(partial(ResolutionPath, self.level), seeds)
        return self._paths

    def rng(self) -> np.random.Generator:
        """Each step starts afresh, so that neither threads nor earlier questions change it."""
        return np.random.default_rng(self.seed)

    def _gather(
        self,
        from_path: Sequence[Callable[[ResolutionPath], Draft]],
        from_vectors: Callable[[], Draft] | None,
        loss: Callable[[Groups | Draft], float],
    ) -> list[Groups]:
        announce("Searching for groups")
        paths = self.paths()
        jobs: list[Callable[[], Draft]] = [from_vectors] if from_vectors else []
        jobs += [partial(job, path) for path in paths for job in from_path]
        drafts = run_each(call, jobs, threaded=len(paths[0].atoms.top.W.indices) > SPAN_ENTRIES)
        if self.rough:
            drafts = sorted(drafts, key=loss)[: len(paths) * len(from_path)]
        found = run_each(Draft.refined, drafts, threaded=self.level.is_large)
        if self.rough and max(map(self.saving, found)) < PLAIN_SAVING * self.level.n:
            self.rough, self.embedding = False, None
            found += [from_vectors().refined()] if from_vectors else []
        return sorted(found, key=loss)

    def _at_widest_gap(self) -> Draft:
        return self.rounded(gaps.widest(self.embedded(gaps.WINDOW).values))

    def _merged(self, k: int, scale: float, path: ResolutionPath) -> Draft:
        ladder = path.to_merge(k, scale)
        cost = self.objective.merging_cost(ladder.totals())
        return self._draft(ladder, merge_down(ladder.top, cost, k, adjacent_only=True))

    def _ladder_to(self, nodes: int) -> Ladder:
        """Up to the path's first clusters if there are so many, and else only the graph."""
        if nodes >= self.level.n:
            return Ladder((self.level,))
        return self.paths()[0].atoms.near(nodes, least=nodes)

    def _draft(self, ladder: Ladder, labels: Array) -> Draft:
        """Groups of the top level, improved there."""
        groups, order = Groups.on(ladder.top, labels), by_rising_degree(ladder.top.W, self.rng())
        cost = self.objective.fitted_cost(groups.totals())
        move_nodes(ladder.top, cost, groups, order, GAIN_DOWN, may_empty=False)
        return Draft(ladder, groups, self.objective.fitted_cost(groups.totals()), may_empty=False)


def _coarser(saving: Compression, path: ResolutionPath) -> Draft:
    """The best groups from the usual resolution down."""
    by_count = {path.at(scale).top.n: scale for scale in reversed(FALLING)}
    scales = [scale for count, scale in by_count.items() if count > 1]
    return path.draft(max(scales, key=lambda scale: saving(path.at(scale)), default=COARSE))


def _finer(saving: Compression, path: ResolutionPath) -> Draft:
    """Up for as long as that pays, each time to the resolution that the groups imply."""
    saved = cache(lambda scale: saving(path.at(scale)))
    scales = [FINE, COARSE]
    while saved(scales[0]) - saved(scales[1]) > CLEAR_SAVING * abs(saved(scales[0])):
        scales.insert(0, max(2 * scales[0], resolution(path.at(scales[0]).totals())))
    return path.draft(max(scales[:-1], key=saved))

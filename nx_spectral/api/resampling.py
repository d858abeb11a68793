"""How far to trust groups: the same search again, on random graphs and on thinned ones."""

from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from ..cuts.drivers.division import Division
from ..cuts.selection.chance import rewired
from ..cuts.selection.merit import Merit
from ..graph.csr import Csr
from ..graph.overlaps import overlaps
from ..graph.prepared import PreparedGraph
from ..multilevel.coarsen import renumber
from ..multilevel.level import THREADED_ENTRIES
from ..runtime.arrays import Array
from ..runtime.threads import run_each
from .counts import Job
from .guidance import Guidance
from .printout import Printable, Printout, counted
from .request import Request
from .scores import score_labels

DROPPED_SHARE = 0.1


@dataclass(frozen=True, eq=False)
class Significance(Printable):
    """Whether groups are better than those that the same search finds in random graphs.

    Attributes
    ----------
    p_value : float
        The share of all the graphs, this one included, whose groups score at least as well.
    measure : str
        The score's name: "nats saved", "modularity", or a cut objective, where lower is better.
    score : float
        That of these groups, fragments aside.
    random_scores : array of float
    """

    p_value: float
    measure: str
    score: float
    random_scores: Array

    def _printout(self) -> Printout:
        scores, measure = self.random_scores, self.measure.replace("_", " ")
        columns = {
            measure: [self.score, scores.min(), scores.mean(), scores.max()],
            "of": ["these groups", *(f"random graphs, {x}" for x in ("least", "mean", "most"))],
        }
        title = f"p = {self.p_value:.3g} against {counted(len(scores), 'random graph')}"
        return Printout(title, columns)


@dataclass(frozen=True)
class Rerun:
    """A search that was made. The graph and what was found are in the canonical order."""

    request: Request
    graph: PreparedGraph
    geometric: bool
    found: Division
    k_was_free: bool

    def significance(self, rngs: list[np.random.Generator]) -> Significance:
        core, found = self._without_fragments()
        # Any other way to choose k would find no groups in a random graph, and so no score.
        is_free = self.k_was_free and self.request.counts_by_modularity
        counts = None if is_free else [found.k]

        def by_chance(rng: np.random.Generator) -> float:
            graph = replace(core, edges=rewired(core.edges, rng))
            # What was a mesh need not be one now.
            job = self._job(graph, None if self.geometric else False, rng)
            return _score(job, job.run(counts).labels).value

        job = self._job(core, self.geometric, rngs[0])
        measure, observed = _score(job, found.labels)
        random = np.array(run_each(by_chance, rngs, threaded=job.task.level.is_large))
        lead = (observed - random) * (1 if job.task.objective.communal else -1)
        as_good = np.count_nonzero((lead <= 0) | np.isclose(observed, random, 1e-9, 1e-12))
        return Significance(float(1 + as_good) / (1 + len(rngs)), measure, observed, random)

    def stability(self, rngs: list[np.random.Generator]) -> Array:
        """For each group, the mean Jaccard index of its best match; 1 for a fragment."""
        core, found = self._without_fragments()
        upper, held = sparse.triu(core.edges.to_scipy(), format="csr"), Guidance.holding(found)
        counts = None if self.k_was_free else [found.k]

        def matches(rng: np.random.Generator) -> Array:
            kept = upper.copy()
            kept.data[rng.choice(kept.nnz, round(DROPPED_SHARE * kept.nnz), replace=False)] = 0
            W = Csr.from_scipy(kept + kept.T)  # a sum keeps no zeros
            job = self._job(replace(core, edges=W), self.geometric, rng)
            labels = (held.run(job, job.run, counts) if held else job.run(counts)).labels
            # A node that lost all its edges says nothing of its group.
            tells = (W.counts() > 0) | (core.edges.counts() == 0)
            return _best_jaccard(found.labels[tells], labels[tells], found.k)

        runs = run_each(matches, rngs, threaded=2 * upper.nnz >= THREADED_ENTRIES)
        stability = np.ones(self.found.k)
        stability[np.unique(self.found.labels[~self.found.fragments])] = np.mean(runs, axis=0)
        return stability

    def _without_fragments(self) -> tuple[PreparedGraph, Division]:
        graph, found = self.graph, self.found
        nodes = np.flatnonzero(~found.fragments)
        core = PreparedGraph(range(len(nodes)), graph.edges.subgraph(nodes), graph.loops[nodes])
        fixed = None if found.fixed is None else found.fixed[nodes]
        return core, Division(renumber(found.labels[nodes]), found.fragments[nodes], fixed=fixed)

    def _job(self, graph: PreparedGraph, geometric: bool | None, rng: np.random.Generator) -> Job:
        return Job(self.request, graph, self.request.task(graph, geometric), rng)


def _score(job: Job, labels: Array) -> Merit:
    if job.task.objective.communal:
        return job.merit(labels)
    name = job.request.objective
    return Merit(name, getattr(score_labels(job.graph, labels), name))


def _best_jaccard(groups: Array, others: Array, k: int) -> Array:
    common = overlaps(groups, others).tocoo()
    either = np.bincount(groups)[common.row] + np.bincount(others)[common.col] - common.data
    best = np.zeros(k)
    np.maximum.at(best, common.row, common.data / either)
    return best

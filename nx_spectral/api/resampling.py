"""How far to trust groups: the same search again, on random graphs and on thinned ones."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from ..cuts.drivers.division import Division
from ..cuts.selection.chance import rewired
from ..graph.csr import Csr
from ..graph.overlaps import overlaps
from ..graph.prepared import PreparedGraph
from ..multilevel.coarsen import renumber
from ..runtime.arrays import Array
from ..runtime.threads import run_each
from .counts import SELF_COUNTING, Job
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
        The name of the score: "modularity", or that of a cut objective, where lower is better.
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
        nodes = np.flatnonzero(~self.found.fragments)
        W, loops = self.graph.edges.subgraph(nodes), self.graph.loops[nodes]
        own = renumber(self.found.labels[nodes])
        # Any other way to choose k would find no groups in a random graph, and so no score.
        is_free = self.k_was_free and self.request.objective == SELF_COUNTING
        measure = "modularity" if self.request.objective == "community" else self.request.objective

        def score(graph: PreparedGraph, labels: Array) -> float:
            return float(getattr(score_labels(graph, labels), measure))

        def by_chance(rng: np.random.Generator) -> float:
            graph = PreparedGraph(range(W.n), rewired(W, rng), loops)
            # What was a mesh need not be one now.
            kind = None if self.geometric else False
            return score(graph, self._search(graph, kind, None if is_free else own.max() + 1, rng))

        observed = score(PreparedGraph(range(W.n), W, loops), own)
        random = np.array(run_each(by_chance, rngs, threaded=W.n > 500))
        lead = (observed - random) * (1 if measure == "modularity" else -1)
        as_good = np.count_nonzero((lead <= 0) | np.isclose(observed, random, 1e-9, 1e-12))
        return Significance(float(1 + as_good) / (1 + len(rngs)), measure, observed, random)

    def stability(self, rngs: list[np.random.Generator]) -> Array:
        """For each group, the mean Jaccard index of its best match."""
        upper = sparse.triu(self.graph.edges.to_scipy(), format="csr")

        def matches(rng: np.random.Generator) -> Array:
            kept = upper.copy()
            kept.data[rng.choice(kept.nnz, round(DROPPED_SHARE * kept.nnz), replace=False)] = 0
            W = Csr.from_scipy(kept + kept.T)  # a sum keeps no zeros
            graph = PreparedGraph(range(W.n), W, self.graph.loops)
            k = None if self.k_was_free else self.found.k
            labels = self._search(graph, self.geometric, k, rng)
            # A node that lost all its edges says nothing of its group.
            counts = (W.counts() > 0) | (self.graph.edges.counts() == 0)
            return _best_jaccard(self.found.labels[counts], labels[counts], self.found.k)

        return np.mean(run_each(matches, rngs, threaded=upper.shape[0] > 500), axis=0)

    def _search(
        self, graph: PreparedGraph, geometric: bool | None, k: int | None, rng: np.random.Generator
    ) -> Array:
        job = Job(self.request, graph, self.request.task(graph, geometric), rng)
        return job.run(None if k is None else [int(k)]).labels


def _best_jaccard(groups: Array, others: Array, k: int) -> Array:
    common = overlaps(groups, others).tocoo()
    either = np.bincount(groups)[common.row] + np.bincount(others)[common.col] - common.data
    best = np.zeros(k)
    np.maximum.at(best, common.row, common.data / either)
    return best

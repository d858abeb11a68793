"""Clusters of points: a sharp graph, a broad graph and a mixture of ellipsoids compete.

The sharp graph follows thin shapes, such as spirals, but also outliers and noise. The broad one
does neither, and the mixture is best of all where its model holds. The smoothest of the three
wins unless a rougher one is clearly ahead.
"""

from dataclasses import replace
from functools import partial

import numpy as np
from scipy import sparse

from ..cuts.drivers.choose import BY_GAP, BY_WIDE_GAP
from ..cuts.drivers.division import Division, RunnersUp
from ..cuts.drivers.joining import join_nearest
from ..cuts.drivers.runners_up import as_on, as_they_are
from ..cuts.initial.start import MANY_GROUPS
from ..cuts.objectives.geometric import GeometricGroups
from ..cuts.objectives.point_clusters import LEAST_CLUSTER, BroadClusters, PointClusters
from ..cuts.refinement.connection import connected
from ..cuts.refinement.mixture import fit_mixture
from ..cuts.selection.contest import (
    BROAD_GAP,
    SHARP_GAP,
    are_solid,
    follows_gaps,
    is_clearly_ahead,
    merit,
)
from ..cuts.task import Task
from ..errors import InputError
from ..graph.cloud import Cloud
from ..graph.prepared import PreparedGraph, undirected
from ..multilevel.level import Level
from ..runtime.arrays import Array
from ..runtime.threads import run_each
from .counts import Job
from .request import Request

BY_MIXTURE = "Points: likeliest ellipsoids near the least normalized cut"
NO_CLUSTERS = "chosen: one ellipsoid describes each component better than several do"


class Entrant:
    """A request on one graph of a cloud."""

    def __init__(self, contest: Contest, W: sparse.csr_array, clusters: PointClusters) -> None:
        request, nodes = contest.request, range(W.shape[0])
        graph = PreparedGraph(nodes, *undirected(W, nodes, directed=False), sizes=contest.copies)
        task = request.task(graph, geometric=True)
        if isinstance(task.objective, GeometricGroups):
            task = replace(task, objective=clusters).with_components(task.components)
        self.task, self.job = task, Job(request, graph, task, np.random.default_rng(contest.seed))
        may_join = request.method == "kway" and not task.objective.evens_out
        self.bridges, self.fits = contest.cloud.bridges if may_join else None, contest.fits

    def cut(self, counts: list[int] | None) -> Division:
        found = self.job.run(counts)
        later = found.runners_up and partial(_on_own_task, found.runners_up, self.task)
        model = self.task.objective.description
        found = found._replace(runners_up=later, model=model, judge=as_on(self.task, found))
        if self.bridges is None:
            return found
        joined = join_nearest(self.task, found, self.bridges)
        return joined if self.fits(joined) else found

    def cut_like(self, chosen: Division, own: Division) -> Division:
        """As many clusters as `chosen` has, and for the same reason. `own` is its own choice."""
        found = own if own.k == chosen.k else self.cut([chosen.k])
        return found._replace(
            choice=chosen.choice, runners_up=chosen.runners_up, judge=chosen.judge
        )

    def falls_apart(self, counts: list[int] | None) -> bool:
        """Whether there are components enough for all the clusters, so that none need be cut."""
        return counts is not None and counts[0] <= int(
            np.sum(self.task.census.sizes >= LEAST_CLUSTER)
        )


class Contest:
    """A request on a cloud. Its divisions have an entry for each distinct point."""

    def __init__(self, request: Request, cloud: Cloud, seed: int) -> None:
        self.request, self.cloud, self.seed = request, cloud, seed
        self.copies, self.rng = np.bincount(cloud.which).astype(float), np.random.default_rng(seed)
        # Whether points may change groups without breaking a size limit or a tree.
        self.is_free = request.imbalance is None and request.method == "kway"
        # A line has no thin shapes, and any chance gap cuts it through.
        self.is_line = cloud.coordinates is not None and len(cloud.coordinates.blur) == 1

    def run(self, counts: list[int] | None) -> Division:
        """`counts` are as for `Job.run`."""
        sharp = Entrant(self, self.cloud.sharp, PointClusters())
        has_rival = self.cloud.broad is not None and isinstance(sharp.task.objective, PointClusters)
        if has_rival and not sharp.falls_apart(counts):
            found = self._winner(sharp, counts)
        else:
            found = sharp.cut(counts)
        if not self.fits(found):
            raise InputError(
                f"found no {found.k} clusters within the size limit that keep the copies of "
                "each point together",
                "raise {imbalance=}, or drop the repeated rows",
            )
        return found

    def fits(self, found: Division) -> bool:
        return self.request.allows(found, self.copies)

    def _winner(self, sharp: Entrant, counts: list[int] | None) -> Division:
        broad = Entrant(self, self.cloud.broad, BroadClusters(len(self.copies)))
        level = sharp.task.level
        thin, wide = self._with_same_k(sharp, broad, counts)
        if not self.is_line and follows_gaps(level, thin.labels, wide.labels, SHARP_GAP):
            return thin
        if counts is None and (self.is_line or wide.choice == BY_GAP):
            whole = sharp.cut([len(sharp.task.components)])
            if self._describes_better(whole, wide):
                return whole._replace(choice=NO_CLUSTERS, runners_up=partial(as_they_are, [wide]))
        best = self._as_ellipsoids(broad.task.level, wide)
        best = best or (thin if is_clearly_ahead(level, thin.labels, wide.labels) else wide)
        if counts is None and self.is_free:
            return best._replace(labels=connected(sharp.task, best.labels))
        return best

    def _with_same_k(
        self, sharp: Entrant, broad: Entrant, counts: list[int] | None
    ) -> tuple[Division, Division]:
        """Each graph's cut. The broad one chooses k, unless the sharp one is sure of its own."""
        level = sharp.task.level
        thin, wide = run_each(lambda x: x.cut(counts), [sharp, broad], threaded=level.is_large)
        is_sure = thin.choice == BY_WIDE_GAP and are_solid(level, thin.labels) and not self.is_line
        chosen = thin if is_sure else wide
        return sharp.cut_like(chosen, thin), broad.cut_like(chosen, wide)

    def _describes_better(self, first: Division, second: Division) -> bool:
        points = self.cloud.coordinates
        if points is None or second.k > MANY_GROUPS:
            return False
        points = points.on_first(second.k)  # the centres span no more axes, and each has a price
        one, other = (merit(points, self.copies, x.labels, self.rng) for x in (first, second))
        return one >= other

    def _as_ellipsoids(self, level: Level, found: Division) -> Division | None:
        """The mixture near `found`, unless it cuts that one's graph clearly worse."""
        coordinates, may_move = self.cloud.coordinates, self.is_free and self.request.refine
        if coordinates is None or found.k > MANY_GROUPS or not may_move:
            return None
        fit = fit_mixture(coordinates, self.copies, found.labels, self.rng)
        labels = fit.mixture.likeliest(coordinates.points)
        if (
            len(np.unique(labels)) < found.k
            or is_clearly_ahead(level, found.labels, labels)
            or follows_gaps(level, found.labels, labels, BROAD_GAP)
        ):
            return None
        return found._replace(labels=labels, model=BY_MIXTURE)


def cluster_nodes(
    request: Request, graph: PreparedGraph, seed: int, counts: list[int] | None
) -> Division:
    """The contest on the points that `graph` carries."""
    assert graph.cloud
    found = Contest(request, graph.cloud, seed).run(counts)
    return for_nodes(found, graph.in_canonical_order(graph.cloud.which))


def for_nodes(division: Division, which: Array) -> Division:
    """The division of the distinct points as one of nodes, given each node's point."""
    later = division.runners_up and partial(_runners_up_for_nodes, division.runners_up, which)
    return division._replace(
        labels=division.labels[which], fragments=division.fragments[which], runners_up=later
    )


def _runners_up_for_nodes(runners_up: RunnersUp, which: Array, task: Task) -> list[Division]:
    return [for_nodes(other, which) for other in runners_up(task)]


def _on_own_task(runners_up: RunnersUp, task: Task, _: Task) -> list[Division]:
    return runners_up(task)

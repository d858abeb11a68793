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
from ..cuts.drivers.runners_up import as_they_are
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

    def __init__(self, contest: "Contest", W: sparse.csr_array, clusters: PointClusters) -> None:
        request, nodes = contest.request, range(W.shape[0])
        graph = PreparedGraph(nodes, *undirected(W, nodes, directed=False), sizes=contest.copies)
        task = request.task(graph, geometric=True)
        if isinstance(task.objective, GeometricGroups):
            task = replace(task, objective=clusters).with_components(task.components)
        self.task, self.job = task, Job(request, graph, task, np.random.default_rng(contest.seed))
        may_join = contest.is_free and not task.objective.evens_out
        self.bridges = contest.cloud.bridges if may_join else None

    def cut(self, counts: list[int] | None) -> Division:
        found = self.job.run(counts)
        later = found.runners_up and partial(_on_own_task, found.runners_up, self.task)
        found = found._replace(runners_up=later, model=self.task.objective.description)
        return found if self.bridges is None else join_nearest(self.task, found, self.bridges)

    def cut_like(self, chosen: Division, own: Division) -> Division:
        """As many clusters as `chosen` has, and for the same reason. `own` is its own choice."""
        found = own if own.k == chosen.k else self.cut([chosen.k])
        return found._replace(choice=chosen.choice, runners_up=chosen.runners_up)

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

    def run(self, counts: list[int] | None) -> Division:
        """`counts` are as for `Job.run`."""
        sharp = Entrant(self, self.cloud.sharp, PointClusters())
        has_rival = self.cloud.broad is not None and isinstance(sharp.task.objective, PointClusters)
        if has_rival and not sharp.falls_apart(counts):
            found = self._winner(sharp, counts)
        else:
            found = sharp.cut(counts)
        self._check_sizes(found.labels)
        return found

    def _winner(self, sharp: Entrant, counts: list[int] | None) -> Division:
        broad = Entrant(self, self.cloud.broad, BroadClusters(len(self.copies)))
        found, rival = run_each(
            lambda entrant: entrant.cut(counts), [sharp, broad], threaded=sharp.task.level.is_large
        )
        level = sharp.task.level
        chosen = found if found.choice == BY_WIDE_GAP and are_solid(level, found.labels) else rival
        found, rival = sharp.cut_like(chosen, found), broad.cut_like(chosen, rival)
        if follows_gaps(level, found.labels, rival.labels, SHARP_GAP):
            return found
        if chosen.choice == BY_GAP:
            whole = sharp.cut([len(sharp.task.components)])
            if self._describes_better(whole, rival):
                return whole._replace(choice=NO_CLUSTERS, runners_up=partial(as_they_are, [rival]))
        best = self._as_ellipsoids(broad.task.level, rival)
        best = best or (found if is_clearly_ahead(level, found.labels, rival.labels) else rival)
        if counts is None and self.is_free:
            return best._replace(labels=connected(sharp.task, best.labels))
        return best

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

    def _check_sizes(self, labels: Array) -> None:
        sizes = np.bincount(labels, self.copies)
        limits = self.request.limits(len(self.cloud.which), len(sizes))
        if (sizes.max() > limits).any():
            raise InputError(
                f"found no {len(sizes)} clusters of at most {limits[0]:.0f} points that keep "
                "the copies of each point together",
                "raise {imbalance=}, or drop the repeated rows",
            )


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

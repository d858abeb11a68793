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
from ..cuts.initial.start import MANY_GROUPS
from ..cuts.objectives.geometric import GeometricGroups
from ..cuts.objectives.point_clusters import LEAST_CLUSTER, BroadClusters, PointClusters
from ..cuts.refinement.mixture import fit_mixture
from ..cuts.selection.contest import is_clearly_ahead, merit
from ..cuts.task import Task
from ..errors import InputError
from ..graph.cloud import Cloud
from ..graph.prepared import PreparedGraph, undirected
from ..runtime.arrays import Array
from .counts import Job
from .request import Request

BY_MIXTURE = "Points: likeliest ellipsoids near the least normalized cut"
NO_CLUSTERS = "chosen: one ellipsoid describes each component better than several do"


class Contest:
    """A request on a cloud. Its divisions have an entry for each distinct point."""

    def __init__(self, request: Request, cloud: Cloud, rng: np.random.Generator) -> None:
        self.request, self.cloud, self.rng = request, cloud, rng
        self.copies = np.bincount(cloud.which).astype(float)

    def run(self, counts: list[int] | None) -> Division:
        """`counts` are as for `Job.run`."""
        sharp = self._job(self.cloud.sharp, PointClusters())
        found = self._cut(sharp, counts)
        if self.cloud.broad is not None and isinstance(sharp.task.objective, PointClusters):
            found = self._challenge(sharp, found, counts)
        self._check_sizes(found.labels)
        return found

    def _challenge(self, sharp: Job, found: Division, counts: list[int] | None) -> Division:
        is_solid = np.bincount(found.labels, self.copies).min() >= LEAST_CLUSTER
        is_settled = counts == [found.k] or (is_solid and found.choice == BY_WIDE_GAP)
        if is_settled and is_solid and found.k <= len(sharp.task.components):
            return found
        broad = self._job(self.cloud.broad, BroadClusters(len(self.cloud.which)))
        if is_settled:
            rival = _as_chosen(self._cut(broad, [found.k]), found)
        else:
            rival = self._cut(broad, counts)
            found = _as_chosen(self._cut(sharp, [rival.k]), rival)
        if is_clearly_ahead(sharp.task.level, found.labels, rival.labels):
            return found
        if counts is None and rival.choice == BY_GAP:
            whole = _as_chosen(self._cut(sharp, [len(sharp.task.components)]), rival)
            if self._describes_better(whole, rival):
                return whole._replace(choice=NO_CLUSTERS)
        return self._as_ellipsoids(broad.task, rival)

    def _job(self, W: sparse.csr_array, clusters: PointClusters) -> Job:
        nodes = range(W.shape[0])
        graph = PreparedGraph(nodes, *undirected(W, nodes, directed=False), sizes=self.copies)
        task = self.request.task(graph, geometric=True)
        if isinstance(task.objective, GeometricGroups):
            task = replace(task, objective=clusters).with_components(task.components)
        return Job(self.request, graph, task, self.rng)

    def _cut(self, job: Job, counts: list[int] | None) -> Division:
        found = job.run(counts)
        if found.runners_up:
            found = found._replace(runners_up=partial(_on_own_task, found.runners_up, job.task))
        found = found._replace(model=job.task.objective.description)
        if self.cloud.bridges is None or not self._is_free() or job.task.objective.evens_out:
            return found
        return join_nearest(job.task, found, self.cloud.bridges)

    def _is_free(self) -> bool:
        """Whether points may change groups without breaking a size limit or a tree."""
        return self.request.imbalance is None and self.request.method == "kway"

    def _describes_better(self, first: Division, second: Division) -> bool:
        points = self.cloud.coordinates
        if points is None or second.k > MANY_GROUPS:
            return False
        points = points[:, : second.k]  # the centres span no more axes, and each has a price
        one, other = (merit(points, self.copies, x.labels, self.rng) for x in (first, second))
        return one >= other

    def _as_ellipsoids(self, task: Task, found: Division) -> Division:
        points, k = self.cloud.coordinates, found.k
        if points is None or k > MANY_GROUPS or not (self._is_free() and self.request.refine):
            return found
        labels = fit_mixture(points, self.copies, found.labels, self.rng).mixture.likeliest(points)
        if len(np.unique(labels)) < k or is_clearly_ahead(task.level, found.labels, labels):
            return found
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


def _as_chosen(division: Division, chosen: Division) -> Division:
    return division._replace(choice=chosen.choice, runners_up=chosen.runners_up)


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

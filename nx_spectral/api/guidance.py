"""Searches that are told something: the labels of some nodes, or earlier groups to start from."""

from collections.abc import Callable, Hashable, Mapping
from copy import deepcopy
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..cuts.drivers.division import Division
from ..cuts.drivers.known import AROUND_KNOWN, claimed, matched, refine_around
from ..cuts.drivers.warm import divide_from, divide_into_k_from, with_clear_gains
from ..errors import InputError
from ..graph.groups import among, read_groups
from ..graph.prepared import PreparedGraph
from ..multilevel.coarsen import inherit, renumber
from ..runtime.arrays import Array
from .counts import Job
from .scores import number_by_size

Search = Callable[[list[int] | None], Division]

# New groups are clearly better if they lead by this share of what one group is worth.
CLEAR_LEAD = 0.05


@dataclass(frozen=True)
class Guidance:
    """Labels are in the nodes' canonical order, with -1 for none."""

    known: Array | None = None
    names: tuple[Hashable, ...] = ()  # of the known labels
    start: Array | None = None
    doubts_start: bool = False  # whether a new search competes even with a start that fits

    @classmethod
    def read(cls, G: object, graph: PreparedGraph, known: Any, start: Any) -> Guidance:
        found = cls()
        if known is not None and not (isinstance(known, Mapping) and not known):
            labels, names = _read_labels(G, graph, known)
            found = cls(labels, names) if names else found
        if start is not None:
            labels, names = _read_labels(G, graph, _cut_down(graph, start))
            if not names:
                raise InputError("start gives no node a group")
            found = replace(found, start=labels)
        return found

    @classmethod
    def holding(cls, found: Division) -> Guidance:
        """The labels that were known when it was found."""
        if found.fixed is None:
            return cls()
        return cls(renumber(np.where(found.fixed, found.labels + 1, 0)) - (not found.fixed.all()))

    def __bool__(self) -> bool:
        return self.known is not None or self.start is not None

    def run(self, job: Job, search: Search, counts: list[int] | None) -> Division:
        """`search` finds groups from scratch. `counts` are as for `Job.run`."""
        if job.request.method == "recursive":
            raise InputError(
                "a tree of cuts can neither hold known labels nor follow a start",
                "leave out {method=}",
            )
        counts = self._feasible(counts)
        found = search(counts) if self.start is None else _started(job, search, counts, self)
        return found if self.known is None else _around(job, found, self.known, counts is None)

    def group_names(self, labels: Array) -> dict[int, str]:
        """The known labels, by the numbers that their groups have in `labels`."""
        if self.known is None:
            return {}
        groups = inherit(labels[self.known >= 0], self.known[self.known >= 0])
        return dict(zip(groups.tolist(), map(str, self.names), strict=True))

    def _feasible(self, counts: list[int] | None) -> list[int] | None:
        if counts is None or self.known is None:
            return counts
        least = int(self.known.max()) + 1
        most = least + int(np.count_nonzero(self.known < 0))
        if not (feasible := [k for k in counts if least <= k <= most]):
            raise InputError(
                f"the known labels need at least {least} groups and allow at most {most}",
                "change {k=}, or leave it out",
            )
        return feasible


def _read_labels(G: object, graph: PreparedGraph, told: Any) -> tuple[Array, tuple[Hashable, ...]]:
    """Numbered by size and then in the canonical order, so that no tie depends on the rows."""
    labels, names = read_groups(G, graph.nodes, told)
    labels = graph.in_canonical_order(labels)
    labels[labels >= 0], order = number_by_size(labels[labels >= 0])
    return labels, tuple(names[label] for label in order.tolist())


def _cut_down(graph: PreparedGraph, start: Any) -> Any:
    """Earlier groups may have nodes that have since left."""
    if isinstance(getattr(start, "labels", None), Mapping):  # a Partition
        start = start.array if start.nodes == graph.nodes else start.labels
    elif isinstance(start, list | tuple) and all(isinstance(x, set | frozenset) for x in start):
        start = {node: group for group, nodes in enumerate(start) for node in nodes}
    return among(graph.nodes, start)[0]


def _started(job: Job, search: Search, counts: list[int] | None, told: Guidance) -> Division:
    start = told.start
    assert start is not None
    # A copy, so that the new search finds what it would without a start.
    earlier, rng = int(start.max()) + 1, deepcopy(job.rng)
    if counts is None:
        k, (warm, fits) = 0, divide_from(job.limited(earlier), start, rng)
    else:
        k = min(counts, key=lambda count: abs(count - earlier))
        warm, fits = divide_into_k_from(job.limited(k), start, k, rng)
    if warm.k < k or not job.request.allows(warm):
        return search(counts)
    if fits and not told.doubts_start and job.request.resolution is None:
        return warm
    fresh = search(counts)
    if fits and counts is None and job.request.resolution is None:
        revised = with_clear_gains(job.task.level, warm.labels, fresh.labels)
        return divide_from(job.task, revised, rng).division
    old, new = job.merit(warm.labels).value, job.merit(fresh.labels).value
    groups = len(np.unique(warm.labels[~warm.fragments]))
    return fresh if new - old > CLEAR_LEAD * abs(old) / groups else warm


def _around(job: Job, found: Division, known: Array, k_is_free: bool) -> Division:
    task = job.task
    labels = claimed(task, found, known, job.rng) if k_is_free else matched(task, found, known)
    labels = refine_around(job.limited(int(labels.max()) + 1), labels, known, job.rng)
    components = task.components.labels
    fragments = found.fragments & ~np.isin(components, components[known >= 0])
    choice = AROUND_KNOWN if k_is_free else found.choice
    held = Division(labels, fragments, choice, model=found.model, fixed=known >= 0)
    if not job.request.allows(held):
        raise InputError(
            "a known label has more nodes than the size limit allows", "raise {imbalance=}"
        )
    return held

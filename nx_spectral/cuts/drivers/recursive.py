"""Cut in two again and again, each time the group whose split gains most."""

import heapq
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from ...multilevel.level import Level
from ...runtime.arrays import Array
from ...runtime.threads import run_each
from ..cost import NO_LIMITS, group_totals
from ..task import Task

Bisector = Callable[[Task, np.random.Generator], Array]


def cut_recursively(
    task: Task, k: int, bisector: Bisector, rng: np.random.Generator
) -> tuple[Array, list[str]]:
    """Labels, and each group's path from the root of the tree as a string of L and R."""
    labels, paths = np.zeros(task.level.n, np.int32), [""]
    totals = np.zeros((3, k))
    totals[:, :1] = group_totals(task.level, labels)
    # Under a size limit, each group knows how many of the final ones it must yield.
    quotas = [k] if len(task.limits) else None
    offers: list[tuple[float, int, Array, Array, Array]] = []

    def offer(
        job: tuple[int, Array, np.random.Generator],
    ) -> tuple[float, int, Array, Array, Array]:
        group, nodes, own_rng = job
        part = task.level.part(nodes) if len(nodes) < task.level.n else task.level
        sides = bisector(part_task(task, part, quotas[group] if quotas else 0), own_rng)
        halves = group_totals(part, sides, 2)
        loss = task.objective.splitting_loss(totals[:, : len(paths)], group, halves)
        return loss, group, nodes, sides, halves

    fresh = [(0, np.arange(task.level.n))]
    while len(paths) < k:
        jobs = [
            (group, nodes, rng.spawn(1)[0])
            for group, nodes in fresh
            if len(nodes) > 1 and (not quotas or quotas[group] > 1)
        ]
        for found in run_each(offer, jobs, threaded=sum(len(job[1]) for job in jobs) > 1000):
            heapq.heappush(offers, found)
        _, group, nodes, sides, halves = heapq.heappop(offers)
        new = len(paths)
        labels[nodes[sides == 1]] = new
        totals[:, [group, new]] = halves
        paths.append(paths[group] + "R")
        paths[group] += "L"
        if quotas:
            left, right = np.bincount(sides).tolist()
            share = min(max(quotas[group] // 2, quotas[group] - left), right)
            quotas.append(share)
            quotas[group] -= share
        fresh = [(group, nodes[sides == 0]), (new, nodes[sides == 1])]
    return labels, paths


def part_task(task: Task, part: Level, quota: int = 0) -> Task:
    """The bisection of one group, which is to yield `quota` groups if sizes are limited."""
    limits = NO_LIMITS
    if quota:
        # The slack is shared between this split and those beneath it.
        slack = max(quota * task.limits[0] / part.n, 1) ** (1 / (quota - 1).bit_length())
        shares = np.array([quota - quota // 2, quota // 2])
        limits = np.minimum(np.ceil(shares * part.n / quota * slack), shares * task.limits[0])
    return replace(task, level=task.objective.alone(part), limits=limits)


def even_paths(count: int) -> list[str]:
    """The paths to the leaves of a balanced tree."""
    if count <= 1:
        return [""] * count
    left, right = even_paths(count - count // 2), even_paths(count // 2)
    return ["L" + path for path in left] + ["R" + path for path in right]

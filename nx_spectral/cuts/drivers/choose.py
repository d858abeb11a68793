"""Groups with k free: no group spans two components, and each is in one piece."""

from dataclasses import replace
from functools import partial

import numpy as np

from ...graph.components import find_components
from ...multilevel.coarsen import inherit, renumber
from ...runtime.arrays import Array
from ..initial.path import COARSE
from ..initial.start import MANY_GROUPS
from ..objectives import BlockModel
from ..refinement.connection import connected
from ..selection import gaps
from ..selection.merit import Judge, by_gap, by_saving
from ..task import Task
from .candidates import Candidates
from .communities import NO_GROUPS, Choice, choose_communities
from .divide import MOST_SPECTRAL_GROUPS, Divider
from .division import SHORTLIST, Division
from .recursive import even_paths
from .runners_up import with_runners_up

BY_GAP = "chosen at the widest gap in the spectrum"
BY_WIDE_GAP = "chosen at a gap in the spectrum that no uniform shape has"
BY_COMPONENTS = "chosen: a group for each component"


def choose_groups(divider: Divider) -> Division:
    """Communities. The runners-up differ from them in the heaviest part of the graph."""
    task, reasons, rivals = divider.task, [], []
    labels = task.components.labels.copy()
    judge: Judge = by_saving
    for components in reversed(_parts(task)):
        if task.geometric:
            ((best, *others), reason), ratios = _by_gaps(divider, components)
            whole = int(np.count_nonzero(~components))
            judge = partial(by_gap, {k + whole: ratio for k, ratio in ratios.items()})
        else:
            (best, *others), reason = choose_communities(divider.candidates(components))
        nodes = divider.nodes(components)
        labels[nodes] = labels.max() + 1 + connected(divider.core(components), best)
        rivals = [(nodes, other) for other in others]
        reasons.append(reason)
    # The heaviest part that has groups gives the reason.
    reason = next(
        (x for x in reversed(reasons) if x != NO_GROUPS), NO_GROUPS if reasons else BY_COMPONENTS
    )
    labels = renumber(labels)
    return with_runners_up(Division(labels, task.in_scraps(labels), reason), judge, rivals)


def divide_as_chosen(divider: Divider, k: int) -> Division | None:
    """The communities that k left free would give, if they are k and the graph is disconnected.

    That k counts every isolated node, which the score would otherwise trade for more cuts.
    """
    task = divider.task
    if task.geometric or not 1 < len(task.components) <= k:
        return None
    # A search is not worth its time where the path shows several times as many groups.
    parts = _parts(task)
    usual = sum(divider.candidates(part).paths()[0].at(COARSE).top.n - 1 for part in parts)
    if k - len(task.components) < usual / 2:
        return None
    chosen = choose_groups(divider)
    if chosen.labels.max() + 1 != k:
        return None
    return Division(chosen.labels, np.zeros(task.level.n, bool))


def divide_like(divider: Divider, chosen: Division) -> Division:
    """As many connected groups as `chosen` has, by the divider's own objective and method."""
    task, fragments = divider.task, chosen.fragments
    nodes = np.flatnonzero(~fragments)
    core, k = task.on(nodes), len(np.unique(chosen.labels[nodes]))
    found = Divider(core, divider.rng, recursive=divider.recursive).divide(k)
    groups = np.zeros(task.level.n, np.int32)
    groups[nodes] = (
        found.labels if found.paths or not task.effort else connected(core, found.labels)
    )
    labels, paths = find_components(task.level.W, groups).labels, None
    if found.paths:
        owners = inherit(groups, labels)
        endings = [even_paths(count)[::-1] for count in np.bincount(owners).tolist()]
        paths = [found.paths[owner] + endings[owner].pop() for owner in owners.tolist()]
    return Division(labels, fragments, chosen.choice, paths)


def rank_counts(divider: Divider, counts: list[int]) -> dict[int, float]:
    """The caller's values of k for a geometric graph, the best first, if its spectrum tells."""
    if max(counts) > MOST_SPECTRAL_GROUPS:
        return {}
    plan = divider.plan(min(max(counts) + 1, divider.task.level.n))
    return _ratios(divider, plan.to_cut, counts) if plan.k > 1 else {}


def _parts(task: Task) -> list[Array]:
    """Masks of the components that are searched together, the heaviest first.

    Chance is judged within each component, but gaps in space are compared across them.
    """
    census = task.census
    if task.geometric:
        return [~census.is_slight(1) | census.is_divisible() | (census.ranks == 0)]
    ranks = np.sort(census.ranks[census.is_divisible()])
    return [census.ranks == rank for rank in ranks]


def _by_gaps(divider: Divider, components: Array) -> tuple[Choice, dict[int, float]]:
    """Candidates from the spectrum and the path, ranked by the gap after them; and the gaps."""
    core = divider.core(components)
    pieces = len(core.components)
    counts = list(range(max(2, pieces), min(pieces + 2 * gaps.WINDOW, core.level.n // 2)))
    ratios = _ratios(divider, components, counts) if counts and pieces <= MANY_GROUPS else {}
    ranked = [
        core.components.labels if k == pieces else divider.cut(components, k)[0]
        for k in list(ratios)[:SHORTLIST]
    ]
    widest, blocks = next(iter(ratios.values()), 0.0), BlockModel()
    level = blocks.level(core.level.W, np.zeros(core.level.n))
    candidates = Candidates(replace(core, level=level, objective=blocks), divider.seed)
    small = candidates.with_any_count(from_vectors=False)[0].labels
    for labels in renumber(small), candidates.paths()[0].atoms.labels:
        if (ratio := gaps.ratio_of_groups(level, labels)) > widest:
            widest, ranked = ratio, [labels, *ranked]
    reason = BY_WIDE_GAP if widest > gaps.WIDE_GAP else BY_GAP
    return Choice(ranked or [core.components.labels], reason), ratios


def _ratios(divider: Divider, components: Array, counts: list[int]) -> dict[int, float]:
    wanted = min(max(counts) + 1, divider.core(components).level.n)
    return gaps.by_ratio(divider.start(components, wanted).embedding.values, counts)

"""Choose the number of groups.

In a geometric graph, a wide gap in the spectrum decides. Otherwise the candidates, from the
spectrum and from modularity with k left free, are ranked by how far they compress the graph.
"""

import numpy as np

from ..compute import Array
from ..eigen.solve import lowest_pairs
from ..multilevel.level import Level
from . import blockmodel
from .blockmodel import Compression
from .cost import PENALISED, Cost, cuts_and_volumes
from .divide import Divider, Division
from .embedding import FOR_COMMUNITIES
from .kway import settle
from .merge import merge_down
from .modularity import maximise_modularity
from .pieces import Plan, find_fragments
from .task import Task

# This many eigenvalues are searched for a gap: they fit one block of the solver.
WINDOW = 12
# No uniform shape has neighbouring eigenvalues more than 4 times apart, as a path has.
WIDE_GAP = 4.5
# Without a k, a component is a fragment if it would be one among this many groups.
FRAGMENT_K = 8
# The merge path is sampled at values of k this far apart.
PATH_STEP = 0.85
# The resolution rises, at least twofold each time, while the groups get better.
RESOLUTIONS = 4
MOST_CANDIDATES = 5


def choose_groups(divider: Divider) -> list[Division]:
    """Divisions with different k, the best first. The task's objective is "community"."""
    task = divider.task
    fragments = find_fragments(task, min(FRAGMENT_K, int(task.components.sizes.max())))
    plan = Plan(~fragments, fragments, 0)
    core = divider.core(plan)
    if not len(core.level.W.indices):
        return [divider.divide(1)]
    if core.is_geometric and (gaps := _wide_gaps(divider, plan)):
        return [divider.divide(k) for k in gaps]

    outliers = _count_outliers(core, divider.rng)
    compression = Compression(core.level.W)
    candidates = _by_modularity(core, compression, divider.rng)
    if max(1, len(core.components) - 1) < outliers < WINDOW:
        candidates.append(Divider(core, divider.rng).divide(outliers).labels)
    ranked = _rank(core.level, candidates, compression)
    whole = core.components.labels
    if not ranked or (outliers <= 1 and compression(core.level, ranked[0]) <= 0):
        ranked = [whole, *(labels for labels in ranked if labels.max() != whole.max())]
    counts = [int(labels.max()) + 1 for labels in ranked[:MOST_CANDIDATES]]
    return [
        divider.complete(plan._replace(k=k), k, labels, [])
        for k, labels in zip(counts, ranked, strict=False)
    ]


def rank_divisions(task: Task, divisions: list[Division]) -> list[Division]:
    """The best first, among those whose values of k the caller listed."""
    level = task.level
    if not len(level.W.indices):
        return divisions[::-1]
    compression = Compression(level.W)
    return sorted(divisions, key=lambda found: -compression(level, found.labels))


def _rank(level: Level, candidates: list[Array], compression: Compression) -> list[Array]:
    """The best candidate for each k above 1, the one that compresses most first."""
    best: dict[int, Array] = {}
    for labels in sorted(candidates, key=lambda labels: -compression(level, labels)):
        best.setdefault(int(labels.max()) + 1, labels)
    best.pop(1, None)
    return list(best.values())


def _wide_gaps(divider: Divider, plan: Plan) -> list[int]:
    """Each k at which λ(k+1) dwarfs λ(k), the largest first."""
    core = divider.core(plan)
    pieces = len(core.components)
    count = min(pieces + 2 * WINDOW, core.level.n // 2)
    if pieces > 4 * WINDOW or count <= pieces:
        return []
    values = divider.start(plan._replace(k=count)).embedding.values
    wide = np.flatnonzero(values[1:] > WIDE_GAP * values[:-1]) + 1
    return wide[wide > 1][::-1][:MOST_CANDIDATES].tolist()


def _count_outliers(core: Task, rng: np.random.Generator) -> int:
    """The Bethe Hessian's negative eigenvalues: the groups that chance cannot explain.

    (r² - 1)I - rA + D, with r² the mean number of onward edges, is negative where the
    Laplacian regularised by τ = r² - 1 is under 1 - 1/r.
    """
    pattern = core.level.W._replace(weights=np.ones(len(core.level.W.weights)))
    degree = pattern.row_sums()
    branching = degree @ degree / degree.sum() - 1
    if branching <= 1 or len(core.components) >= WINDOW:
        return len(core.components)
    tau, count = branching - 1, min(WINDOW, pattern.n)
    values = lowest_pairs(
        pattern, degree + tau, count, core.components, FOR_COMMUNITIES, rng, tau
    ).values
    edge = (1 + _stray(pattern.n)) / np.sqrt(branching)
    return int(np.count_nonzero(1 - values > edge))


def _stray(n: int) -> float:
    """How far a random graph's second eigenvalue can pass the edge of its bulk.

    The n^-2/3 is Tracy and Widom's law; the factor is the envelope of simulated graphs.
    """
    return float((np.log(n) - 4.5) / 3 * n ** (-2 / 3))


def _by_modularity(core: Task, compression: Compression, rng: np.random.Generator) -> list[Array]:
    """Free-k partitions at the plain and at fitted resolutions, and the best of their merges."""
    level, total = core.level, float(core.level.mass.sum())
    effort = core.effort and core.effort._replace(cycles=(core.effort.cycles + 1) // 2)
    found, resolution = [], 1.0
    for _ in range(RESOLUTIONS):
        cost = Cost(PENALISED, total, resolution / total)
        found.append(maximise_modularity(level, cost, effort, rng))
        fitted = blockmodel.resolution(*cuts_and_volumes(level, found[-1]))
        if fitted < resolution or (_rank(level, found, compression) or found)[0] is not found[-1]:
            break
        resolution = max(fitted, 2 * resolution)
    finest = (_rank(level, found, compression) or found)[0]

    path, merged, groups = [], np.arange(finest.max() + 1, dtype=np.int32), level.contract(finest)
    quotient = groups
    while quotient.n > 2:
        step = merge_down(quotient, cost, max(2, min(quotient.n - 1, int(PATH_STEP * quotient.n))))
        if step.max() + 1 == quotient.n:
            break
        merged, quotient = step[merged], quotient.contract(step)
        path.append(merged)
    for merged in _rank(groups, path, compression)[:2]:
        labels = merged[finest]
        found.append(core.refiner(level, labels, rng).improve(level, labels))
    return [settle(core, labels) for labels in found]

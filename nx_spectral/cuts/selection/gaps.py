"""What the spectrum says about the number of groups."""

import numpy as np

from ...eigen.solve import lowest_pairs
from ...runtime.arrays import Array
from ..drivers.components import Plan
from ..drivers.divide import Divider
from ..initial.embedding import FOR_COMMUNITIES
from ..task import Task

# The eigenvalues that are searched for outliers: they fit one block of the solver.
WINDOW = 12
# No uniform shape has neighbouring eigenvalues more than 4 times apart, as a path has.
WIDE_GAP = 4.5


def rank_by_gap(divider: Divider, plan: Plan, counts: list[int]) -> tuple[list[int], bool]:
    """`counts` by the gap from λ(k) to λ(k+1), the best first; and whether the best is wide.

    Of wide gaps the last is best, since groups inside groups show as one gap after another.
    """
    n = divider.core(plan).level.n
    values = divider.start(plan._replace(k=min(max(counts) + 1, n))).embedding.values
    with np.errstate(divide="ignore", invalid="ignore"):
        ratios: Array = np.nan_to_num(values[1:] / values[:-1], nan=1)

    def merit(k: int) -> tuple[bool, float]:
        ratio = ratios[k - 1] if 1 < k <= len(ratios) else 1
        # Even without groups the first ratios are the largest, which the root offsets.
        return (True, k) if ratio > WIDE_GAP else (False, np.log(ratio) * np.sqrt(k - 1))

    ranked = sorted(counts, key=merit, reverse=True)
    return ranked, merit(ranked[0])[0]


def count_outliers(core: Task, rng: np.random.Generator) -> int:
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

"""What the gaps between eigenvalues say about the number of groups."""

import numpy as np

from ...multilevel.level import Level
from ...runtime.arrays import Array
from ..initial.agglomeration import merge_down
from ..objectives.modularity import modularity_cost
from ..refinement.vcycle import sever

# The eigenvalues that are searched for a gap: they fit one block of the solver.
WINDOW = 12
# No uniform shape has neighbouring eigenvalues more than 4 times apart, as a path has.
WIDE_GAP = 4.5
# Halving the tiles of a chain doubles the cut, and those of a mesh do less.
TILE_GROWTH = 2.5


def widest(values: Array) -> int:
    """The k from 2 with most λ(k+1) - λ(k): where groups stand apart from a bulk."""
    return 2 + int(np.diff(values[1:WINDOW]).argmax())


def by_ratio(values: Array, counts: list[int]) -> dict[int, float]:
    """`counts` and their λ(k+1)/λ(k), the best first: for a geometric graph.

    Of wide gaps the last is best, since groups inside groups show as one gap after another.
    """
    with np.errstate(divide="ignore", invalid="ignore"):
        steps: Array = np.nan_to_num(values[1:] / values[:-1], nan=1)
    ratios = {k: float(steps[k - 1]) if 1 < k <= len(steps) else 1.0 for k in counts}

    def merit(k: int) -> tuple[bool, float]:
        # Even without groups the first ratios are the largest, which the root offsets.
        return (True, k) if ratios[k] > WIDE_GAP else (False, np.log(ratios[k]) * np.sqrt(k - 1))

    return {k: ratios[k] for k in sorted(counts, key=merit, reverse=True)}


def ratio_of_groups(level: Level, labels: Array) -> float:
    """What stands for λ(k+1)/λ(k) past the window; 0 if the groups merely tile a uniform shape.

    It is the growth of the cut as the groups are halved, scaled so that the two thresholds meet.
    """
    k = int(labels.max()) + 1
    cost = modularity_cost(float(level.mass.sum()) or 1.0, k)
    halves = merge_down(sever(level, labels), cost, 2 * k, adjacent_only=True)
    # Edges, not weights: tiles end wherever the weights happen to be light.
    rows = level.W.rows()
    after, before = (np.count_nonzero(x[rows] != x[level.W.indices]) for x in (halves, labels))
    return WIDE_GAP * after / before / TILE_GROWTH if after >= TILE_GROWTH * before > 0 else 0.0

"""The last resort: LOBPCG on an exact inverse, whose factors can fill in."""

from itertools import islice

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import splu

from ...runtime.arrays import Array
from ...runtime.lanes import new_block
from ..problem import Accuracy, Pairs, Problem, Progress
from .lobpcg import Preconditioner, lobpcg_steps
from .multigrid import LEAST_VALUE

STEPS_PER_SHIFT = 15


def solve_factorised(
    problem: Problem, count: int, accuracy: Accuracy, start: Array, most_steps: int
) -> Pairs | None:
    """The shift moves up to just under the lowest value, which pulls a tight cluster apart."""
    progress, shift = Progress(accuracy, np.float64), -LEAST_VALUE
    for _ in range(most_steps // STEPS_PER_SHIFT):
        for pairs in islice(lobpcg_steps(problem, start, _invert(problem, shift)), STEPS_PER_SHIFT):
            if progress.done(pairs.values[:count], pairs.residuals[:count]):
                return pairs.first(count)
        values = pairs.values
        shift = max(shift, values[0] - max(pairs.residuals[0], values[-1] - values[0]))
        start = new_block(problem.n, len(values), float)
        start[:] = pairs.vectors / problem.root[:, None]
    return None


def _invert(problem: Problem, shift: float) -> Preconditioner:
    L = sparse.diags_array(problem.degree - shift * problem.mass) - problem.W.to_scipy()
    factors = splu(L.tocsc(), diag_pivot_thresh=0, options={"SymmetricMode": True})
    return lambda loads: np.ascontiguousarray(factors.solve(loads))

"""Knyazev's locally optimal block preconditioned conjugate gradients.

Each step finds the best vectors in the span of the current ones, their last change and their
preconditioned residuals.
"""

from collections.abc import Callable, Iterator
from itertools import islice

import numpy as np

from ..compute import Array
from ..compute.lanes import new_block
from .blocks import gram, mix, project_out, ritz_pairs, scale_rows
from .problem import Accuracy, Pairs, Problem, Progress

# Takes a block B, which it may change, and returns a block near L⁺B.
Preconditioner = Callable[[Array], Array]


def solve_lobpcg(
    steps: Iterator[Pairs], count: int, accuracy: Accuracy, most_steps: int
) -> Pairs | None:
    """The `count` lowest pairs, or None if the steps run out."""
    progress = Progress(accuracy, np.float64)
    for pairs in islice(steps, most_steps):
        if progress.done(pairs.values[:count], pairs.residuals[:count]):
            return pairs.first(count)
    return None


def lobpcg_steps(problem: Problem, start: Array, precondition: Preconditioner) -> Iterator[Pairs]:
    """Ever better pairs, from the block of f-vectors `start`. Each writes over the last."""
    n, width = start.shape
    A, root = problem.operator(np.float64), problem.root
    # Side by side: the vectors, their last change, and the new search directions.
    basis, image = new_block(n, 3 * width, float), new_block(n, 3 * width, float)
    loads = new_block(n, width, float)
    directions = start
    while True:
        scale_rows(directions, root)
        known = gram(basis, directions)[: 2 * width]
        mix(basis, basis, -known, directions, np.eye(width), at=2 * width)
        # The whole basis: any trace of the null vector would grow, since it has the lowest value.
        project_out(basis, problem.null)
        A(image, basis)
        values, mixing, overlap = ritz_pairs(basis, image)
        if len(values) < width:
            return
        vectors = mixing[:, :width]
        residuals = mix(loads, image, vectors, basis, -vectors * values[:width])
        mix(basis, basis, _next_basis(mixing, overlap, width))
        yield Pairs(values[:width], basis[:, :width], residuals)
        scale_rows(loads, root)
        directions = precondition(loads)
    return None


def _next_basis(mixing: Array, overlap: Array, width: int) -> Array:
    """The mixing for the new vectors and, orthogonal to them, for their change."""
    vectors, others = mixing[:, :width], mixing[:, width:]
    change = others @ np.linalg.qr(others.T @ overlap[:, :width])[0]
    return np.hstack([vectors, change, np.zeros((len(mixing), width - change.shape[1]))])

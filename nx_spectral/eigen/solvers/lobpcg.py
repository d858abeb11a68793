"""Knyazev's locally optimal block preconditioned conjugate gradients.

Each step finds the best vectors in the span of the current ones, their last change and their
preconditioned residuals.
"""

from collections.abc import Callable, Iterator
from itertools import islice

import numpy as np

from ...runtime.arrays import Array
from ...runtime.lanes import block_width, new_block
from ..blocks import gram, mix, project_out, ritz_pairs, scale_rows
from ..problem import Accuracy, Pairs, Problem, Progress

# Takes a block B, which it may change, and returns a block near L⁺B.
Preconditioner = Callable[[Array], Array]


def search_width(count: int) -> int:
    """A few more vectors than are wanted, since the last ones converge slowly."""
    return block_width(count + max(1, count // 5), float)


def noise(problem: Problem, count: int, rng: np.random.Generator) -> Array:
    """Short random vectors to start a search for `count` pairs."""
    block = new_block(problem.n, search_width(count), float)
    rng.random(out=block)
    block -= 0.5
    block *= (0.05 / np.sqrt(problem.mass * problem.n))[:, None]
    return block


def solve_lobpcg(
    steps: Iterator[Pairs], count: int, accuracy: Accuracy, most_steps: int
) -> Pairs | None:
    """The whole block once its `count` lowest pairs are done, or None if they will not be."""
    progress = Progress(accuracy, np.float64)
    for pairs in islice(steps, most_steps):
        if accuracy.relative and pairs.values[0] < progress.floor:
            return None  # the value is lost in rounding
        if progress.done(pairs.values[:count], pairs.residuals[:count]):
            return pairs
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


def _next_basis(mixing: Array, overlap: Array, width: int) -> Array:
    """The mixing for the new vectors and, orthogonal to them, for their change."""
    vectors, others = mixing[:, :width], mixing[:, width:]
    change = others @ np.linalg.qr(others.T @ overlap[:, :width])[0]
    return np.hstack([vectors, change, np.zeros((len(mixing), width - change.shape[1]))])

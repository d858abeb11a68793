"""Knyazev's locally optimal block preconditioned conjugate gradients.

Each step finds the best vectors in the span of the current ones, their last change and their
preconditioned residuals.
"""

from collections.abc import Callable, Iterator
from itertools import islice

import numpy as np

from ..compute import Array
from ..compute.lanes import new_block
from .blocks import over_slabs, project_out, ritz_pairs, squared_lengths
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
        _extend(basis, directions)
        # The whole basis: any trace of the null vector would grow, since it has the lowest value.
        project_out(basis, problem.null)
        A(image, basis)
        values, mixing, gram = ritz_pairs(basis, image)
        if len(values) < width:
            return
        residuals = _advance(basis, image, loads, values[:width], _next_basis(mixing, gram, width))
        yield Pairs(values[:width], basis[:, :width], residuals)
        scale_rows(loads, root)
        directions = precondition(loads)
    return None


def scale_rows(block: Array, factors: Array) -> None:
    def scale(rows: slice) -> None:
        block[rows] *= factors[rows, None]

    over_slabs(scale, block)


def _extend(basis: Array, directions: Array) -> None:
    """Put the part of `directions` that is new into the last third of `basis`."""
    known = 2 * directions.shape[1]
    shares = over_slabs(lambda rows: basis[rows, :known].T @ directions[rows], basis)

    def subtract(rows: slice) -> None:
        np.subtract(directions[rows], basis[rows, :known] @ shares, out=basis[rows, known:])

    over_slabs(subtract, basis)


def _next_basis(mixing: Array, gram: Array, width: int) -> Array:
    """The mixing for the new vectors and, orthogonal to them, for their change."""
    vectors, others = mixing[:, :width], mixing[:, width:]
    change = others @ np.linalg.qr(others.T @ gram[:, :width])[0]
    return np.hstack([vectors, change, np.zeros((len(mixing), width - change.shape[1]))])


def _advance(basis: Array, image: Array, residual: Array, values: Array, mixing: Array) -> Array:
    """Mix the basis, fill in the new vectors' `residual`, and return its columns' lengths."""
    width = len(values)
    vectors = np.ascontiguousarray(mixing[:, :width])
    stretch = vectors * values

    def mix(rows: slice) -> Array:
        np.subtract(image[rows] @ vectors, basis[rows] @ stretch, out=residual[rows])
        basis[rows, : 2 * width] = basis[rows] @ mixing
        return squared_lengths(residual[rows])

    return np.sqrt(over_slabs(mix, basis))

"""Chebyshev-filtered subspace iteration: the solver for graphs whose nodes all lie close.

A Chebyshev polynomial of A stays within ±1 from a cutoff up, and grows fast below it. Applied
to a block of vectors it leaves the lowest eigenvectors, which Rayleigh-Ritz then separates.
"""

import math

import numpy as np

from ...runtime.arrays import Array
from ...runtime.lanes import block_width, new_block
from ..blocks import mix, project_out, ritz_pairs
from ..problem import Accuracy, Pairs, Problem, Progress

# How much one round may favour the lowest vector before the others drown in its rounding.
# A random start holds as much of it as of any other, so the first round must do less.
FIRST_GROWTH, LATER_GROWTH = 1e3, 1e5
# The cutoff stays this share above the last wanted value, which may be repeated past the block.
LEAST_MARGIN = 2e-3
# A float32 product takes half the time, and brings residuals down to about here.
SINGLE_PRECISION_REACH = 5e-7


def solve_filtered(
    problem: Problem, count: int, accuracy: Accuracy, rng: np.random.Generator, most_products: int
) -> Pairs | None:
    """The `count` lowest pairs, or None once it is clear that `most_products` will not do."""
    width = block_width(count + max(4, count // 4), np.float32)
    X = new_block(problem.n, width, np.float32)
    rng.random(dtype=np.float32, out=X)
    X -= 0.5
    subspace = _Subspace(problem, X, count, rng, most_products)
    subspace.filter(float(problem.diagonal.mean()), FIRST_GROWTH)
    pairs = subspace.iterate(
        Accuracy(accuracy.relative, max(accuracy.absolute, SINGLE_PRECISION_REACH))
    )
    if pairs is None or (accuracy.single_precision and _meets(pairs, accuracy)):
        return pairs
    X = new_block(problem.n, block_width(count + max(4, count // 4), np.float64), np.float64)
    X[:] = subspace.X[:, : X.shape[1]]
    return _Subspace(problem, X, count, rng, subspace.products_left).iterate(accuracy)


def _meets(pairs: Pairs, accuracy: Accuracy) -> bool:
    return bool((pairs.residuals <= accuracy.target(pairs.values)).all())


def _growth_rate(value: float, cutoff: float) -> float:
    """The logarithm of the factor by which one more degree favours `value`."""
    return math.acosh(1 + 2 * (cutoff - value) / (2 - cutoff))


class _Subspace:
    def __init__(
        self, problem: Problem, X: Array, count: int, rng: np.random.Generator, products_left: int
    ) -> None:
        self.A = problem.operator(X.dtype)
        self.null = problem.null
        self.count, self.rng, self.products_left = count, rng, products_left
        # The recurrence's last two terms, and the cutoff that it is running at.
        self.X, self.previous = X, new_block(*X.shape, X.dtype)  # type: ignore[call-arg]
        self.cutoff: float | None = None
        self.AX = new_block(*X.shape, X.dtype)  # type: ignore[call-arg]
        project_out(X, self.null)

    def iterate(self, accuracy: Accuracy) -> Pairs | None:
        progress = Progress(accuracy, self.X.dtype)
        while self.products_left > 0:
            values, residuals = self.separate()
            if len(values) < self.count:
                self.filter(min(2 * values[-1] + 0.01, 1.0), FIRST_GROWTH)
                continue
            wanted = Pairs(values, self.X, residuals).first(self.count)
            if progress.done(wanted.values, wanted.residuals):
                return wanted
            highest = max(wanted.values[-1], progress.floor)
            cutoff = min(max(values[-1], highest * (1 + LEAST_MARGIN)), 1.999)
            if self.cutoff and 0.5 < (self.cutoff - highest) / (cutoff - highest) < 2:
                cutoff = self.cutoff  # a restart would lose more than the better cutoff gains
            targets = np.maximum(accuracy.target(wanted.values), progress.floor / 100)
            shortfalls = np.maximum(wanted.residuals / targets, 1)
            degree = max(
                math.log(1.5 * shortfall) / _growth_rate(min(value, 0.999 * cutoff), cutoff)
                for value, shortfall in zip(wanted.values, shortfalls, strict=True)
                if shortfall > 1 or value == wanted.values[0]
            )
            if math.log(shortfalls.max()) > self.products_left * _growth_rate(0, cutoff):
                return None  # even a value of zero would not converge in time
            self.filter(cutoff, LATER_GROWTH, degree)
        return None

    def filter(self, cutoff: float, most_growth: float, degree: float = math.inf) -> None:
        """Advance T(j+1) = 2x·T(j) - T(j-1), for the x that maps [cutoff, 2] to [1, -1]."""
        degree = min(degree, math.log(most_growth) / _growth_rate(0, cutoff), self.products_left)
        steps = max(2, math.ceil(degree))
        dtype = self.X.dtype
        slope = np.full(1, 4 / (2 - cutoff), dtype)
        own = slope * (dtype.type(1 + cutoff / 2) - self.A.diagonal)
        minus_previous = np.full(1, -1, dtype)
        for _ in range(steps):
            X, out = self.X, self.previous
            if cutoff == self.cutoff:
                self.A.couplings(out, slope, X, (own, X), (minus_previous, out))
            else:
                self.A.couplings(out, slope / 2, X, (own / 2, X))
            self.X, self.previous, self.cutoff = out, X, cutoff
        self.products_left -= steps
        project_out(self.X, self.null)
        project_out(self.previous, self.null)

    def separate(self) -> tuple[Array, Array]:
        """Rotate the block to its Ritz vectors, and give their values and residuals.

        The previous term is rotated too, so the recurrence can go on.
        """
        X, previous, AX = self.X, self.previous, self.AX
        self.A(AX, X)
        values, mixing, _ = ritz_pairs(X, AX)
        found, width = len(values), X.shape[1]
        rotation, stretch = np.zeros((2, width, width), X.dtype)
        rotation[:, :found], stretch[:, :found] = mixing, mixing * values

        residuals = mix(AX, AX, rotation, X, -stretch)
        mix(X, X, rotation)
        if self.cutoff:
            mix(previous, previous, rotation)
        if found < width:
            X[:, found:] = self.rng.random((len(X), width - found), np.float32) - 0.5
            project_out(X, self.null)
            self.cutoff = None
        return values, residuals

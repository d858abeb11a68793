"""Turn eigenvectors into groups."""

from functools import partial

import numpy as np

from ...eigen.blocks import over_rows
from ...graph.csr import Csr
from ...multilevel.level import Level
from ...runtime.arrays import Array
from ...runtime.child import stoppable
from ...runtime.jit import kernel
from ..cost import Cost, terms

# Centres are fitted to a sample of this many points a group, and at least LEAST_SAMPLE.
SAMPLE_PER_GROUP = 64
LEAST_SAMPLE = 2000
KMEANS_STEPS = ROTATION_STEPS = 25
# Entries of a vector that agree to this many digits of the largest are tied.
TIE_DIGITS = 10


def by_kmeans(
    points: Array, weights: Array, k: int, rng: np.random.Generator, *, greedy: bool
) -> Array:
    """Lloyd's k-means, from pivots that are the best ones if `greedy` and else drawn at random."""
    sample, weights = _sample(points, weights, k, rng)
    centres = sample[_pivots(sample, weights, k, None if greedy else rng)]
    labels, products = np.full(len(sample), -1, np.int32), np.empty((len(sample), k))
    for _ in range(KMEANS_STEPS):
        np.matmul(sample, centres.T, out=products)
        if _lloyd_step(sample, weights, products, labels, centres) <= len(sample) // 500:
            break
    return fill_empty_groups(_nearest(points, centres), k)


def by_pivoted_qr(points: Array, weights: Array, k: int, rng: np.random.Generator) -> Array:
    """Damle, Minden and Ying's rounding: turn k pivot rows onto the axes, and take the nearest."""
    sample, weights = _sample(points, weights, k, rng)
    pivots = sample[_pivots(sample, weights, k, None)]
    return fill_empty_groups(_nearest(points, _closest_axes(pivots)), k)


def by_rotation(points: Array, weights: Array, k: int, rng: np.random.Generator) -> Array:
    """Yu and Shi's rounding of unit rows: take the nearest of k axes, turn them to fit, repeat."""
    sample, weights = _sample(points, weights, k, rng)
    labels = _nearest(sample, sample[_pivots(sample, weights, k, None)])
    for _ in range(ROTATION_STEPS):
        sums = np.zeros((k, sample.shape[1]))
        np.add.at(sums, labels, weights[:, None] * sample)
        axes = _closest_axes(sums)
        before, labels = labels, _nearest(sample, axes)
        if np.array_equal(before, labels):
            break
    return fill_empty_groups(_nearest(points, axes), k)


def by_sign(vector: Array) -> Array:
    """Negative entries and zeros against positive ones."""
    return fill_empty_groups((_snapped(vector) > 0).astype(np.int32), 2)


def by_median(vector: Array) -> Array:
    """The lower half, which gets any odd node, against the upper."""
    return _cut_after(np.argsort(_snapped(vector), kind="stable"), (len(vector) + 1) // 2)


def by_sweep(level: Level, cost: Cost, vector: Array) -> Array:
    """The best of the n - 1 cuts of the nodes in the order of `vector`."""
    order = np.argsort(vector, kind="stable")
    cuts, masses, (lower, upper) = sweep_sides(level, order)
    values = terms(cost, cuts.ravel(), masses.ravel()).reshape(2, -1).sum(axis=0)
    if len(cost.limits):
        excess = np.maximum(lower - cost.limits[0], 0) + np.maximum(upper - cost.limits[-1], 0)
        values = np.where(excess == excess.min(), values, np.inf)
    # Of equal cuts, the last: as in `by_sign`, a middle node goes with the first.
    best = np.flatnonzero(values <= np.min(values) * (1 + 1e-12))[-1]
    return _cut_after(order, int(best) + 1)


def sweep_sides(level: Level, order: Array) -> tuple[Array, Array, Array]:
    """The cuts, masses and sizes of the two sides (rows) at each place (columns) in `order`."""
    rank, steps = np.empty(level.n, np.int32), np.empty(level.n)
    rank[order] = np.arange(level.n)
    _cut_steps(level.W, rank, steps)

    def both_sides(values: Array) -> Array:
        ordered = values[order]
        return np.array([ordered.cumsum()[:-1], ordered[::-1].cumsum()[-2::-1]])

    (rising, falling), weight = both_sides(steps), both_sides(level.outer)
    # Summed from the lighter side, a thin cut is not lost in the rounding of heavy edges.
    cut = np.maximum(np.where(weight[0] <= weight[1], rising, -falling), 0)
    return cut + both_sides(level.leak), both_sides(level.mass), both_sides(level.size)


def fill_empty_groups(labels: Array, k: int) -> Array:
    """Give each empty group the last node of the largest."""
    sizes = np.bincount(labels, minlength=k)
    for group in np.flatnonzero(sizes == 0):
        largest = sizes.argmax()
        labels[np.flatnonzero(labels == largest)[-1]] = group
        sizes[largest] -= 1
    return labels


def _closest_axes(directions: Array) -> Array:
    """The orthonormal rows that lie closest to these: Procrustes' problem."""
    left, _, right = stoppable(
        len(directions), partial(np.linalg.svd, full_matrices=False), directions
    )
    return left @ right


def _snapped(vector: Array) -> Array:
    return np.round(vector / (np.abs(vector).max() or 1), TIE_DIGITS)


def _cut_after(order: Array, count: int) -> Array:
    labels = np.ones(len(order), np.int32)
    labels[order[:count]] = 0
    return labels


def _sample(points: Array, weights: Array, k: int, rng: np.random.Generator) -> tuple[Array, Array]:
    """A weighted sample. Half is drawn by length, so that small, distant groups are in it."""
    size = max(LEAST_SAMPLE, SAMPLE_PER_GROUP * k)
    if len(points) <= size:
        return np.ascontiguousarray(points, float), weights
    spread = weights * np.einsum("ij,ij->i", points, points)
    chance = weights / weights.sum() + spread / spread.sum()
    ladder = np.cumsum(chance)
    drawn = np.searchsorted(ladder, (np.arange(size) + rng.random(size)) * (ladder[-1] / size))
    return points[drawn].astype(float), weights[drawn] / chance[drawn]


def _pivots(points: Array, weights: Array, k: int, rng: np.random.Generator | None) -> Array:
    """Rows that each stand far from the span of those before, as QR with pivoting picks them.

    Once they span all the columns, the rest stand far from the rows themselves, as in k-means++.
    """
    lengths = np.einsum("ij,ij->i", points, points)
    basis, pivots = np.zeros((k, points.shape[1])), np.zeros(k, int)
    for step in range(k):
        if step >= points.shape[1]:
            gaps = points - points[pivots[_nearest(points, points[pivots[:step]])]]
            lengths = np.einsum("ij,ij->i", gaps, gaps)
        odds = lengths if rng is None else weights * lengths / rng.exponential(size=len(points))
        pivots[step] = pivot = odds.argmax()
        direction = points[pivot] - (basis @ points[pivot]) @ basis
        basis[step] = direction / (np.linalg.norm(direction) or 1)
        lengths -= (points @ basis[step]) ** 2
        lengths[pivot] = -np.inf
    return pivots


def _nearest(points: Array, centres: Array) -> Array:
    labels = np.empty(len(points), np.int32)
    directions, offsets = (
        centres.T.astype(points.dtype),
        np.einsum("ij,ij->i", centres, centres) / 2,
    )

    def assign(start: int, stop: int) -> None:
        labels[start:stop] = (points[start:stop] @ directions - offsets).argmax(axis=1)

    over_rows(assign, points)
    return labels


@kernel
def _lloyd_step(
    points: Array, weights: Array, products: Array, labels: Array, centres: Array
) -> int:
    """Give each point its nearest centre, and move each centre that has points to their mean.

    `products` are those of the points with the centres. Returns how many points changed centre.
    """
    k, changed = len(centres), 0
    offsets, totals = np.zeros(k), np.zeros(k)
    for centre in range(k):
        for axis in range(centres.shape[1]):
            offsets[centre] += centres[centre, axis] ** 2 / 2
    for point in range(len(points)):
        best = 0
        for centre in range(1, k):
            if products[point, centre] - offsets[centre] > products[point, best] - offsets[best]:
                best = centre
        changed += labels[point] != best
        labels[point] = best
        totals[best] += weights[point]
        share = weights[point] / totals[best]
        for axis in range(points.shape[1]):
            centres[best, axis] += share * (points[point, axis] - centres[best, axis])
    return changed


@kernel
def _cut_steps(W: Csr, rank: Array, steps: Array) -> None:
    """How the cut changes as each node, in the order of `rank`, crosses over."""
    for node in range(len(rank)):
        total = 0.0
        for entry in range(W.indptr[node], W.indptr[node + 1]):
            total += W.weights[entry] * (1 if rank[W.indices[entry]] > rank[node] else -1)
        steps[node] = total

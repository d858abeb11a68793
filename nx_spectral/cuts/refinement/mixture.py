"""A mixture of Student's t distributions, fitted by expectation-maximisation.

A cut sees only which points are neighbours, so where clusters overlap it follows the noise. If
the clusters are ellipsoids, their centres and shapes place the border far better.
"""

import math
from typing import NamedTuple

import numpy as np
from scipy import special

from ...graph.cloud import Coordinates
from ...graph.components import members
from ...runtime.arrays import Array
from ...runtime.threads import run_each

# The degrees of freedom that are tried, from heavy tails to nearly Gaussian ones, and the first.
FREEDOMS, FIRST_FREEDOM = np.array([2, 3, 5, 8, 15, 30, 100]), 8
# The start is good, so that later steps hardly move a point.
STEPS = 10
# The clusters' common shape is drawn to a sphere by so many imagined points for each dimension,
# and each cluster's own to the common one by so many for each pair of dimensions.
TOWARDS_SPHERE, TOWARDS_COMMON = 10, 3
# The fit uses so many points, but no fewer of any cluster.
SAMPLE, LEAST_SAMPLE = 4000, 150
# Steps stop once one moves less belief than this, for each point.
SETTLED = 1e-3


class Mixture(NamedTuple):
    """An entry for each cluster."""

    shares: Array
    centres: Array
    shapes: Array  # the scale matrices
    freedom: float = FIRST_FREEDOM  # the same for all

    def distances(self, points: Array) -> Array:
        """The squared Mahalanobis distance from each centre (rows) to each point (columns)."""
        whitening = np.linalg.inv(np.linalg.cholesky(self.shapes)).mT
        whitened = (
            (points - centre) @ axes for centre, axes in zip(self.centres, whitening, strict=True)
        )
        return np.array([np.einsum("ij,ij->i", offsets, offsets) for offsets in whitened])

    def log_densities(self, distances: Array) -> Array:
        """Of a point and its cluster together, up to a constant."""
        heights = np.log(self.shares) - np.linalg.slogdet(self.shapes)[1] / 2
        return heights[:, None] + _log_profile(distances, self.freedom, self.centres.shape[1])

    def likeliest(self, points: Array) -> Array:
        """Each point's cluster."""
        blocks = np.array_split(points, 1 + len(points) // SAMPLE)
        return np.concatenate(
            run_each(lambda block: self.log_densities(self.distances(block)).argmax(axis=0), blocks)
        ).astype(np.int32)


class Fit(NamedTuple):
    mixture: Mixture
    # For each point in the mean, in nats.
    likelihood: float
    doubt: float  # the entropy of its cluster
    price: float  # of the parameters, by the Bayesian information criterion


def fit_mixture(
    coordinates: Coordinates, copies: Array, labels: Array, rng: np.random.Generator
) -> Fit:
    """Starting from the clusters `labels`."""
    copies = copies / copies.min()  # a table that is repeated whole is no more evidence
    chosen, weights = _sample(copies, labels, rng)
    points, dim, k = coordinates.points[chosen], len(coordinates.blur), int(labels.max()) + 1
    beliefs, pulls = np.eye(k)[:, labels[chosen]], np.ones(1)
    for _ in range(STEPS):
        mixture = _maximise(points, beliefs * weights + 1e-12, pulls)
        # Without it, a cluster could shrink onto one value of a column that has few.
        mixture = mixture._replace(shapes=mixture.shapes + coordinates.blur)
        distances = mixture.distances(points)
        own = np.take_along_axis(distances, beliefs.argmax(axis=0)[None], 0)
        fits = _log_profile(own, FREEDOMS[:, None], dim) @ weights
        mixture = mixture._replace(freedom=FREEDOMS[fits.argmax()])
        densities = mixture.log_densities(distances)
        before, beliefs = beliefs, special.softmax(densities, axis=0)
        if np.abs(beliefs - before).sum() < SETTLED * len(points):
            break
        pulls = (mixture.freedom + dim) / (mixture.freedom + distances)
    n, weights = copies[chosen].sum(), weights / weights.sum()
    own_shapes = np.sum(n * mixture.shares / (n * mixture.shares + TOWARDS_COMMON * dim**2))
    parameters = k * (dim + 2) + own_shapes * dim * (dim + 1) / 2
    return Fit(
        mixture,
        float(special.logsumexp(densities, axis=0) @ weights),
        float(special.entr(beliefs).sum(axis=0) @ weights),
        parameters * math.log(n) / (2 * n),
    )


def _log_profile(distances: Array, freedom: Array | float, dim: int) -> Array:
    """The log-density of the standard t distribution at these squared distances."""
    steepness = (freedom + dim) / 2
    peak = special.gammaln(steepness) - special.gammaln(freedom / 2) - dim / 2 * np.log(freedom)
    return peak - steepness * np.log1p(distances / freedom)


def _sample(copies: Array, labels: Array, rng: np.random.Generator) -> tuple[Array, Array]:
    """Some points of each cluster, and how many each stands for."""
    clusters = members(labels)
    most = max(SAMPLE // len(clusters), LEAST_SAMPLE)
    drawn = [rng.choice(nodes, min(most, len(nodes)), replace=False) for nodes in clusters]
    chosen = np.concatenate(drawn)
    scales = np.bincount(labels, copies) / np.bincount(labels[chosen], copies[chosen])
    return chosen, copies[chosen] * scales[labels[chosen]]


def _maximise(points: Array, weights: Array, pulls: Array) -> Mixture:
    """`weights` are each cluster's part of each point, and `pulls` discount the far ones."""
    dim, sizes, pulled = points.shape[1], weights.sum(axis=1), weights * pulls
    centres = pulled @ points / pulled.sum(axis=1, keepdims=True)
    scatters = np.array(
        [_scatter(points, *cluster) for cluster in zip(centres, pulled, strict=True)]
    )
    # Clusters that are single points would have no spread at all.
    variance = np.trace(scatters.sum(axis=0)) / (sizes.sum() * dim) + 1e-12
    common = _towards(variance * np.eye(dim), TOWARDS_SPHERE * dim, scatters.sum(0), sizes.sum())
    spreads = _towards(
        1, TOWARDS_COMMON, (scatters * np.linalg.inv(common)).sum((1, 2)) / dim, sizes
    )
    usual = spreads[:, None, None] * common
    shapes = _towards(usual, TOWARDS_COMMON * dim**2, scatters, sizes[:, None, None])
    return Mixture(sizes / sizes.sum(), centres, shapes)


def _scatter(points: Array, centre: Array, weights: Array) -> Array:
    """Σ w(x - c)(x - c)ᵀ, less the many points that hardly belong."""
    near = weights > 1e-4 * weights.max()
    offsets = points[near] - centre
    return (offsets.T * weights[near]) @ offsets


def _towards(prior: Array | float, imagined: float, total: Array, count: Array) -> Array:
    """The mean of `count` values that add up to `total`, and of `imagined` ones at `prior`."""
    return (total + imagined * prior) / (count + imagined)

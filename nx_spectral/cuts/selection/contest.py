"""Judge clusters of points that come from different graphs and models."""

import math

import numpy as np

from ...graph.cloud import Coordinates
from ...multilevel.level import Level
from ...runtime.arrays import Array
from ..cost import group_totals
from ..objectives.point_clusters import LEAST_CLUSTER
from ..refinement.mixture import fit_mixture

# Every cluster is taken to have so many more points, all cut off from it. That is nothing to a
# real cluster, but a few outliers cannot hide it.
IMAGINED_POINTS = 3
# A graph's own cut is fitted to its noise. It is better only if it leads by a share of its border,
# and by so many standard deviations on top.
CLEAR_SHARE, CLEAR_DEVIATIONS = 0.1, 2.0
# However short the borders, fitting the noise does not shorten one so many times: on the sharp
# graph, and on the broad one.
SHARP_GAP, BROAD_GAP = 4.0, 2.0
# A cluster under this share of an average one may be a splinter.
LEAST_SHARE = 0.1
# A border counts as at least this share of a point, or the least lead over a clean cut would do.
LEAST_BORDER = 0.01
# Clusters must make up for this share of the doubt about their members. With none, slices of one
# large blob would pass; with all, as in Biernacki's criterion, most that overlap would fail.
DOUBT_PRICE = 0.25


def is_clearly_ahead(level: Level, own: Array, other: Array) -> bool:
    """Whether this graph's `own` clusters have a shorter border on it than the `other` ones.

    A border is a count of points, so by chance it varies by about its root.
    """
    border, imagined = _border(level, own), IMAGINED_POINTS * level.mass.mean()
    lead = _border(level, other, imagined) - _border(level, own, imagined)
    return lead > CLEAR_SHARE * border + CLEAR_DEVIATIONS * math.sqrt(border)


def follows_gaps(level: Level, own: Array, other: Array, factor: float) -> bool:
    """Whether the `own` clusters are solid, and have a border that is so many times shorter."""
    return are_solid(level, own) and _border(level, other) > factor * _border(level, own)


def are_solid(level: Level, labels: Array) -> bool:
    """Whether none of the clusters is a handful of outliers, or a splinter."""
    sizes = np.bincount(labels, level.size)
    return bool(sizes.min() >= max(LEAST_CLUSTER, LEAST_SHARE * sizes.mean()))


def _border(level: Level, labels: Array, imagined_volume: float = 0.0) -> float:
    """The normalized cut, as the number of distinct points that lie on a border."""
    cut, volume = group_totals(level, labels)[:2] + imagined_volume
    return level.n * float(np.mean(cut / np.where(volume, volume, 1))) + LEAST_BORDER


def merit(points: Coordinates, copies: Array, labels: Array, rng: np.random.Generator) -> float:
    """How well an ellipsoid for each of the `labels` describes the points, for its price."""
    fit = fit_mixture(points, copies, labels, rng)
    return fit.likelihood - fit.price - DOUBT_PRICE * fit.doubt

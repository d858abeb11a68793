"""Judge clusters of points that come from different graphs and models."""

import numpy as np

from ...graph.cloud import Coordinates
from ...multilevel.level import Level
from ...runtime.arrays import Array
from ..cost import group_totals
from ..refinement.mixture import fit_mixture

# Every cluster is taken to have so many more points, all cut off from it. That is nothing to a
# real cluster, but a few outliers cannot hide it.
IMAGINED_POINTS = 3
# A graph's own cut is fitted to its noise. It is better only if it leads by a share of its border,
# and by so many standard deviations on top.
CLEAR_SHARE, CLEAR_DEVIATIONS = 0.1, 2.0
# Fitting the noise shortens a border up to threefold. A lead of this share shows a real gap.
GAP_SHARE = 3.0
# A border counts as at least this share of a point, or the least lead over a clean cut would do.
LEAST_BORDER = 0.01
# Clusters must make up for this share of the doubt about their members. With none, slices of one
# large blob would pass; with all, as in Biernacki's criterion, most that overlap would fail.
DOUBT_PRICE = 0.25


def is_clearly_ahead(level: Level, own: Array, other: Array, share: float = CLEAR_SHARE) -> bool:
    """Whether this graph's `own` clusters have a far shorter border on it than the `other` ones.

    A border is a count of points, so by chance it varies by about its root.
    """
    ours, theirs = group_totals(level, own), group_totals(level, other)
    imagined = IMAGINED_POINTS * level.mass.mean()
    lead = _border(theirs, level.n, imagined) - _border(ours, level.n, imagined)
    border = _border(ours, level.n, 0) + LEAST_BORDER
    return bool(lead > share * border + CLEAR_DEVIATIONS * np.sqrt(border))


def _border(totals: Array, n: int, imagined_volume: float) -> float:
    """The normalized cut, as the number of the n distinct points that lie on a border."""
    cut, volume = totals[:2] + imagined_volume
    return n * float(np.mean(cut / np.where(volume, volume, 1)))


def merit(points: Coordinates, copies: Array, labels: Array, rng: np.random.Generator) -> float:
    """How well an ellipsoid for each of the `labels` describes the points, for its price."""
    fit = fit_mixture(points, copies, labels, rng)
    return fit.likelihood - fit.price - DOUBT_PRICE * fit.doubt

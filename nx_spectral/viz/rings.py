"""Set the unconnected parts of a picture in rings around the largest."""

import numpy as np

from ..runtime.arrays import Array

# The share of its disc's radius that a part fills. Small parts need gaps to be told apart.
LEAST_FILL, MOST_FILL = 0.55, 0.95


def pack(points: Array, parts: Array, areas: Array) -> Array:
    """Move and scale each part into a disc of its own, with an area in proportion to `areas`."""
    low, high = np.full((len(areas), 2), np.inf), np.full((len(areas), 2), -np.inf)
    np.minimum.at(low, parts, points)
    np.maximum.at(high, parts, points)
    points = points - (low + high)[parts] / 2
    extents, radii = np.zeros(len(areas)), np.sqrt(areas)
    np.maximum.at(extents, parts, np.hypot(*points.T))
    fill = np.interp(radii, (0, radii.max()), (LEAST_FILL, MOST_FILL))
    scales = fill * radii / np.where(extents > 0, extents, 1)
    return _disc_centres(radii)[parts] + scales[parts, None] * points


def _disc_centres(radii: Array) -> Array:
    """The largest disc in the middle, and then ring after ring of ever smaller ones."""
    waiting, centres = np.argsort(-radii, kind="stable"), np.zeros((len(radii), 2))
    rim, waiting = radii[waiting[0]], waiting[1:]
    while len(waiting):
        sizes = radii[waiting]
        angles = 2 * np.arcsin(sizes / (rim + sizes))
        count = np.searchsorted(angles.cumsum(), 2 * np.pi, "right")
        sizes, angles = sizes[:count], angles[:count]
        # Spread out, since a huddle of unconnected nodes would look like a group.
        angles += (2 * np.pi - angles.sum()) / count
        turns = angles.cumsum() - angles / 2 - angles[0] / 2 + np.pi / 4  # corners have most room
        centres[waiting[:count]] = (rim + sizes)[:, None] * np.c_[np.cos(turns), np.sin(turns)]
        rim, waiting = rim + 2 * sizes[0], waiting[count:]
    return centres

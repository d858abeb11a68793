"""Place discs side by side."""

import numpy as np

from ..runtime.arrays import Array


def pack_discs(radii: Array) -> Array:
    """Centres in a roughly square block of rows, the largest disc first and at the origin."""
    width = max(2 * radii.max(), 2.2 * np.sqrt((radii**2).sum()))
    centres = np.zeros((len(radii), 2))
    x = top = height = 0.0
    for disc in np.argsort(-radii, kind="stable").tolist():
        size = 2 * float(radii[disc])
        if x + size > width:
            x, top, height = 0.0, top - height, 0.0
        height = max(height, size)
        centres[disc] = x + size / 2, top - size / 2
        x += size
    return centres - centres[radii.argmax()]

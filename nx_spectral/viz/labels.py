"""Which labels fit, and where. A box is (left, bottom, right, top), in any one unit."""

from collections.abc import Sequence

import numpy as np

from ..runtime.arrays import Array

Box = tuple[float, float, float, float]

# From the best down: above, below, right, left, and the corners.
SIDES = np.array([(0, 1), (0, -1), (1, 0), (-1, 0), (1, 1), (-1, 1), (1, -1), (-1, -1)])


def fit_labels(
    anchors: Array, sizes: Array, gap: float, frame: Box, obstacles: Sequence[Box] = ()
) -> Array:
    """The offset of each label's centre from its anchor, or NaN where it finds no room.

    Labels choose in order. Each stays `gap` from its anchor, inside the box `frame`, and clear of
    the boxes in `obstacles` and of earlier labels.
    """
    offsets, taken = np.full((len(anchors), 2), np.nan), np.reshape(obstacles, (-1, 4))
    for label, (anchor, size) in enumerate(zip(anchors, sizes, strict=True)):
        choices = SIDES * (size / 2 + gap)
        low, high = anchor + choices - size / 2, anchor + choices + size / 2
        overlaps = ((low[:, None] < taken[:, 2:]) & (high[:, None] > taken[:, :2])).all(axis=2)
        fits = ((low >= frame[:2]) & (high <= frame[2:])).all(axis=1) & ~overlaps.any(axis=1)
        if fits.any():
            side = fits.argmax()
            offsets[label], taken = choices[side], np.vstack([taken, [*low[side], *high[side]]])
    return offsets

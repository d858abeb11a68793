"""How two labellings of the same nodes overlap."""

import numpy as np
from scipy import sparse

from ..runtime.arrays import Array


def overlaps(first: Array, second: Array) -> sparse.csr_array:
    """The nodes that each label of `first` (rows) shares with each of `second`. -1 is no label."""
    both = (first >= 0) & (second >= 0)
    shape = first.max(initial=0) + 1, second.max(initial=0) + 1
    return sparse.csr_array((np.ones(np.count_nonzero(both)), (first[both], second[both])), shape)

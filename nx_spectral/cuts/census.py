"""The components of a graph, measured."""

from typing import NamedTuple

import numpy as np

from ..runtime.arrays import Array

# A component is slight under this share of the largest, and of an average group of the larger.
SLIGHT_SHARE = 0.25


class Census(NamedTuple):
    """An entry for each component."""

    sizes: Array
    edges: Array
    ranks: Array  # by mass, from 0 for the heaviest

    @classmethod
    def add_up(cls, components: Array, size: Array, entries: Array, mass: Array) -> Census:
        """From each node's component and measures."""
        size, entries, mass = (np.bincount(components, x) for x in (size, entries, mass))
        return cls(size, entries / 2, np.argsort(-mass, kind="stable").argsort())

    def is_slight(self, k: int) -> Array:
        """Whether each is far smaller than one of k groups would be, or a single node."""
        order = np.argsort(-self.sizes, kind="stable")
        larger = (self.sizes[order].cumsum() - self.sizes[order])[order.argsort()]
        usual = np.minimum(larger / k, self.sizes.max())
        return (self.sizes < SLIGHT_SHARE * usual) | (self.sizes == 1)

    def is_divisible(self) -> Array:
        """Whether each is past modularity's resolution limit, under which it stays whole."""
        return self.edges**2 > 2 * self.edges.sum()

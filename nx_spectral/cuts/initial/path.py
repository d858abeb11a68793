"""The path of resolutions: a graph's groups at every scale, from one first coarsening."""

from threading import Lock

import numpy as np

from ...multilevel.level import Level
from ..weights import per_pair
from .ladder import Draft, Ladder

# The usual resolution, and one at which dense graphs show their smaller groups.
COARSE, FINE = 1.0, 2.0
# Downwards from the usual one. The last is low enough for the two camps of a sparse network.
FALLING = [COARSE * 2 ** (-step / 2) for step in range(16)]
# Merging towards k groups starts from this many clusters for each, which leaves it a choice.
CLUSTERS_PER_GROUP = 4


class ResolutionPath:
    """Each ladder depends on the seed and its resolution alone, so any order of asking will do."""

    def __init__(self, level: Level, seed: int) -> None:
        self.seed = seed
        self._unit = per_pair(level.mass) * (float(level.mass.sum()) or 1.0)  # a little over 1
        self.atoms = Ladder((level,)).step_up(self._unit * FINE, np.random.default_rng(seed))
        self._ladders: dict[float, Ladder] = {}
        self._locks: dict[float, Lock] = {}

    def at(self, resolution: float) -> Ladder:
        """One of the `FALLING` resolutions continues the last, so that their groups are nested."""
        with self._locks.setdefault(resolution, Lock()):  # two threads may want the same
            if resolution not in self._ladders:
                below = FALLING.index(resolution) if resolution < COARSE else 0
                ladder = self.at(FALLING[below - 1]) if below else self.atoms
                if ladder.top.n > 1:
                    ladder = ladder.climb(self._unit * resolution, np.random.default_rng(self.seed))
                self._ladders[resolution] = ladder
        return self._ladders[resolution]

    def to_merge(self, k: int, resolution: float) -> Ladder:
        """Clusters to make k groups from, at a higher resolution if this one gives too few."""
        while self.at(resolution).top.n < k and self.at(resolution) is not self.atoms:
            resolution *= 2
        return self.at(resolution).near(CLUSTERS_PER_GROUP * k, least=k)

    def draft(self, resolution: float) -> Draft:
        return self.at(resolution).draft(self._unit * resolution)

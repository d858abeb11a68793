"""The path of resolutions: a graph's groups at every scale, from one first coarsening."""

from threading import Lock

import numpy as np

from ...multilevel.level import Level
from .ladder import Draft, Ladder

# The usual resolution, and one at which dense graphs show their smaller groups.
COARSE, FINE = 1.0, 2.0
# Downwards from the usual one. The last is low enough for the two camps of a sparse network.
FALLING = [COARSE * 2 ** (-step / 2) for step in range(16)]


class ResolutionPath:
    """Each ladder depends on the seed and its resolution alone, so any order of asking will do."""

    def __init__(self, level: Level, seed: int) -> None:
        self.seed = seed
        self.atoms = Ladder((level,)).step_up(FINE, np.random.default_rng(seed))
        self._ladders: dict[float, Ladder] = {}
        self._locks: dict[float, Lock] = {}

    def at(self, resolution: float) -> Ladder:
        with self._locks.setdefault(resolution, Lock()):  # two threads may want the same
            if resolution not in self._ladders:
                rng = np.random.default_rng(self.seed + 1)
                self._ladders[resolution] = self.atoms.climb(resolution, rng)
        return self._ladders[resolution]

    def falling(self) -> list[float]:
        """The resolutions from the usual one down, whose ladders each continue the last."""
        ladder, rng = self.at(COARSE), np.random.default_rng(self.seed + 2)
        for resolution in FALLING[1:]:
            ladder = ladder.climb(resolution, rng) if ladder.top.n > 1 else ladder
            self._ladders[resolution] = ladder
        return FALLING

    def draft(self, resolution: float) -> Draft:
        return self.at(resolution).draft(resolution)

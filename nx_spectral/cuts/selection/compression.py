"""The score that ranks partitions with different k: how far they shorten a graph's description."""

import math

import numpy as np
from scipy import special

from ...multilevel.level import Level
from ...runtime.arrays import Array
from ..initial.ladder import Draft, Ladder
from ..objectives.block_model import likelihood
from ..refinement.moves import Groups
from ..weights import dispersion

# The share of their full price that labels pay: a node that could go either way need not say.
LABEL_PRICE = 0.8
# A saving is clear from this share: of another saving, or of a nat for each node.
CLEAR_SAVING = 0.05


class Compression:
    """The nats that groups save in describing a graph, less what it takes to name them.

    They may describe its weights or its bare edges, whichever saves more, so that weights which
    are mere noise cannot hide them.
    """

    def __init__(self, level: Level) -> None:
        W = level.W
        self.evidence = float(level.mass.sum()) / 2 / dispersion(level)
        self.edges, self.pairs = len(W.indices) / 2, level.n * (level.n - 1) / 2
        self.bare: Level | None = None
        if W.weights.min(initial=np.inf) < W.weights.max(initial=0):
            self.bare = Level.of(
                W._replace(weights=np.ones(len(W.weights))), W.counts().astype(float)
            )

    def __call__(self, groups: Groups | Ladder | Draft, label_price: float = LABEL_PRICE) -> float:
        totals = groups.totals()
        n, k = totals[2].sum(), totals.shape[1]
        # Each group has two parameters, at the price of the Bayesian information criterion.
        naming = label_price * n * special.entr(totals[2] / n).sum() + (k - 1) * math.log(n)
        bare = Groups.on(self.bare, groups.labels).totals() if self.bare else totals
        return float(max(self.evidence * likelihood(totals), self._on_edges(bare)) - naming)

    def is_beyond_chance(self, groups: Groups) -> bool:
        """No random graph has groups that pay the full price of their labels."""
        return self(groups, 1.0) > CLEAR_SAVING * len(groups.labels)

    def _on_edges(self, totals: Array) -> float:
        cut, volume, size = totals
        edges = np.append(volume - cut, cut.sum()) * self.edges / (volume.sum() or 1)
        pairs = size * (size - 1) / 2
        fullness = _saturation(edges, np.append(pairs, self.pairs - pairs.sum()))
        saved = self.edges * likelihood(totals)
        return saved and saved + fullness - _saturation(self.edges, self.pairs)


def _saturation(edges: Array | float, pairs: Array | float) -> float:
    """What a Poisson model misses as a block fills up: no pair is tied twice."""
    edges = np.clip(edges, 0, pairs)
    return float(np.sum(edges + special.xlogy(pairs - edges, 1 - edges / np.maximum(pairs, 1))))

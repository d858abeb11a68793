"""Whether a graph is spread out in some space, as a mesh or a road network is."""

import math
from collections.abc import Callable
from functools import partial

import numpy as np

from ..runtime.arrays import Array
from ..runtime.jit import kernel
from .components import Components
from .csr import Csr

# The median distance, against ln n/ln(d - 1) of a random graph with degree d. Social networks
# stay well under this, since d is the harmonic mean, which hubs and large cliques do not raise.
LONG_DISTANCES = 2.0
# An edge under this share of the mean weight is no short cut.
FAINT = 0.05
# The median is estimated from this many nodes, which fit one block of vectors.
SOURCES = 15

# From sources, radii and goals: whether each ball still grows at its radius, short of its goal.
FallShort = Callable[[Array, Array, Array], Array]


def is_geometric(W: Csr, components: Components) -> bool:
    W = without_faint_edges(W, W.weights.sum() / max(len(W.weights), 1))
    return has_long_distances(W.counts(), components, partial(_fall_short, W))


def without_faint_edges(W: Csr, mean: float) -> Csr:
    return (
        W if W.weights.min(initial=mean) >= FAINT * mean else W.keeping(W.weights >= FAINT * mean)
    )


def has_long_distances(counts: Array, components: Components, fall_short: FallShort) -> bool:
    """Whether most pairs of nodes lie far further apart than chance would have them."""
    if not counts.any():
        return False
    ends = counts.cumsum()
    sources = np.searchsorted(ends, (np.arange(SOURCES) + 0.5) / SOURCES * ends[-1], "right")
    sizes = components.sizes[components.labels[sources]]
    branching = max(1 / np.mean(1 / counts[counts > 0]) - 1, 2)
    radii = np.ceil(LONG_DISTANCES * np.log(sizes) / math.log(branching)).astype(np.int64)
    return bool(2 * np.count_nonzero(fall_short(sources, radii, sizes // 2)) > SOURCES)


@kernel
def _fall_short(W: Csr, sources: Array, radii: Array, goals: Array) -> Array:
    n = len(W.indptr) - 1
    visited, queue, short = (
        np.zeros(n, np.uint8),
        np.zeros(n + 1, np.uint32),
        np.zeros(len(sources), np.uint8),
    )
    reached = 0
    for ball in range(len(sources)):
        queue[0], visited[sources[ball]] = sources[ball], ball + 1
        head, tail = 0, 1
        for _ in range(radii[ball]):
            rim = tail
            while head < rim and tail < goals[ball]:
                node = queue[head]
                head += 1
                for entry in range(np.uint32(W.indptr[node]), np.uint32(W.indptr[node + 1])):
                    queue[tail] = other = np.uint32(W.indices[entry])
                    tail += int(visited[other] != ball + 1)
                    visited[other] = ball + 1
        short[ball] = head < tail < goals[ball]
        reached += 1 - int(short[ball])
        if 2 * reached > len(sources):  # the rest cannot make a majority
            break
    return short

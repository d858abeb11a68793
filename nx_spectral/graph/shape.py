"""Whether a graph is spread out in some space, as a mesh or a road network is."""

import math
from collections.abc import Callable, Iterable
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
# So many nodes vote. They fit one block of vectors.
SOURCES = 11

# From sources, radii and goals: whether each ball still grows at its radius, short of its goal.
FallShort = Callable[[Array, Array, Array], Iterable[bool]]


def is_geometric(W: Csr, components: Components) -> bool:
    W = without_faint_edges(W, W.weights.sum() / max(len(W.weights), 1))
    return has_long_distances(
        W.counts(), components, lambda *balls: map(partial(_falls_short, W), *balls, strict=True)
    )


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
    degrees = counts[components.labels == components.labels[sources[sizes.argmax()]]]
    branching = max(1 / np.mean(1 / degrees[degrees > 0]) - 1, 2)
    radii = np.ceil(LONG_DISTANCES * np.log(sizes) / math.log(branching)).astype(np.int64)
    votes = [0, 0]
    for short in fall_short(sources, radii, sizes // 2):
        votes[int(short)] += 1
        if 2 * max(votes) > SOURCES:
            break
    return votes[1] > votes[0]


@kernel
def _falls_short(W: Csr, source: int, radius: int, goal: int) -> bool:
    unseen, queue = np.ones(len(W.indptr), np.uint8), np.empty(len(W.indptr), np.uint32)
    unseen[source], queue[0], head, tail = 0, source, 0, 1
    for _ in range(radius):
        rim = tail
        while head < rim and tail < goal:
            node = queue[head]
            head += 1
            for entry in range(np.uint32(W.indptr[node]), np.uint32(W.indptr[node + 1])):
                queue[np.uint32(tail)] = other = np.uint32(W.indices[entry])
                tail += int(unseen[other])
                unseen[other] = 0
    return head < tail < goal

"""The engine of moves, for all objectives: make each move that gains."""

import numpy as np

from ...graph.csr import Csr
from ...multilevel.level import Level
from ...runtime.arrays import Array
from ...runtime.jit import helper, kernel
from ...runtime.lanes import prefetch_item
from ..cost import Cost
from .moves import Groups, best_move, make_move, relief

# Moves die out within a few passes; this only bounds the loop.
MOST_PASSES = 40
# Gains under this share of the cost are rounding.
LEAST_GAIN = 1e-11
# Visits between asking for a row and using it: enough to hide a cache miss.
LOOK_AHEAD = 4


def shuffled(nodes: Array, rng: np.random.Generator) -> Array:
    """A random order of short runs, which keeps memory access local."""
    run = 1 + len(nodes) // 8192
    whole = len(nodes) - len(nodes) % run
    runs = nodes[:whole].reshape(-1, run).take(rng.permutation(whole // run), axis=0)
    return np.concatenate([runs.ravel(), nodes[whole:]], dtype=np.int32)


def by_rising_degree(W: Csr, rng: np.random.Generator) -> Array:
    """Leaves join their hubs before those move, and the ends of equal rows can be predicted."""
    nodes = shuffled(np.arange(W.n), rng)
    degrees = np.minimum(W.counts()[nodes], 2**16 - 1).astype(np.uint16)  # for a radix sort
    return nodes[np.argsort(degrees, kind="stable")]


@helper
def _look_ahead(level: Level, order: Array, place: int) -> None:
    """Ask the cache for rows that will soon be visited, and for where later ones start."""
    W, last = level.W, len(order) - 1
    soon, later = order[min(place + LOOK_AHEAD, last)], order[min(place + 2 * LOOK_AHEAD, last)]
    start = W.indptr[np.uint32(soon)]
    prefetch_item(W.indptr, later)
    prefetch_item(level.mass, soon)
    prefetch_item(W.indices, start)
    prefetch_item(W.indices, start + 16)
    prefetch_item(W.weights, start)
    prefetch_item(W.weights, start + 8)


@kernel
def descend(
    level: Level, cost: Cost, groups: Groups, order: Array, waiting: Array,
    least: float, worthwhile: float, may_empty: bool,
) -> None:  # fmt: skip
    """Pass over the `waiting` nodes in `order`, and make each move that gains over `least`.

    The neighbours that a node leaves behind wait for another look. Passes end when one gains
    no more than `worthwhile`.
    """
    W, labels = level.W, groups.labels
    # Of nodes that start alone nearly all move, so all get a second look without being told.
    alone = may_empty and len(groups.size) == len(labels)
    for turn in range(MOST_PASSES):
        total, telling = 0.0, turn > 0 or not alone
        for place in range(len(order)):
            node = np.uint32(order[place])
            if not waiting[node]:
                continue
            waiting[node] = not telling
            _look_ahead(level, order, place)
            if not may_empty and groups.size[labels[node]] == level.size[node]:
                continue
            gained, move = best_move(level, cost, groups, node, cost.penalty > 0)
            if gained > least and relief(level, cost, groups, node, move.target) >= 0:
                make_move(level, groups, node, move)
                total += gained
                for entry in range(
                    np.uint32(W.indptr[node]), np.uint32(W.indptr[node + 1] * telling)
                ):
                    other = np.uint32(W.indices[entry])
                    waiting[other] |= labels[other] != move.target
        if total <= worthwhile:
            break

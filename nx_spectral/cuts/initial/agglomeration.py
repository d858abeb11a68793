"""Bottom-up grouping: merge the clusters whose union costs least, until few enough are left."""

import numpy as np

from ...multilevel.coarsen import renumber
from ...multilevel.level import Level
from ...runtime.arrays import Array
from ...runtime.heap import Heap, is_empty, new_heap, pop, set_key, top_key
from ...runtime.jit import kernel
from ..cost import Cost
from ..refinement.moves import MOST_REQUEUES, Groups, best_move, make_move


def merge_down(level: Level, cost: Cost, k: int, *, adjacent_only: bool = False) -> Array:
    """Labels for k groups; with `adjacent_only`, no fewer than there are components."""
    labels = np.arange(level.n, dtype=np.int32)
    while level.n > k:
        groups = Groups.singletons(level)
        # Gains go stale as groups grow, so each round makes only a part of the merges.
        merges = (level.n - k + 1) // 2
        with_spare = not adjacent_only and (cost.penalty > 0 or len(level.W.indices) == 0)
        _merge_cheapest(level, cost, groups, new_heap(level.n), merges, with_spare)
        clusters = renumber(groups.labels)
        if clusters.max() + 1 == level.n:
            break
        labels, level = clusters[labels], level.contract(clusters)
    return labels


@kernel
def _merge_cheapest(
    level: Level, cost: Cost, groups: Groups, heap: Heap, merges: int, with_spare: bool
) -> None:
    """Each node starts as a group of its own, so a move of a lone node is a merge."""
    for node in range(len(level.mass)):
        set_key(heap, node, best_move(level, cost, groups, node, with_spare)[0])
    spare, requeued = groups.spare[0], np.zeros(len(level.mass), np.int32)
    while merges and not is_empty(heap):
        node, key = pop(heap)
        if groups.size[node] > level.size[node]:
            continue
        groups.spare[0] = spare
        gained, move = best_move(level, cost, groups, node, with_spare and groups.size[spare] > 0)
        if gained < min(key, top_key(heap)) and requeued[node] < MOST_REQUEUES:
            requeued[node] += 1
            set_key(heap, node, gained)
        elif gained > -np.inf:
            make_move(level, groups, node, move)
            merges -= 1

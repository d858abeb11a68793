"""Improve a partition of one level by moving nodes."""

import numpy as np

from ...multilevel.level import Level
from ...runtime.arrays import Array
from ...runtime.heap import Heap, clear, is_empty, new_heap, pop, set_key, top_key
from ...runtime.jit import helper, kernel
from ..cost import Cost, overload, terms
from .moves import MOST_REQUEUES, Groups, choose_target, gain, move, open_books, relief

# Gains under this share of the cost are rounding.
LEAST_GAIN = 1e-11
# Greedy moves die out within a few visits to each node; this only bounds the loop.
MOST_VISITS = 20
# A climb gives up after this many moves without a new best, or sooner if it is sinking steadily.
PATIENCE = 150
LEAST_PATIENCE = 6
STEADINESS = 4.0


def improve(
    level: Level,
    cost: Cost,
    labels: Array,
    k: int | None,
    climbing: float,
    rng: np.random.Generator,
) -> None:
    """Lower the overload, then the cost, of `labels` in place. With k None, groups may come and go.

    `climbing` is how many edges may be visited in searches through worse partitions.
    """
    groups = open_books(level, labels, k or min(level.n, int(labels.max()) * 2 + 8) + 1)
    least = LEAST_GAIN * abs(float(terms(cost, groups.cut, groups.mass).sum()))
    if len(cost.limits) and (groups.size > cost.limits).any():
        _shed_overload(level, cost, groups, new_heap(level.n))
    _descend(level, cost, groups, _boundary(level, groups, rng), least, k is None)
    heap = new_heap(level.n)
    while k and climbing > 0:
        gained, visited = _climb(
            level, cost, groups, heap, _boundary(level, groups, rng), least, climbing
        )
        climbing = climbing - visited if gained else 0


def shuffled(nodes: Array, rng: np.random.Generator) -> Array:
    """A random order of short runs, which keeps memory access local."""
    run = 1 + len(nodes) // 8192
    whole = len(nodes) - len(nodes) % run
    runs = nodes[:whole].reshape(-1, run).take(rng.permutation(whole // run), axis=0)
    return np.concatenate([runs.ravel(), nodes[whole:]], dtype=np.int32)


def _boundary(level: Level, groups: Groups, rng: np.random.Generator) -> Array:
    movable = (groups.inside + level.leak < level.outer * (1 - 1e-12)) | (groups.inside == 0)
    return shuffled(np.flatnonzero(movable), rng)


@kernel
def _descend(
    level: Level, cost: Cost, groups: Groups, nodes: Array, least: float, may_empty: bool
) -> None:
    """Make every move that gains, and look again at the neighbours that it left behind."""
    W, n = level.W, len(level.mass)
    queue, queued = np.zeros(n, np.int32), np.zeros(n, np.int32)
    head = tail = 0
    for node in nodes:
        queue[tail], queued[node] = node, 1
        tail += 1
    while head < min(tail, MOST_VISITS * n):
        node = queue[head % n]
        head += 1
        queued[node] = 0
        if not may_empty and groups.size[groups.labels[node]] == level.size[node]:
            continue
        if choose_target(level, cost, groups, node, cost.penalty > 0) <= least:
            continue
        target = groups.target[node]
        if relief(level, cost, groups, node, target) >= 0:
            move(level, groups, node, target)
            for entry in range(W.indptr[node], W.indptr[node + 1]):
                other = W.indices[entry]
                if not queued[other] and groups.labels[other] != target:
                    queue[tail % n], queued[other] = other, 1
                    tail += 1


@kernel
def _shed_overload(level: Level, cost: Cost, groups: Groups, heap: Heap) -> None:
    """Move the nodes that cost least out of the groups that are over their limit."""
    W, labels, requeued = level.W, groups.labels, np.zeros(len(level.mass), np.int32)
    for node in range(len(labels)):
        if overload(cost, labels[node], groups.size[labels[node]]):
            set_key(heap, node, choose_target(level, cost, groups, node, True))
    while not is_empty(heap):
        node, key = pop(heap)
        source = labels[node]
        if (
            not overload(cost, source, groups.size[source])
            or groups.size[source] == level.size[node]
        ):
            continue
        if len(groups.size) == 2:  # with unequal limits, the smaller group may be the full one
            groups.spare[0] = 1 - source
        gained = choose_target(level, cost, groups, node, True)
        if gained < min(key, top_key(heap)) and requeued[node] < MOST_REQUEUES:
            requeued[node] += 1
            set_key(heap, node, gained)
        elif gained > -np.inf and relief(level, cost, groups, node, groups.target[node]) > 0:
            move(level, groups, node, groups.target[node])
            for entry in range(W.indptr[node], W.indptr[node + 1]):
                if heap.place[W.indices[entry]]:
                    _offer(level, cost, groups, heap, W.indices[entry])


@helper
def _offer(level: Level, cost: Cost, groups: Groups, heap: Heap, node: int) -> None:
    """Queue `node` by the gain that the books show, without a look at its edges."""
    if groups.toward[node] > 0 and groups.target[node] != groups.labels[node]:
        set_key(
            heap, node, gain(level, cost, groups, node, groups.target[node], groups.toward[node])
        )


@kernel
def _climb(
    level: Level, cost: Cost, groups: Groups, heap: Heap, seeds: Array, least: float, budget: float
) -> tuple[bool, int]:
    """Fiduccia-Mattheyses searches, each spreading from one seed.

    A search keeps making the best move nearby, even at a loss, then goes back to the best
    partition that it saw. Returns whether any gained, and the number of edges visited.
    """
    W, labels, n = level.W, groups.labels, len(level.mass)
    moved_in = np.zeros(n, np.int32)  # the last search that moved each node
    journal, origins, parked = np.zeros(n, np.int32), np.zeros(n, np.int32), np.zeros(n, np.int32)
    search = visited = 0
    improved = False
    for seed in seeds:
        if moved_in[seed] or visited > budget:
            continue
        search += 1
        set_key(heap, seed, 0.0)
        moves = kept = waiting = 0
        ahead = squares = excess = 0.0  # since the best: the gain, its squares, the new overload
        while not is_empty(heap) and moves - kept < PATIENCE and visited < 2 * budget:
            node, key = pop(heap)
            source = labels[node]
            if groups.size[source] == level.size[node]:
                continue
            visited += 4 + W.indptr[node + 1] - W.indptr[node]
            gained = choose_target(level, cost, groups, node, False)
            if gained == -np.inf:
                continue
            if gained < key - least and gained < top_key(heap):
                set_key(heap, node, gained)
                continue
            eased = relief(level, cost, groups, node, groups.target[node])
            if excess > 0 and eased <= 0:
                # A limit was passed: only moves that mend it are made until it holds again.
                if waiting < min(n, PATIENCE):
                    parked[waiting] = node
                    waiting += 1
                    continue
                break
            move(level, groups, node, groups.target[node])
            journal[moves], origins[moves], moved_in[node] = node, source, search
            moves += 1
            ahead, squares, excess = ahead + gained, squares + gained * gained, excess - eased
            if excess < 0 or (excess == 0 and ahead > least):
                kept, ahead, squares, excess, improved = moves, 0.0, 0.0, 0.0, True
            steps = moves - kept
            if (
                steps > LEAST_PATIENCE
                and ahead < 0
                and ahead * ahead > STEADINESS * (squares - ahead * ahead / steps)
            ):
                break
            for entry in range(W.indptr[node], W.indptr[node + 1]):
                if moved_in[W.indices[entry]] != search:
                    _offer(level, cost, groups, heap, W.indices[entry])
            while waiting and excess == 0:
                waiting -= 1
                if moved_in[parked[waiting]] != search:
                    _offer(level, cost, groups, heap, parked[waiting])
        clear(heap)
        for step in range(moves - 1, kept - 1, -1):
            move(level, groups, journal[step], origins[step])
    return improved, visited

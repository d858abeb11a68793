"""Moves at a loss: to climb out of a local minimum, and to meet a size limit."""

from typing import NamedTuple

import numpy as np

from ...multilevel.level import Level
from ...runtime.arrays import Array
from ...runtime.heap import Heap, clear, is_empty, pop, set_key, top_key
from ...runtime.jit import helper, kernel
from ..cost import Cost, overload
from .moves import MOST_REQUEUES, Groups, Move, best_move, gain, make_move, relief

# A climb gives up after this many moves without a new best, or sooner if it is sinking steadily.
PATIENCE = 150
LEAST_PATIENCE = 6
STEADINESS = 4.0


class Offers(NamedTuple):
    """For each node: its tie to its own group, a group to move to, and at most its tie to that."""

    inside: Array
    target: Array
    toward: Array

    @classmethod
    def none(cls, labels: Array, inside: Array) -> Offers:
        return cls(inside, labels.copy(), np.zeros(len(labels)))


@helper
def _look(
    level: Level, cost: Cost, groups: Groups, offers: Offers, node: int, with_spare: bool
) -> float:
    """Note `node`'s best move in `offers`, and return its gain."""
    gained, move = best_move(level, cost, groups, node, with_spare)
    offers.target[node], offers.toward[node] = move.target, move.toward
    return gained


@helper
def _relocate(level: Level, groups: Groups, offers: Offers, node: int, target: int) -> None:
    """Move `node`, and bring its neighbours' offers up to date."""
    W, labels, source = level.W, groups.labels, groups.labels[node]
    left = joined = 0.0
    for entry in range(W.indptr[node], W.indptr[node + 1]):
        other, weight = np.uint32(W.indices[entry]), W.weights[entry]
        from_source = weight * (labels[other] == source)
        from_target = weight * (labels[other] == target)
        left += from_source
        joined += from_target
        offers.inside[other] += from_target - from_source
        if offers.target[other] == labels[other]:
            offers.toward[other] = 0.0
        elif offers.target[other] == source:
            offers.toward[other] -= weight
        elif offers.target[other] == target:
            offers.toward[other] += weight
        if labels[other] != target and weight > offers.toward[other]:
            offers.target[other], offers.toward[other] = target, weight
    offers.inside[node], offers.target[node], offers.toward[node] = joined, source, left
    make_move(level, groups, node, Move(np.uint32(target), left, joined))


@kernel
def shed_overload(
    level: Level, cost: Cost, groups: Groups, offers: Offers, heap: Heap, nodes: Array
) -> None:
    """Move those `nodes` that cost least out of the groups that are over their limit."""
    W, labels, requeued = level.W, groups.labels, np.zeros(len(level.mass), np.int32)
    for node in nodes:
        if overload(cost, labels[node], groups.size[labels[node]]):
            set_key(heap, node, _look(level, cost, groups, offers, node, True))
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
        gained = _look(level, cost, groups, offers, node, True)
        if gained < min(key, top_key(heap)) and requeued[node] < MOST_REQUEUES:
            requeued[node] += 1
            set_key(heap, node, gained)
        elif gained > -np.inf and relief(level, cost, groups, node, offers.target[node]) > 0:
            _relocate(level, groups, offers, node, offers.target[node])
            for entry in range(W.indptr[node], W.indptr[node + 1]):
                if heap.place[W.indices[entry]]:
                    _queue(level, cost, groups, offers, heap, W.indices[entry])


@helper
def _queue(level: Level, cost: Cost, groups: Groups, offers: Offers, heap: Heap, node: int) -> None:
    """Queue `node` by the gain of its offer, without a look at its edges."""
    if offers.toward[node] > 0 and offers.target[node] != groups.labels[node]:
        move = Move(np.uint32(offers.target[node]), offers.inside[node], offers.toward[node])
        set_key(heap, node, gain(level, cost, groups, node, move))


@kernel
def climb(
    level: Level, cost: Cost, groups: Groups, offers: Offers, heap: Heap,
    seeds: Array, least: float, budget: float,
) -> tuple[bool, int]:  # fmt: skip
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
            gained = _look(level, cost, groups, offers, node, False)
            if gained == -np.inf:
                continue
            if gained < key - least and gained < top_key(heap):
                set_key(heap, node, gained)
                continue
            eased = relief(level, cost, groups, node, offers.target[node])
            if excess > 0 and eased <= 0:
                # A limit was passed: only moves that mend it are made until it holds again.
                if waiting < min(n, PATIENCE):
                    parked[waiting] = node
                    waiting += 1
                    continue
                break
            _relocate(level, groups, offers, node, offers.target[node])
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
                    _queue(level, cost, groups, offers, heap, W.indices[entry])
            while waiting and excess == 0:
                waiting -= 1
                if moved_in[parked[waiting]] != search:
                    _queue(level, cost, groups, offers, heap, parked[waiting])
        clear(heap)
        for step in range(moves - 1, kept - 1, -1):
            _relocate(level, groups, offers, journal[step], origins[step])
    return improved, visited

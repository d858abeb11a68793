"""Moving one node to another group: what it gains, and how the groups' totals follow."""

from typing import NamedTuple

import numpy as np

from ...multilevel.coarsen import add_ties
from ...multilevel.level import Level
from ...runtime.arrays import Array, Index
from ...runtime.jit import helper
from ..cost import PENALISED, Cost, group_totals, overload, term

# A queued gain that has gone stale goes back in the queue, but only this often: each move into
# a hub's group makes the gains of all its leaves stale.
MOST_REQUEUES = 2


class Groups(NamedTuple):
    """A partition in the course of change."""

    labels: Array
    cut: Array
    mass: Array
    size: Array
    spare: Array  # holds one small group, which a node may join without having a tie to it
    # Scratch for `add_ties`.
    tie: Array
    seen: Array

    @classmethod
    def of(cls, labels: Array, totals: Array) -> Groups:
        """Moves will change both arrays in place."""
        cut, mass, size = totals
        scratch = np.zeros(len(size)), np.empty(len(size) + 1, np.int32)
        return cls(labels, cut, mass, size, np.array([size.argmin()]), *scratch)

    @classmethod
    def on(cls, level: Level, labels: Array) -> Groups:
        return cls.of(labels, group_totals(level, labels))

    @classmethod
    def singletons(cls, level: Level) -> Groups:
        return cls.of(np.arange(level.n, dtype=np.int32), level.totals())

    @property
    def k(self) -> int:
        return int(np.count_nonzero(self.size))

    def totals(self) -> Array:
        """The cuts, masses and sizes of the groups that are not empty."""
        return np.compress(self.size > 0, [self.cut, self.mass, self.size], axis=1)


class Move(NamedTuple):
    target: Index
    inside: float  # the node's tie to its own group
    toward: float  # and to the target


@helper
def gain(level: Level, cost: Cost, groups: Groups, node: Index, move: Move) -> float:
    """How far the cost falls if `node` makes `move`."""
    mass, outer = level.mass[node], level.outer[node]
    joining = _joining(cost, groups, move.target, mass, outer, move.toward)
    return _leaving(level, cost, groups, node, move.inside) + joining


@helper
def _leaving(level: Level, cost: Cost, groups: Groups, node: Index, inside: float) -> float:
    """The gain in the term of `node`'s own group."""
    source, mass = np.uint32(groups.labels[node]), level.mass[node]
    if cost.kind == PENALISED:  # expanded, and less what cancels against `_joining`
        return 2 * (cost.penalty * mass * (groups.mass[source] - mass) - inside)
    left = groups.mass[source] - mass if groups.size[source] > level.size[node] else 0.0
    after = term(cost, groups.cut[source] - level.outer[node] + 2 * inside, left)
    return term(cost, groups.cut[source], groups.mass[source]) - after


@helper
def _joining(
    cost: Cost, groups: Groups, target: Index, mass: float, outer: float, toward: float
) -> float:
    """The gain in the term of the group that a node of this `mass` and `outer` weight joins."""
    if cost.kind == PENALISED:
        return 2 * (toward - cost.penalty * mass * groups.mass[target])
    after = term(cost, groups.cut[target] + outer - 2 * toward, groups.mass[target] + mass)
    return term(cost, groups.cut[target], groups.mass[target]) - after


@helper
def relief(level: Level, cost: Cost, groups: Groups, node: Index, target: Index) -> float:
    """How far the overload falls if `node` joins `target`."""
    source, size = groups.labels[node], level.size[node]
    return (
        overload(cost, source, groups.size[source])
        - overload(cost, source, groups.size[source] - size)
        + overload(cost, target, groups.size[target])
        - overload(cost, target, groups.size[target] + size)
    )


@helper
def best_move(
    level: Level, cost: Cost, groups: Groups, node: Index, with_spare: bool
) -> tuple[float, Move]:
    """The best move, of those to groups with room if there are any; its gain is -inf if none."""
    if cost.kind == PENALISED and cost.penalty > 0 and not len(cost.limits):
        return _best_in_one_scan(level, cost, groups, node, with_spare)
    source, tie, seen = np.uint32(groups.labels[node]), groups.tie, groups.seen
    count = add_ties(level.W, node, groups.labels, tie, seen, 0)
    if with_spare and tie[groups.spare[0]] == 0:
        seen[count] = groups.spare[0]
        count += 1
    mass, outer, inside = level.mass[node], level.outer[node], tie[source]
    target, toward, best_relief, best_gain = source, 0.0, -np.inf, -np.inf
    for place in range(count):
        group = np.uint32(seen[place])
        tied, tie[group] = tie[group], 0.0
        gained = _joining(cost, groups, group, mass, outer, tied) if group != source else -np.inf
        if len(cost.limits) and group != source:
            eased = relief(level, cost, groups, node, group)
            if eased < best_relief:
                continue
            if eased > best_relief:
                best_relief, best_gain = eased, -np.inf
        if gained > best_gain:
            target, toward, best_gain = group, tied, gained
    return _leaving(level, cost, groups, node, inside) + best_gain, Move(target, inside, toward)


@helper
def _best_in_one_scan(
    level: Level, cost: Cost, groups: Groups, node: Index, with_spare: bool
) -> tuple[float, Move]:
    """For a gain that is cheap enough to work out at each edge, which leaves no branch to miss."""
    W, labels, tie = level.W, groups.labels, groups.tie
    source, target, mass = np.uint32(labels[node]), np.uint32(groups.spare[0]), level.mass[node]
    start, stop = np.uint32(W.indptr[node]), np.uint32(W.indptr[node + 1])
    is_spare = with_spare and target != source
    best = _joining(cost, groups, target, mass, 0, 0) if is_spare else -np.inf
    own, groups.mass[source] = groups.mass[source], np.inf  # so that it never wins
    for entry in range(start, stop):
        group = np.uint32(labels[np.uint32(W.indices[entry])])
        tied = tie[group] + W.weights[entry]
        tie[group] = tied
        gained = _joining(cost, groups, group, mass, 0, tied)
        target, best = group if gained > best else target, max(best, gained)
    groups.mass[source] = own
    move = Move(target, tie[source], tie[target])
    for entry in range(start, stop):
        tie[np.uint32(labels[np.uint32(W.indices[entry])])] = 0
    return _leaving(level, cost, groups, node, move.inside) + best, move


@helper
def make_move(level: Level, groups: Groups, node: Index, move: Move) -> None:
    source, target = np.uint32(groups.labels[node]), move.target
    groups.labels[node] = target
    groups.cut[source] -= level.outer[node] - 2 * move.inside
    groups.cut[target] += level.outer[node] - 2 * move.toward
    groups.mass[source] -= level.mass[node]
    groups.mass[target] += level.mass[node]
    groups.size[source] -= level.size[node]
    groups.size[target] += level.size[node]
    _update_spare(groups, source, target)


@helper
def _update_spare(groups: Groups, source: Index, target: Index) -> None:
    size, spare = groups.size, groups.spare[0]
    if size[source] < size[spare]:
        spare = source
    if groups.spare[0] == target:
        for step in range(1, len(size)):
            if size[spare] == 0:
                break
            if size[(target + step) % len(size)] < size[spare]:
                spare = (target + step) % len(size)
    groups.spare[0] = spare

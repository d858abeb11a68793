"""Moving one node to another group: what it gains, and keeping the books."""

from typing import NamedTuple

import numpy as np

from ...multilevel.coarsen import add_ties
from ...multilevel.level import Level
from ...runtime.arrays import Array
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
    # For each node: its tie to its own group, a group to move to, and at most its tie to that.
    inside: Array
    target: Array
    toward: Array
    # Scratch for `add_ties`.
    tie: Array
    seen: Array


def open_books(level: Level, labels: Array, k: int) -> Groups:
    """Start from `labels`, which the moves will change in place."""
    inside, (cut, mass, size) = group_totals(level, labels, k)
    spare = np.array([size.argmin()])
    scratch = np.zeros(k), np.zeros(k + 1, np.int32)
    return Groups(
        labels, cut, mass, size, spare, inside, labels.copy(), np.zeros(level.n), *scratch
    )


@helper
def gain(level: Level, cost: Cost, groups: Groups, node: int, target: int, toward: float) -> float:
    """How far the cost falls if `node` joins `target`, to which its tie is `toward`."""
    source, mass, outer = groups.labels[node], level.mass[node], level.outer[node]
    lost, won = outer - 2 * groups.inside[node], outer - 2 * toward
    if cost.kind == PENALISED:  # expanded, so that equal gains compare as equal
        heavier = groups.mass[target] - groups.mass[source] + mass
        return lost - won - 2 * cost.penalty * mass * heavier
    left = groups.mass[source] - mass if groups.size[source] > level.size[node] else 0.0
    return (
        term(cost, groups.cut[source], groups.mass[source])
        - term(cost, groups.cut[source] - lost, left)
        + term(cost, groups.cut[target], groups.mass[target])
        - term(cost, groups.cut[target] + won, groups.mass[target] + mass)
    )


@helper
def relief(level: Level, cost: Cost, groups: Groups, node: int, target: int) -> float:
    """How far the overload falls if `node` joins `target`."""
    source, size = groups.labels[node], level.size[node]
    return (
        overload(cost, source, groups.size[source])
        - overload(cost, source, groups.size[source] - size)
        + overload(cost, target, groups.size[target])
        - overload(cost, target, groups.size[target] + size)
    )


@helper
def choose_target(level: Level, cost: Cost, groups: Groups, node: int, with_spare: bool) -> float:
    """Note `node`'s best target, those with room first, and return the gain; -inf if none."""
    source, tie, seen = groups.labels[node], groups.tie, groups.seen
    count = add_ties(level.W, node, groups.labels, tie, seen, 0)
    if with_spare and tie[groups.spare[0]] == 0:
        seen[count] = groups.spare[0]
        count += 1
    best_relief = best_gain = -np.inf
    groups.target[node], groups.toward[node] = source, 0.0
    for place in range(count):
        group = seen[place]
        if group != source:
            eased = relief(level, cost, groups, node, group)
            gained = gain(level, cost, groups, node, group, tie[group])
            if eased > best_relief or (eased == best_relief and gained > best_gain):
                best_relief, best_gain = eased, gained
                groups.target[node], groups.toward[node] = group, tie[group]
        tie[group] = 0
    return best_gain


@helper
def move(level: Level, groups: Groups, node: int, target: int) -> None:
    W, labels, source = level.W, groups.labels, groups.labels[node]
    left = joined = 0.0
    for entry in range(W.indptr[node], W.indptr[node + 1]):
        other, weight = np.uint32(W.indices[entry]), W.weights[entry]
        from_source = weight * (labels[other] == source)
        from_target = weight * (labels[other] == target)
        left += from_source
        joined += from_target
        groups.inside[other] += from_target - from_source
        if groups.target[other] == labels[other]:
            groups.toward[other] = 0.0
        elif groups.target[other] == source:
            groups.toward[other] -= weight
        elif groups.target[other] == target:
            groups.toward[other] += weight
        if labels[other] != target and weight > groups.toward[other]:
            groups.target[other], groups.toward[other] = target, weight
    labels[node], groups.target[node] = target, source
    groups.inside[node], groups.toward[node] = joined, left
    groups.cut[source] -= level.outer[node] - 2 * left
    groups.cut[target] += level.outer[node] - 2 * joined
    groups.mass[source] -= level.mass[node]
    groups.mass[target] += level.mass[node]
    groups.size[source] -= level.size[node]
    groups.size[target] += level.size[node]
    _update_spare(groups, source, target)


@helper
def _update_spare(groups: Groups, source: int, target: int) -> None:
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

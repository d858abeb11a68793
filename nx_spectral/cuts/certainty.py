"""How sure each node's group is: belief propagation in a block model fitted to the groups.

A search puts each node where its neighbours are, and them where it is, so counting agreeable
neighbours flatters it. Here a neighbour tells only what it knows from its other edges (Decelle,
Krzakala, Moore and Zdeborová, 2011). A node sends one message to all of its own group and one to
all others, so that a sweep costs no more than adding up the edges, whatever k is.
"""

import math
from typing import NamedTuple

import numpy as np
from scipy import sparse

from ..multilevel.level import Level
from ..runtime.arrays import Array, Index
from ..runtime.jit import helper, kernel
from .cost import group_totals
from .drivers.division import Division
from .objectives.block_model import densities
from .task import Task
from .weights import dispersion

# The first finds the messages and the second hears them. A third would need one for each edge.
SWEEPS = 2
# Densities that are fitted to the best groups of a search overstate what an edge tells.
TRUST = 0.85
# From these log-odds on, a node is taken to be sure, and costs no more time.
SURE = 12.0


class Model(NamedTuple):
    """An entry for each group. Densities are over that between groups."""

    lift: Array  # its density, less 1
    share: Array  # of the volume
    prior: Array  # its share of the nodes
    usual_lift: float  # the density of the whole graph, less 1
    evidence: float  # what a unit of weight counts for


class Certainty(NamedTuple):
    own: Array  # for each node, the probability of its group
    across: Array  # for each entry, if asked for: that the row's node is in the column's group


def certainty(task: Task, found: Division, *, across: bool = False) -> Certainty:
    """A node whose group was known is sure, and one with no path to its group is not at all."""
    level, labels = task.level._replace(mass=task.level.outer), found.labels
    is_free = np.ones(level.n, bool) if found.fixed is None else ~found.fixed
    totals = group_totals(level, labels)
    sure = Certainty(np.ones(level.n), np.zeros(len(level.W.indices) * across))
    if totals[0].any():
        model, waiting = _fit(level, totals), is_free.copy()
        told = np.log1p(model.lift)[labels, None].repeat(2, axis=1)
        for _ in range(SWEEPS):
            _sweep(level, labels, model, told, waiting, sure)
    sure.own[_is_stranded(task, labels) & is_free] = 0
    return sure


def _fit(level: Level, totals: Array) -> Model:
    omega, (share, prior) = densities(totals), totals[1:] / totals[1:].sum(axis=1, keepdims=True)
    lift = np.maximum(omega[:-1] / omega[-1] - 1, 0)
    return Model(lift, share, prior, float(lift @ share**2), TRUST / dispersion(level))


def _is_stranded(task: Task, labels: Array) -> Array:
    """Whether a node has no edges, or lies outside the component that holds most of its group."""
    if len(components := task.components) == 1:
        return task.level.outer == 0
    shape = int(labels.max()) + 1, len(components)
    held = sparse.csr_array((task.level.outer, (labels, components.labels)), shape)
    return (task.level.outer == 0) | (components.labels != held.argmax(axis=1)[labels])


@kernel
def _sweep(
    level: Level, labels: Array, model: Model, told: Array, waiting: Array, found: Certainty
) -> None:
    """`told` is what a node's edges say for its group: to nodes of others, and of its own."""
    W, k, total = level.W, len(model.lift), level.mass.sum()
    heard, edges, belief = np.zeros(k), np.zeros(k, np.int32), np.zeros(k)
    seen, before = np.zeros(k + 1, np.uint32), told.copy()
    for node in range(len(labels)):
        if not waiting[node]:
            continue
        own, count = np.uint32(labels[node]), 0
        start, stop = np.uint32(W.indptr[node]), np.uint32(W.indptr[node + 1])
        for entry in range(start, stop):
            other = np.uint32(W.indices[entry])
            group = seen[count] = np.uint32(labels[other])
            count += edges[group] == 0
            edges[group] += 1
            heard[group] += W.weights[entry] * before[other, int(group == own)]
        seen[count] = own
        tied = seen[: count + (edges[own] == 0)]
        waiting[node] = _believe(model, heard, tied, own, level.mass[node], total, belief)
        if waiting[node]:
            found.own[node] = belief[own]
            _tell(model, heard, edges, tied, own, belief, told[node])
            for entry in range(start, stop if len(found.across) else start):
                found.across[entry] = belief[labels[W.indices[entry]]]
        for group in tied:
            heard[group] = edges[group] = 0


@helper
def _believe(
    model: Model, heard: Array, tied: Array, own: Index, degree: float, total: float, belief: Array
) -> bool:
    """Set the `belief` in each `tied` group, unless the node is sure. Returns whether it is not.

    P(g) ∝ prior·exp(what was heard for g - the extra weight that a member would have to g).
    """
    crowding = degree / (1 + model.usual_lift)
    rest, top, untied = -crowding * model.usual_lift, -np.inf, 1.0
    for group in tied:
        others = model.share[group] - (group == own) * degree / total
        belief[group] = heard[group] - crowding * model.lift[group] * others
        top = top if group == own else max(top, belief[group])
        untied -= model.prior[group]
    top = max(top, rest) if untied > 1e-9 else top
    if model.evidence * (belief[own] - top) > SURE:
        return False
    top = max(top, belief[own])
    whole = untied * math.exp(model.evidence * (rest - top)) if untied > 1e-9 else 0.0
    for group in tied:
        belief[group] = model.prior[group] * math.exp(model.evidence * (belief[group] - top))
        whole += belief[group]
    for group in tied:
        belief[group] /= whole
    return True


@helper
def _tell(
    model: Model, heard: Array, edges: Array, tied: Array, own: Index, belief: Array, told: Array
) -> None:
    """What the node would say without one typical edge: to another group, and to its own."""
    lost_outside = lost_inside = 0.0
    outside = 0
    for group in tied:
        echo = model.evidence * heard[group] / max(edges[group], 1)
        lost = belief[group] * (1 - math.exp(-min(max(echo, -SURE), SURE)))
        lost_inside += lost * (group == own)
        lost_outside += lost * edges[group] * (group != own)
        outside += edges[group] * (group != own)
    told[0] = _support(model, own, belief[own] / (1 - lost_outside / max(outside, 1)))
    told[1] = _support(model, own, (belief[own] - lost_inside) / (1 - lost_inside))


@helper
def _support(model: Model, group: Index, sure: float) -> float:
    """What a neighbour adds to the log-odds of its `group`, if it is so `sure` of it."""
    elsewhere = model.usual_lift * max(1 - sure, 0) / (1 - model.share[group] + 1e-12)
    return math.log((1 + model.lift[group] * sure) / (1 + elsewhere))

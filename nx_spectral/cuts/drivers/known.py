"""Groups around nodes whose labels are known: match, spread, and refine with those held fast."""

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph

from ...graph.overlaps import overlaps
from ...multilevel.coarsen import renumber
from ...multilevel.level import Level
from ...runtime.arrays import Array
from ..cost import group_totals
from ..initial.start import MANY_GROUPS
from ..refinement.beliefs import Beliefs, HeldEdges, update_beliefs
from ..refinement.moves import Groups
from ..selection.compression import Compression
from ..task import Task, keep_groups
from .division import Division
from .splitting import split_group

AROUND_KNOWN = "chosen around the known labels"
# Faint groups are a hint beside a known label, and count as this share of one.
HINT = 0.05
# More steps of spreading amplify the noise, and no longer the labels.
SPREADING_STEPS = 10
# News of a label must cross the graph, which takes so many times the usual sweeps.
LONGER = 5


def matched(task: Task, found: Division, known: Array) -> Array:
    """The groups, with the first numbers going to the `known` labels, each to one group."""
    labels = np.where(known >= 0, known, _numbers(task, found, known, join=False)[found.labels])
    for group in np.flatnonzero(np.bincount(labels, minlength=found.k) == 0):
        # All its nodes were known to lie elsewhere, so it gets the least tied of a shared group.
        is_spare = (known < 0) & (np.bincount(labels)[labels] > 1)
        labels[np.where(is_spare, task.level.outer, np.inf).argmin()] = group
    return labels


def claimed(task: Task, found: Division, known: Array, rng: np.random.Generator) -> Array:
    """As `matched`, but with k free: labels that share a group cut it, and one may join several."""
    votes = overlaps(known, found.labels)
    is_homeless = np.ones(votes.shape[0], bool)
    is_homeless[votes.argmax(axis=0)[votes.sum(axis=0) > 0]] = False
    guests = np.bincount(votes.argmax(axis=1)[is_homeless])
    for host in np.flatnonzero(guests).tolist():
        found = split_group(task, found, host, int(guests[host]) + 1, rng)
    numbers = _numbers(task, found, known, join=True)
    return renumber(np.where(known >= 0, known, numbers[found.labels]))


def _numbers(task: Task, found: Division, known: Array, *, join: bool) -> Array:
    """Each group's label, or a number past the labels."""
    W, votes = task.level.W, overlaps(known, found.labels)
    count, k = votes.shape
    # A label that is outvoted takes a group next to its nodes, or else none.
    adjacent = overlaps(known[W.rows()], found.labels[W.indices])
    adjacent.resize(votes.shape)
    slight = 1 / (2 * len(W.indices) + 2)
    wishes = [votes + slight * adjacent, slight / 2 * sparse.eye_array(count)]
    homes = csgraph.min_weight_full_bipartite_matching(sparse.hstack(wishes, "csr"), maximize=True)[
        1
    ]
    numbers = np.where(join & (votes.sum(axis=0) > 0), votes.argmax(axis=0), -1)
    numbers[homes[homes < k]] = np.flatnonzero(homes < k)
    unclaimed = np.flatnonzero(numbers < 0)
    waiting = np.flatnonzero((homes >= k) & (not join))
    smallest_first = unclaimed[np.argsort(np.bincount(found.labels)[unclaimed], kind="stable")]
    numbers[smallest_first] = np.r_[waiting, count + np.arange(len(unclaimed) - len(waiting))]
    return numbers.astype(np.int32)


def refine_around(task: Task, labels: Array, known: Array, rng: np.random.Generator) -> Array:
    """Only the other nodes move, and no group is emptied."""
    level, is_free, k = task.level, known < 0, int(labels.max()) + 1
    if not task.ends_with_beliefs:
        return task.descend(labels, rng, np.flatnonzero(is_free))
    is_faint = not Compression(level).is_beyond_chance(Groups.on(level, labels))
    if is_faint and k <= MANY_GROUPS and len(level.W.indices):
        labels = keep_groups(labels, np.where(is_free, _spread(level, labels, is_free), known))
    edges = _FreeEdges(level, is_free)
    return keep_groups(labels, task.objective.last_step(edges, labels, group_totals(level, labels)))


def _spread(level: Level, labels: Array, is_free: Array) -> Array:
    """Linearised belief propagation from the known nodes, which sees groups that no search would.

    These are Jacobi's steps on the Bethe Hessian at its critical point, less the uniform mode.
    """
    A = level.W.to_scipy() / level.W.weights.mean()
    degree = A.sum(axis=1)
    coupling = 1 / np.sqrt(max(degree @ degree / degree.sum() - 1, 2))
    field = np.eye(labels.max() + 1)[labels] * np.where(is_free, HINT, 1)[:, None]
    field -= field.mean(axis=0)
    beliefs, echo = field, 1 + coupling**2 * (degree[:, None] - 1)
    for _ in range(SPREADING_STEPS):
        heard = A @ beliefs - np.outer(degree, degree @ beliefs) / degree.sum()
        beliefs = (field + coupling * heard) / echo
    return beliefs.argmax(axis=1).astype(np.int32)


class _FreeEdges(HeldEdges):
    """A known node tells its neighbours, and hears nothing."""

    def __init__(self, level: Level, is_free: Array) -> None:
        super().__init__(level)
        self.heard = level.W.keeping(is_free[level.W.rows()])

    def sweep(self, beliefs: Beliefs) -> None:
        for _ in range(LONGER):
            update_beliefs(self.heard, self.degree, beliefs)

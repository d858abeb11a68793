"""Each node's probability of each group, as a sparse array."""

import numpy as np
from scipy import sparse

from ..runtime.arrays import Array
from .certainty import certainty
from .drivers.division import Division
from .task import Task

# What a node owes to groups that it has no edge to is shared among so many of the largest.
MOST_STRANGERS = 8


def memberships(task: Task, found: Division) -> sparse.csr_array:
    """Rows add up to 1. A node with no path to its group has nothing else to be said for it."""
    W, labels, shape = task.level.W, found.labels, (task.level.n, found.k)
    own, across = certainty(task, found, across=True)
    own[own == 0] = 1
    rows, groups = W.rows(), labels[W.indices]
    rivals = np.flatnonzero((groups != labels[rows]) & (own[rows] < 1))
    rivals = rivals[np.unique(rows[rivals] * np.int64(found.k) + groups[rivals], True)[1]]
    tied = sparse.csr_array(
        (np.r_[own, across[rivals]], (np.r_[: W.n, rows[rivals]], np.r_[labels, groups[rivals]])),
        shape,
    )
    return tied + _among_others(tied, labels)


def _among_others(tied: sparse.csr_array, labels: Array) -> sparse.csr_array:
    """The rest of each row, shared by size among the largest groups, untied ones if it can be."""
    rest, sizes = 1 - tied.sum(axis=1), np.bincount(labels)
    rows = np.flatnonzero(rest > 1e-12)
    largest = np.argsort(-sizes, kind="stable")[:MOST_STRANGERS]
    others = sizes[largest] * (largest != labels[rows, None])
    strangers = others * (tied[rows][:, largest].toarray() == 0)
    weights = np.where(strangers.any(axis=1, keepdims=True), strangers, others)
    shares = rest[rows, None] * weights / weights.sum(axis=1, keepdims=True)
    places = rows.repeat(len(largest)), np.tile(largest, len(rows))
    return sparse.csr_array((shares.ravel(), places), tied.shape)

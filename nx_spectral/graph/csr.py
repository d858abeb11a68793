"""The sparse form that all kernels read."""

from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from ..runtime.arrays import Array
from ..runtime.jit import kernel

# Indices are 32 bits wide, which halves their share of the memory traffic.
MOST_ENTRIES = 2**31 - 1
# A span of fewer entries takes less time than handing it to a thread.
SPAN_ENTRIES = 60_000
MOST_SPANS = 64


class Csr(NamedTuple):
    """Compressed sparse rows. As a graph it is symmetric, with no loops and no zeros."""

    indptr: Array
    indices: Array
    weights: Array

    @classmethod
    def from_scipy(cls, matrix: Any) -> Csr:
        matrix = matrix.tocsr()
        return cls(matrix.indptr, matrix.indices, matrix.data).writable()

    def writable(self) -> Csr:
        """In the one form that kernels are compiled for, copied only where it is not."""
        types = np.int32, np.int32, np.float64
        return Csr(
            *(np.require(part, kind, ["C", "W"]) for part, kind in zip(self, types, strict=True))
        )

    @property
    def n(self) -> int:
        return len(self.indptr) - 1

    def to_scipy(self) -> sparse.csr_array:
        """A square matrix on the same memory."""
        return sparse.csr_array((self.weights, self.indices, self.indptr), shape=(self.n, self.n))

    def to_dense(self) -> Array:
        dense = np.zeros((self.n, self.n))
        dense[self.rows(), self.indices] = self.weights
        return dense

    def rows(self) -> Array:
        """The row of each entry."""
        return np.repeat(np.arange(self.n, dtype=np.int32), self.counts())

    def counts(self) -> Array:
        """The number of entries in each row."""
        return self.indptr[1:] - self.indptr[:-1]

    def row_sums(self) -> Array:
        sums = np.empty(self.n)
        _sum_rows(self, sums)
        return sums

    def spans(self) -> list[int]:
        """Bounds that cut the rows into a power of two of spans, of equal work."""
        wanted = min((len(self.indices) + 4 * self.n) // SPAN_ENTRIES, MOST_SPANS)
        if wanted < 2:
            return [0, self.n]
        work = self.indptr + 4 * np.arange(self.n + 1)  # a row costs about as much as 4 entries
        marks = np.linspace(0, work[-1], 2 ** (wanted.bit_length() - 1) + 1)
        return np.searchsorted(work, marks).tolist()

    def subgraph(self, nodes: Array) -> Csr:
        """The graph among `nodes`, which are numbered in the order given."""
        place = np.full(self.n, -1, np.int32)
        place[nodes] = np.arange(len(nodes))
        room = int((self.indptr[nodes + 1] - self.indptr[nodes]).sum())
        # Equal weights need no copy, and they are two thirds of the memory.
        equal = room > SPAN_ENTRIES and self.weights.min() == self.weights.max()
        part = with_room(len(nodes), room)
        part = part._replace(weights=self.weights) if equal else part
        _copy_rows(self, nodes.astype(np.int32), place, part, not equal)
        return part.trimmed()

    def keeping(self, kept: Array) -> Csr:
        """With only the entries that a mask selects."""
        part = with_room(self.n, len(self.indices))
        _copy_entries(self, kept, part)
        return part.trimmed()

    def block(self, start: int, stop: int) -> Csr:
        """The graph among a run of nodes that have no edges to any others."""
        entries = slice(self.indptr[start], self.indptr[stop])
        indptr = self.indptr[start : stop + 1] - self.indptr[start]
        return Csr(indptr, self.indices[entries] - np.int32(start), self.weights[entries])

    def trimmed(self) -> Csr:
        return Csr(self.indptr, self.indices[: self.indptr[-1]], self.weights[: self.indptr[-1]])


def with_room(n: int, entries: int) -> Csr:
    """Arrays for a kernel to fill. Memory that it leaves untouched is never mapped."""
    return Csr(np.zeros(n + 1, np.int32), np.empty(entries, np.int32), np.empty(entries))


@kernel
def _sum_rows(W: Csr, sums: Array) -> None:
    for node in range(len(sums)):
        total = 0.0
        for entry in range(np.uint32(W.indptr[node]), np.uint32(W.indptr[node + 1])):
            total += W.weights[entry]
        sums[node] = total


@kernel
def _copy_entries(W: Csr, kept: Array, part: Csr) -> None:
    filled = 0
    for row in range(len(W.indptr) - 1):
        for entry in range(W.indptr[row], W.indptr[row + 1]):
            part.indices[filled], part.weights[filled] = W.indices[entry], W.weights[entry]
            filled += kept[entry]
        part.indptr[row + 1] = filled


@kernel
def _copy_rows(W: Csr, nodes: Array, place: Array, part: Csr, with_weights: bool) -> None:
    filled = 0
    for row, node in enumerate(nodes):
        for entry in range(np.uint32(W.indptr[node]), np.uint32(W.indptr[node + 1])):
            column = place[np.uint32(W.indices[entry])]
            if column >= 0:
                part.indices[filled] = column
                if with_weights:
                    part.weights[filled] = W.weights[entry]
                filled += 1
        part.indptr[row + 1] = filled

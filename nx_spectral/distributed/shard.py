"""Some rows of the weight matrix, and the steps that a worker runs on them."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse import csgraph

from ..cuts.cost import leaving_weight
from ..cuts.refinement.beliefs import Beliefs, update_beliefs
from ..cuts.weights import moments
from ..eigen.product import BlockProduct
from ..graph.csr import Csr
from ..multilevel.coarsen import contract, thin_out
from ..runtime.arrays import Array
from ..runtime.lanes import new_block


@dataclass
class Shard:
    n: int  # of the whole graph
    rows: Array
    W: Csr  # a row for each of `rows`, and a column for each node
    loops: Array

    @classmethod
    def from_entries(cls, entries: pd.DataFrame, n: int) -> Self:
        """From all of some rows' entries: a table of `row`, `column` and perhaps `weight`."""
        row, column = entries["row"].to_numpy(), entries["column"].to_numpy()
        weights = entries["weight"].to_numpy() if "weight" in entries else np.ones(len(row))
        present = np.zeros(n, bool)
        present[row] = True
        rows, place = np.flatnonzero(present), (np.cumsum(present, dtype=np.int32) - 1)[row]
        is_loop = row == column
        loops = np.bincount(place[is_loop], weights[is_loop], len(rows))
        W = sparse.csr_array((weights * ~is_loop, (place, column)), (len(rows), n))
        W.eliminate_zeros()
        return cls(n, rows.astype(np.int32), Csr.from_scipy(W), loops)

    def __sizeof__(self) -> int:
        """What Dask goes by when it spills to disk."""
        return sum(part.nbytes for part in (*self.W, self.rows, self.loops))

    def _square(self) -> Csr:
        """With an empty row for each other node, as the core's kernels expect."""
        counts = np.zeros(self.n + 1, np.int32)
        counts[self.rows + 1] = self.W.counts()
        return Csr(counts.cumsum(dtype=np.int32), *self.W.writable()[1:])

    def run(self, view: Callable[[Csr], Csr] | None, step: Callable[..., Any], *args: Any) -> Any:
        """`step` on the edges as `view` shows them."""
        return step(replace(self, W=view(self.W.writable())) if view else self, *args)

    def survey(self) -> Array:
        """For each row: its loop, and its other edges' weight, number and sum of logarithms."""
        W = self.W.writable()
        logarithms = W._replace(weights=np.log(W.weights)).row_sums()
        return np.column_stack([self.loops, W.row_sums(), W.counts(), logarithms])

    def links(self) -> Array:
        """Pairs of nodes, at most one for each, that connect whatever these rows connect."""
        labels = csgraph.connected_components(self._square().to_scipy(), directed=False)[1]
        nodes = np.arange(self.n, dtype=np.int32)
        leaders = np.empty(self.n, np.int32)
        leaders[labels] = nodes
        return np.array([nodes, leaders[labels]])[:, leaders[labels] != nodes]

    def multiply(self, X: Array, unit: float) -> Array:
        W = self.W.writable()
        weights = np.divide(W.weights, unit, out=np.empty(len(W.weights), X.dtype))
        out = new_block(W.n, X.shape[1], X.dtype)
        product = BlockProduct(W._replace(weights=weights), X.dtype)
        product(out, np.ones(1, X.dtype), np.require(X, requirements=["W"]))
        return out

    def leaving(self, labels: Array) -> Array:
        return leaving_weight(self._square(), labels.copy())[self.rows]

    def moments(self, degree: Array) -> Array:
        return moments(self._square(), degree.copy())

    def sweep(self, state: tuple[Array, Beliefs]) -> Array:
        """For each row: its two likeliest groups, and their probabilities."""
        degree, beliefs = state[0].copy(), Beliefs(*map(np.copy, state[1]))
        update_beliefs(self._square(), degree, beliefs)
        return np.column_stack([beliefs.groups[self.rows], beliefs.shares[self.rows]])

    def thin(self, within: Array) -> sparse.coo_array:
        return thin_out(self._square(), within.copy()).to_scipy().tocoo()

    def contract(self, clusters: Array) -> sparse.csr_array:
        return contract(self._square(), clusters.copy()).to_scipy()

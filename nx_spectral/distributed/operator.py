"""The core's product and eigenproblem, on edges that lie on the workers."""

import numpy as np
from numpy.typing import DTypeLike

from ..cuts.objectives.base import regularised
from ..eigen.problem import Operator, Problem
from ..eigen.product import BlockProduct
from ..graph.csr import Csr
from ..runtime.arrays import Array
from .sharded import ShardedGraph


class RemoteProduct(BlockProduct):
    """Multiplies by diag(factors)·W·diag(factors), with W as in `ShardedGraph.multiply`."""

    def __init__(self, graph: ShardedGraph, factors: Array, dtype: DTypeLike) -> None:
        self.graph, self.factors = graph, factors.astype(dtype)[:, None]
        super().__init__(_diagonal(factors), dtype)

    def __call__(
        self, out: Array, scale: Array, X: Array, *terms: tuple[Array, Array] | None
    ) -> None:
        super().__call__(out, scale, self.graph.multiply(X * self.factors), *terms)


class RemoteProblem(Problem):
    """The regularised problem, in which the nodes that are set aside have no edges."""

    def __init__(self, graph: ShardedGraph, active: Array) -> None:
        self.graph, self.active = graph, active
        degree = graph.degree / graph.mean_weight
        tau = regularised(degree[active]).tau
        # All that the base class reads from a matrix is its row sums.
        super().__init__(_diagonal(degree), degree + tau, tau)

    def operator(self, dtype: DTypeLike) -> Operator:
        product = RemoteProduct(self.graph, self.active / self.root, dtype)
        return Operator(product, self.diagonal.astype(dtype))


def _diagonal(values: Array) -> Csr:
    places = np.arange(len(values) + 1, dtype=np.int32)
    return Csr(places, places[:-1], values)

"""Check a caller's options, and turn them and a graph into a task."""

import math
from dataclasses import dataclass

import numpy as np

from ..cuts.cost import NO_LIMITS
from ..cuts.drivers.division import Division
from ..cuts.effort import EFFORTS
from ..cuts.objectives import OBJECTIVES, objective_for
from ..cuts.task import Task
from ..errors import InputTypeError
from ..graph.components import find_components
from ..graph.csr import Csr
from ..graph.prepared import PreparedGraph
from ..graph.shape import is_geometric
from ..options import check_amount, check_choice
from ..runtime.arrays import Array

# The objective that can choose k by itself. The others take the k of the default.
SELF_COUNTING = "modularity"
# Weights keep this many bits, so that the rounding in a change of unit leaves them the same.
WEIGHT_BITS = 32
# Lighter edges count as this share of the heaviest, so that squares and quotients stay in range.
LEAST_WEIGHT = 1e-100


@dataclass(frozen=True)
class Rounding:
    """A way of rounding with the details that the estimators offer. `Task` explains them."""

    method: str | None
    n_vectors: int | None = None
    kmeans_starts: int = 1


@dataclass(frozen=True)
class Request:
    objective: str = "community"
    method: str = "kway"
    refine: bool = True
    imbalance: float | None = None
    effort: str = "normal"
    rounding: str | Rounding | None = None
    resolution: float | None = None

    def __post_init__(self) -> None:
        check_choice("objective", self.objective, OBJECTIVES)
        check_choice("method", self.method, ("kway", "recursive"))
        check_choice("effort", self.effort, EFFORTS)
        if not isinstance(self.refine, bool | np.bool_):
            raise InputTypeError(f"refine must be True or False, not {self.refine!r}")
        if self.imbalance is not None:
            check_amount("imbalance", self.imbalance, allow_zero=True)
        if self.resolution is not None:
            check_amount("resolution", self.resolution)

    @property
    def counts_by_modularity(self) -> bool:
        """Whether modularity decides k, where that is left free."""
        return self.objective == SELF_COUNTING or self.resolution is not None

    def task(self, graph: PreparedGraph, geometric: bool | None = None) -> Task:
        """The job on the nodes in their canonical order, without its size limit.

        This is where the kind of graph is decided, unless `geometric` or the graph says it.
        """
        W, loops = _unit_free(graph.canonical())
        components = find_components(W)
        geometric = graph.said_geometric if geometric is None else geometric
        geometric = is_geometric(W, components) if geometric is None else geometric
        objective, effort = objective_for(self.objective, geometric), EFFORTS[self.effort]
        rounding = self.rounding if isinstance(self.rounding, Rounding) else Rounding(self.rounding)
        return Task(
            objective.level(W, loops, graph.sizes), objective, geometric,
            effort if self.refine else None, rounding.method,
            n_vectors=rounding.n_vectors, kmeans_starts=rounding.kmeans_starts,
        ).with_components(components)  # fmt: skip

    def describe(self, geometric: bool, division: Division) -> str:
        model = division.model or objective_for(self.objective, geometric).description
        return f"{model}; k {division.choice}"

    def limits(self, n: float, k: int) -> Array:
        if self.imbalance is None:
            return NO_LIMITS
        # The nudge keeps 1.15 × 20 from rounding down to 22.
        limit = math.floor(min((1 + self.imbalance) * math.ceil(n / k), n) + 1e-9)
        return np.array([float(limit)])

    def allows(self, found: Division, sizes: Array | None = None) -> bool:
        """Whether the groups keep the size limit. Each node counts as one, or as its size."""
        loads = np.bincount(found.labels, sizes)
        return bool((loads.max() <= self.limits(float(loads.sum()), found.k)).all())


def _unit_free(graph: PreparedGraph) -> tuple[Csr, Array]:
    """The edges and loops, with the heaviest as 1."""
    W = graph.edges
    heaviest = max(W.weights.max(initial=0), graph.loops.max()) or 1.0
    if heaviest != 1 or W.weights.min(initial=1) != 1:
        W = W._replace(weights=_relative(W.weights, heaviest))
    return W, _relative(graph.loops, heaviest)


def _relative(weights: Array, heaviest: float) -> Array:
    values = weights / heaviest
    np.maximum(values, LEAST_WEIGHT, out=values, where=weights > 0)
    bits, spare = values.view(np.int64), 52 - WEIGHT_BITS
    bits += 1 << (spare - 1)
    bits &= -1 << spare
    return values

"""Check a caller's options, and turn them and a graph into a task."""

import math
from dataclasses import dataclass

import numpy as np

from ..compute import Array
from ..errors import InputError, InputTypeError
from ..graph.csr import Csr
from ..graph.prepared import PreparedGraph
from ..multilevel.level import Level
from ..options import check_amount, check_choice
from .cost import NO_LIMITS
from .objectives import EFFORTS, OBJECTIVES
from .task import Task

# Weights keep this many bits, so that the rounding in a change of unit leaves them the same.
WEIGHT_BITS = 32


@dataclass(frozen=True)
class Request:
    objective: str = "community"
    method: str = "kway"
    refine: bool = True
    imbalance: float | None = None
    effort: str = "normal"
    rounding: str | None = None

    def __post_init__(self) -> None:
        check_choice("objective", self.objective, OBJECTIVES)
        check_choice("method", self.method, ("kway", "recursive"))
        check_choice("effort", self.effort, EFFORTS)
        if not isinstance(self.refine, bool | np.bool_):
            raise InputTypeError(f"refine must be True or False, not {self.refine!r}")
        if self.imbalance is not None:
            check_amount("imbalance", self.imbalance, allow_zero=True)

    def task(self, graph: PreparedGraph) -> Task:
        """The job on the nodes in their stable order, without its size limit."""
        W, loops = _unit_free(graph)
        if (order := graph._stable_order) is not None:
            W, loops = Csr.from_scipy(W.subgraph(order).to_scipy().T), loops[order]
        objective = OBJECTIVES[self.objective]
        level = Level.of(W, np.ones(W.n))
        if objective.by_volume:
            level = level._replace(mass=level.outer + loops)
        return Task(level, objective, EFFORTS[self.effort] if self.refine else None, self.rounding)

    def limits(self, n: int, k: int) -> Array:
        if self.imbalance is None:
            return NO_LIMITS
        # The nudge keeps 1.15 × 20 from rounding down to 22.
        limit = math.floor(min((1 + self.imbalance) * math.ceil(n / k), n) + 1e-9)
        return np.array([float(limit)])


def _unit_free(graph: PreparedGraph) -> tuple[Csr, Array]:
    """The edges and loops, with the heaviest as 1."""
    W = graph._edges
    heaviest = max(W.weights.max(initial=0), graph._loops.max()) or 1.0
    if W.weights.min(initial=heaviest) < 1e-100 * heaviest:
        raise InputError(
            "the weights span more than 100 orders of magnitude; drop the lightest edges"
        )
    if heaviest != 1 or W.weights.min(initial=1) != 1:
        W = W._replace(weights=_rounded(W.weights / heaviest))
    return W, _rounded(graph._loops / heaviest)


def _rounded(values: Array) -> Array:
    bits, spare = values.view(np.int64), 52 - WEIGHT_BITS
    bits += 1 << (spare - 1)
    bits &= -1 << spare
    return values

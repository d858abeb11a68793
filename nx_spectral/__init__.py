"""Spectral partitioning for NetworkX.

Names load on first use, so that importing this package costs nothing.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ._public import *  # noqa: F403

__version__ = "0.1.0"

_HOMES = {
    "cuts.partitioning": ["bisect", "partition"],
    "cuts.result": ["Partition"],
    "cuts.scores": ["CutScores", "cut_scores"],
    "cuts.tree": ["Tree"],
    "eigen.spectrum": ["Spectrum", "fiedler_vector", "spectrum"],
    "errors": ["ConvergenceError", "EmptyGraphError", "InputError", "InputTypeError"],
    "graph.matrices": ["adjacency", "laplacian", "normalized_laplacian", "weighted_degree"],
    "graph.prepared": ["PreparedGraph", "prepare"],
    "io.gexf_writer": ["write_gexf"],
}
_HOME_OF = {name: module for module, names in _HOMES.items() for name in names}
__all__ = sorted(_HOME_OF)


def __getattr__(name: str) -> Any:
    if name not in _HOME_OF:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    globals()[name] = value = getattr(import_module(f".{_HOME_OF[name]}", __name__), name)
    return value


def __dir__() -> list[str]:
    return [*__all__, "__version__"]

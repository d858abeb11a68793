"""Spectral partitioning for NetworkX.

Names load on first use, so that importing this package costs nothing.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .cuts.partitioning import bisect as bisect
    from .cuts.partitioning import partition as partition
    from .cuts.result import Partition as Partition
    from .cuts.scores import CutScores as CutScores
    from .cuts.scores import cut_scores as cut_scores
    from .cuts.tree import Tree as Tree
    from .eigen.eigenmap import embed as embed
    from .eigen.spectrum import Spectrum as Spectrum
    from .eigen.spectrum import fiedler_vector as fiedler_vector
    from .eigen.spectrum import spectrum as spectrum
    from .errors import ConvergenceError as ConvergenceError
    from .errors import EmptyGraphError as EmptyGraphError
    from .errors import InputError as InputError
    from .errors import InputTypeError as InputTypeError
    from .estimators import SpectralClustering as SpectralClustering
    from .estimators import SpectralEmbedding as SpectralEmbedding
    from .graph.matrices import adjacency as adjacency
    from .graph.matrices import laplacian as laplacian
    from .graph.matrices import normalized_laplacian as normalized_laplacian
    from .graph.matrices import weighted_degree as weighted_degree
    from .graph.prepared import PreparedGraph as PreparedGraph
    from .graph.prepared import prepare as prepare
    from .io.gexf_writer import write_gexf as write_gexf
    from .points.graph import graph_from_points as graph_from_points
    from .readers.read import read_graph as read_graph
    from .viz.drawing import draw as draw
    from .viz.placement import layout as layout
    from .viz.plots import plot_adjacency as plot_adjacency
    from .viz.plots import plot_spectrum as plot_spectrum
    from .viz.plots import plot_sweep as plot_sweep
    from .viz.plots import plot_tree as plot_tree

__version__ = "0.1.0"

_HOMES = {
    "cuts.partitioning": ["bisect", "partition"],
    "cuts.result": ["Partition"],
    "cuts.scores": ["CutScores", "cut_scores"],
    "cuts.tree": ["Tree"],
    "eigen.eigenmap": ["embed"],
    "eigen.spectrum": ["Spectrum", "fiedler_vector", "spectrum"],
    "errors": ["ConvergenceError", "EmptyGraphError", "InputError", "InputTypeError"],
    "estimators": ["SpectralClustering", "SpectralEmbedding"],
    "graph.matrices": ["adjacency", "laplacian", "normalized_laplacian", "weighted_degree"],
    "graph.prepared": ["PreparedGraph", "prepare"],
    "io.gexf_writer": ["write_gexf"],
    "points.graph": ["graph_from_points"],
    "readers.read": ["read_graph"],
    "viz.drawing": ["draw"],
    "viz.placement": ["layout"],
    "viz.plots": ["plot_adjacency", "plot_spectrum", "plot_sweep", "plot_tree"],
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

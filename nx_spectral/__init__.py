"""Spectral partitioning for NetworkX.

Names load on first use, so that importing this package costs nothing.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .api.embed import embed as embed
    from .api.matrices import adjacency as adjacency
    from .api.matrices import laplacian as laplacian
    from .api.matrices import normalized_laplacian as normalized_laplacian
    from .api.matrices import weighted_degree as weighted_degree
    from .api.partitioning import bisect as bisect
    from .api.partitioning import partition as partition
    from .api.resampling import Significance as Significance
    from .api.result import Partition as Partition
    from .api.scores import CutScores as CutScores
    from .api.scores import cut_scores as cut_scores
    from .api.spectrum import Spectrum as Spectrum
    from .api.spectrum import fiedler_vector as fiedler_vector
    from .api.spectrum import spectrum as spectrum
    from .api.tracking import Tracking as Tracking
    from .api.tracking import track as track
    from .api.tree import Tree as Tree
    from .errors import ConvergenceError as ConvergenceError
    from .errors import EmptyGraphError as EmptyGraphError
    from .errors import InputError as InputError
    from .errors import InputTypeError as InputTypeError
    from .graph.prepared import PreparedGraph as PreparedGraph
    from .graph.prepared import prepare as prepare
    from .io.gexf.writer import write_gexf as write_gexf
    from .io.read import read_graph as read_graph
    from .io.report.page import write_report as write_report
    from .points.estimators import SpectralClustering as SpectralClustering
    from .points.estimators import SpectralEmbedding as SpectralEmbedding
    from .points.functions import spectral_clustering as spectral_clustering
    from .points.functions import spectral_embedding as spectral_embedding
    from .points.graph import graph_from_points as graph_from_points
    from .viz.drawing import draw as draw
    from .viz.placement import layout as layout
    from .viz.plots import plot_adjacency as plot_adjacency
    from .viz.plots import plot_spectrum as plot_spectrum
    from .viz.plots import plot_sweep as plot_sweep
    from .viz.plots import plot_tree as plot_tree

__version__ = "0.1.0"

_HOMES = {
    "api.partitioning": ["bisect", "partition"],
    "api.resampling": ["Significance"],
    "api.result": ["Partition"],
    "api.scores": ["CutScores", "cut_scores"],
    "api.tracking": ["Tracking", "track"],
    "api.tree": ["Tree"],
    "api.embed": ["embed"],
    "api.spectrum": ["Spectrum", "fiedler_vector", "spectrum"],
    "errors": ["ConvergenceError", "EmptyGraphError", "InputError", "InputTypeError"],
    "points.estimators": ["SpectralClustering", "SpectralEmbedding"],
    "points.functions": ["spectral_clustering", "spectral_embedding"],
    "api.matrices": ["adjacency", "laplacian", "normalized_laplacian", "weighted_degree"],
    "graph.prepared": ["PreparedGraph", "prepare"],
    "io.gexf.writer": ["write_gexf"],
    "points.graph": ["graph_from_points"],
    "io.read": ["read_graph"],
    "io.report.page": ["write_report"],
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

"""Spectral partitioning for NetworkX.

Names load on first use, so that importing this package costs nothing.
"""

lazy from .api.embed import embed
lazy from .api.matrices import adjacency, laplacian, normalized_laplacian, weighted_degree
lazy from .api.partitioning import bisect, partition
lazy from .api.resampling import Significance
lazy from .api.result import Partition
lazy from .api.scores import CutScores, cut_scores
lazy from .api.spectrum import Spectrum, fiedler_vector, spectrum
lazy from .api.tracking import Tracking, track
lazy from .api.tree import Tree
lazy from .errors import ConvergenceError, EmptyGraphError, InputError, InputTypeError
lazy from .graph.prepared import PreparedGraph, prepare
lazy from .io.gexf.writer import write_gexf
lazy from .io.read import read_graph
lazy from .io.report.page import write_report
lazy from .points.estimators import SpectralClustering, SpectralEmbedding
lazy from .points.functions import spectral_clustering, spectral_embedding
lazy from .points.graph import graph_from_points
lazy from .viz.drawing import draw
lazy from .viz.placement import layout
lazy from .viz.plots import plot_adjacency, plot_spectrum, plot_sweep, plot_tree

__version__ = "0.1.0"
__all__ = [
    "ConvergenceError",
    "CutScores",
    "EmptyGraphError",
    "InputError",
    "InputTypeError",
    "Partition",
    "PreparedGraph",
    "Significance",
    "SpectralClustering",
    "SpectralEmbedding",
    "Spectrum",
    "Tracking",
    "Tree",
    "adjacency",
    "bisect",
    "cut_scores",
    "draw",
    "embed",
    "fiedler_vector",
    "graph_from_points",
    "laplacian",
    "layout",
    "normalized_laplacian",
    "partition",
    "plot_adjacency",
    "plot_spectrum",
    "plot_sweep",
    "plot_tree",
    "prepare",
    "read_graph",
    "spectral_clustering",
    "spectral_embedding",
    "spectrum",
    "track",
    "weighted_degree",
    "write_gexf",
    "write_report",
]

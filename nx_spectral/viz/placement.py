"""Where the nodes go: at their own positions, or at those of `layout`."""

from collections.abc import Hashable, Sequence
from typing import Any

import networkx as nx
import numpy as np
from scipy import sparse

from ..graph.components import find_components
from ..graph.csr import Csr
from ..graph.prepared import GraphLike, PreparedGraph, convert
from ..graph.shape import is_geometric
from ..graph.weights import Weight
from ..options import Seed, generator
from ..runtime.arrays import Array
from ..runtime.progress import announce
from ..runtime.threads import own_threads
from .forces import NETWORK, balance_forces, charges
from .grouping import grouping_of
from .rings import pack


def layout(
    G: GraphLike,
    *,
    groups: Any = None,
    scale: float = 1.0,
    weight: Weight = "weight",
    seed: Seed = 0,
) -> dict[Hashable, Array]:
    """Positions within ±`scale`, from the edges alone and in time near-linear in their number.

    Nodes with many ties among them lie together. Smaller components surround the largest.

    Parameters
    ----------
    groups : as in `cut_scores`, optional
        Groups to keep together, such as ``"spectral_cluster"``. They then stand apart whether or
        not the edges bear them out.

    Examples
    --------
    >>> G = nx.karate_club_graph()
    >>> nxs.layout(G)[0].shape
    (2,)
    """
    graph = convert(G, weight)
    together = None if groups is None else grouping_of(G, graph.nodes, groups).numbers
    points = place(graph, together, generator(seed))
    return dict(zip(graph.nodes, scale * points, strict=True))


def positions(
    G: object, graph: PreparedGraph, together: Array | None, rng: np.random.Generator
) -> Array:
    """A row of x and y for each node: its ``pos``, or else its file's, or else a new layout."""
    for read in own_positions, _shown_positions:
        if (points := read(G, graph.nodes)) is not None:
            return points[:, :2]
    return place(graph, together, rng)


def own_positions(G: object, nodes: Sequence[Any]) -> Array | None:
    """The nodes' ``pos`` attributes, if all have two or three numbers there."""
    if not isinstance(G, nx.Graph):
        return None
    try:
        points = np.array([G._node[node]["pos"] for node in nodes], float)
    except KeyError, TypeError, ValueError:
        return None
    return points if points.shape[1:] in ((2,), (3,)) and np.isfinite(points).all() else None


def _shown_positions(G: object, nodes: Sequence[Any]) -> Array | None:
    """The positions in the nodes' ``viz`` attributes, as a file gave them, if all have one."""
    try:
        places = [G._node[node]["viz"]["position"] for node in nodes]  # type: ignore[attr-defined]
        return np.array([(place["x"], place["y"]) for place in places], float)
    except AttributeError, KeyError, TypeError, ValueError:
        return None


def fitted(points: Array) -> Array:
    """Centred, and scaled to reach ±1."""
    points = points - (points.min(axis=0) + points.max(axis=0)) / 2
    return points / (np.abs(points).max() or 1)


@own_threads()
def place(graph: PreparedGraph, together: Array | None, rng: np.random.Generator) -> Array:
    """Positions within ±1. Nodes with the same number in `together` are kept together."""
    announce("Laying out")
    W, said = graph.edges, graph.said_geometric
    groups = None if together is None else (together + 1).astype(np.int32)
    parts = _unconnected_parts(W, groups)
    areas, points = np.bincount(parts, charges(W, NETWORK)), np.zeros((W.n, 2))
    # The largest part is laid out alone, so that the others cannot bend it.
    is_main, is_alone = parts == areas.argmax(), np.bincount(parts)[parts] == 1
    for nodes in map(np.flatnonzero, (is_main & ~is_alone, ~is_main & ~is_alone)):
        if len(nodes):
            part = W if len(nodes) == W.n else W.subgraph(nodes)
            is_mesh = is_geometric(part, find_components(part)) if said is None else said
            points[nodes] = balance_forces(
                part, is_mesh, None if groups is None else groups[nodes], rng
            )
    return fitted(pack(points, parts, areas))


def _unconnected_parts(W: Csr, groups: Array | None) -> Array:
    """Number the components. Those that share a group count as one."""
    components = find_components(W)
    if groups is None or len(components) == 1:
        return components.labels
    size = len(components) + groups.max() + 1
    links = np.ones(W.n), (components.labels, len(components) + groups)
    shared = sparse.coo_array(links, shape=(size, size))
    joined = find_components(Csr.from_scipy(shared + shared.T))
    return joined.labels[components.labels]

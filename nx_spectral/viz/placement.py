"""`layout`: springs along edges, repulsion between nodes, and a pull to each group's centre."""

from collections.abc import Hashable, Sequence
from typing import Any, NamedTuple

import networkx as nx
import numpy as np

from ..graph.components import find_components
from ..graph.csr import Csr
from ..graph.prepared import GraphLike, PreparedGraph, convert
from ..graph.shape import is_geometric
from ..graph.weights import Weight
from ..multilevel.coarsen import aggregate, contract, inherit
from ..options import Seed, generator
from ..runtime.arrays import Array
from ..runtime.progress import announce
from ..runtime.threads import own_threads
from .repulsion import repulsion
from .style import group_numbers


class Forces(NamedTuple):
    """Against the repulsion, a pull to a centre alone would give an evenly filled disc."""

    springs: float  # all together
    between_groups: float  # the share of its strength that a spring between groups keeps
    group_pull: float
    centre_pull: float


NETWORK = Forces(springs=7, between_groups=0.25, group_pull=0.7, centre_pull=0.6)
# A mesh has a shape of its own, which stiff springs keep. Its figure for them is per node.
MESH = Forces(springs=0.2, between_groups=0.7, group_pull=0, centre_pull=0.6)
# A level gets about this many node-steps, within these bounds: coarse levels do the untangling.
STEP_BUDGET, LEAST_STEPS, MOST_STEPS = 300_000, 20, 150


def layout(
    G: GraphLike,
    *,
    groups: Any = None,
    scale: float = 1.0,
    weight: Weight = "weight",
    seed: Seed = 0,
) -> dict[Hashable, Array]:
    """Positions within ±`scale` that keep each group together, in time near-linear in the edges.

    Parameters
    ----------
    groups : as in `cut_scores`, optional
        By default the attribute ``spectral_cluster``, if the nodes have it.

    Examples
    --------
    >>> G = nx.karate_club_graph()
    >>> groups = nxs.partition(G, 2)
    >>> nxs.layout(G)[0].shape
    (2,)
    """
    graph = convert(G, weight)
    points = place(graph, group_numbers(G, graph.nodes, groups), generator(seed))
    return dict(zip(graph.nodes, scale * points, strict=True))


def own_positions(G: object, nodes: Sequence[Any]) -> Array | None:
    """The nodes' ``pos`` attributes, if all have two or three numbers there."""
    if not isinstance(G, nx.Graph):
        return None
    try:
        points = np.array([G._node[node]["pos"] for node in nodes], float)
    except (KeyError, TypeError, ValueError):
        return None
    return points if points.shape[1:] in ((2,), (3,)) and np.isfinite(points).all() else None


def shown_positions(G: object, nodes: Sequence[Any]) -> Array | None:
    """The positions in the nodes' ``viz`` attributes, as a file gave them, if all have one."""
    try:
        places = [G._node[node]["viz"]["position"] for node in nodes]  # type: ignore[attr-defined]
        return np.array([(place["x"], place["y"]) for place in places], float)
    except (AttributeError, KeyError, TypeError, ValueError):
        return None


def fitted(points: Array) -> Array:
    """Centred, and scaled to reach ±1."""
    points = points - (points.min(axis=0) + points.max(axis=0)) / 2
    return points / (np.abs(points).max() or 1)


@own_threads()
def place(graph: PreparedGraph, groups: Array | None, rng: np.random.Generator) -> Array:
    announce("Laying out")
    W = graph.edges
    said = graph.said_geometric
    is_mesh = is_geometric(W, find_components(W)) if said is None else said
    forces = MESH._replace(springs=MESH.springs * W.n) if is_mesh else NETWORK
    if groups is None:
        groups, forces = np.zeros(W.n, np.int32), forces._replace(group_pull=0)
    # Roots, so that neither a heavy edge nor a hub takes over the picture.
    rows, charge = W.rows(), np.sqrt(W.counts() + 1.0)
    springs = np.sqrt(W.weights) / np.sqrt(charge[rows] * charge[W.indices])
    springs[groups[rows] != groups[W.indices]] *= forces.between_groups
    springs *= forces.springs / (springs.sum() or 1)
    return fitted(
        _place_level(W._replace(weights=springs), charge / charge.sum(), groups + 1, forces, rng)
    )


def _place_level(
    W: Csr, charge: Array, groups: Array, forces: Forces, rng: np.random.Generator
) -> Array:
    """Lay out a coarser graph first, and start each node where its cluster ended."""
    clusters = aggregate(W, charge, rng.permutation(W.n).astype(np.int32), within=groups)
    if 5 < clusters.max() + 1 < 0.9 * W.n:
        coarse_charge = np.bincount(clusters, charge)
        coarse = _place_level(
            contract(W, clusters), coarse_charge, inherit(groups, clusters), forces, rng
        )
        spread = 0.2 * np.sqrt(coarse_charge)[clusters, None]
        points = coarse[clusters] + spread * rng.normal(size=(W.n, 2))
    else:
        points = rng.normal(size=(groups.max() + 1, 2))[groups] + 0.3 * rng.normal(size=(W.n, 2))
    return _relax(W, charge, groups, forces, points)


def _relax(W: Csr, charge: Array, groups: Array, forces: Forces, points: Array) -> Array:
    """Move each node towards the place where its forces balance, by ever shorter steps."""
    springs, tension = W.to_scipy(), W.row_sums()[:, None]
    stiffness = tension + charge[:, None] * (forces.group_pull + forces.centre_pull + 2)
    group_charge = np.maximum(np.bincount(groups, charge), 1e-300)
    steps = int(np.clip(STEP_BUDGET // W.n, LEAST_STEPS, MOST_STEPS))
    motion = np.zeros_like(points)
    for reach in np.geomspace(3, 0.1, steps) / np.sqrt(W.n):
        centres = np.column_stack(
            [np.bincount(groups, charge * axis) / group_charge for axis in points.T]
        )
        pulls = forces.group_pull * (centres[groups] - points) - forces.centre_pull * points
        field = repulsion(points, charge, 0.01 / W.n) + pulls
        force = charge[:, None] * field + springs @ points - tension * points
        motion = 0.6 * motion + 0.8 * force / stiffness
        motion *= reach / np.maximum(np.hypot(*motion.T), reach)[:, None]
        points = points + motion
    return points

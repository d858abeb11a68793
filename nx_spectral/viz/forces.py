"""A multilevel force layout: edges attract, nodes repel, and the centre holds them in sight."""

from typing import NamedTuple

import numpy as np

from ..graph.csr import Csr
from ..multilevel.coarsen import aggregate, contract, inherit
from ..runtime.arrays import Array
from .attraction import attraction
from .repulsion import repulsion


class Forces(NamedTuple):
    """Charges add up to 1, so a pull to a centre alone fills a disc of radius 1/√pull evenly."""

    springs: float  # all together
    span: float  # the length past which an edge pulls no harder
    charge_power: float  # of a node's number of edges; at 1, hubs leave no room for other nodes
    hub_power: float  # of the same number, by which a node's edges slacken
    centre_pull: float
    first_reach: float  # the least limit on a level's first step
    between_groups: float  # the share of its strength that a spring between given groups keeps
    group_pull: float


# Fitted on networks with known groups: gaps open between them, yet no group shrinks to a dot.
# Long first steps let a node leave a coarse cluster that it should not have joined.
NETWORK = Forces(
    springs=20, span=0.09, charge_power=0.75, hub_power=0.2, centre_pull=0.4, first_reach=0.3,
    between_groups=0.2, group_pull=2,
)  # fmt: skip
# A mesh has a shape of its own, which stiff springs and short steps keep. Its springs are per node.
MESH = Forces(
    springs=0.2, span=np.inf, charge_power=0.5, hub_power=0.5, centre_pull=0.6, first_reach=0,
    between_groups=0.7, group_pull=0,
)  # fmt: skip
# A level gets about this many node-steps, within these bounds: coarse levels do the untangling.
STEP_BUDGET, LEAST_STEPS, MOST_STEPS = 150_000, 20, 70
# The limits on the first and the last step, in units of 1/√n, the spacing of evenly spread nodes.
FIRST_REACH, LAST_REACH = 3, 0.1
# In the same unit, squared: only nodes that all but coincide push each other less.
SOFTENING = 0.01
# A level this small starts from eigenvectors. From a random start, one grid in four stays twisted.
SPECTRAL_NODES = 30
# This share of the weight, spread over all pairs, lets the walk reach every component.
FAINT_TIES = 1e-3
# As much speed as leaves the steps stable.
MOMENTUM, STEP_SHARE = 0.6, 0.8


def charges(W: Csr, forces: Forces) -> Array:
    """How hard each node pushes the others away."""
    charge = (W.counts() + 1.0) ** forces.charge_power
    return charge / charge.sum()


def balance_forces(W: Csr, is_mesh: bool, groups: Array | None, rng: np.random.Generator) -> Array:
    """A position for each node. With `groups`, numbered from 0, each is pulled together."""
    forces = MESH._replace(springs=MESH.springs * W.n) if is_mesh else NETWORK
    rows, slack = W.rows(), (W.counts() + 1.0) ** -forces.hub_power
    # The root keeps a heavy edge from taking over the picture.
    springs = np.sqrt(W.weights) * slack[rows] * slack[W.indices]
    if groups is None:
        groups, forces = np.zeros(W.n, np.int32), forces._replace(group_pull=0)
    else:
        springs[groups[rows] != groups[W.indices]] *= forces.between_groups
    springs *= forces.springs / (springs.sum() or 1)
    return _place_level(W._replace(weights=springs), charges(W, forces), groups, forces, rng)


def _place_level(
    W: Csr, charge: Array, groups: Array, forces: Forces, rng: np.random.Generator
) -> Array:
    """Lay out a coarser graph first, and start each node where its cluster ended."""
    if 2 < W.n <= SPECTRAL_NODES:
        # The noise parts nodes with the same neighbours, which eigenvectors put on one spot.
        points = 0.5 * _spectral_start(W, charge) + 0.03 * rng.normal(size=(W.n, 2))
        return _relax(W, charge, groups, forces, points)
    clusters = aggregate(W, charge, rng.permutation(W.n).astype(np.int32), within=groups)
    if 5 < clusters.max() + 1 < 0.9 * W.n:
        coarse_charge = np.bincount(clusters, charge)
        coarse = _place_level(
            contract(W, clusters), coarse_charge, inherit(groups, clusters), forces, rng
        )
        spread = 0.2 * np.sqrt(coarse_charge)[clusters, None]
        points = coarse[clusters] + spread * rng.normal(size=(W.n, 2))
    else:
        centres = rng.normal(size=(groups.max() + 1, 2))
        points = centres[groups] + 0.3 * rng.normal(size=(W.n, 2))
        points -= charge @ points
    return _relax(W, charge, groups, forces, points)


def _spectral_start(W: Csr, charge: Array) -> Array:
    """The two slowest modes of a random walk, each with variance 1."""
    A = W.to_dense() + FAINT_TIES * (W.weights.sum() or 1) * np.outer(charge, charge)
    scale = A.sum(axis=1, keepdims=True) ** -0.5
    modes = scale * np.linalg.eigh(scale * A * scale.T)[1][:, -3:-1]
    return modes / np.sqrt(charge @ modes**2)


def _relax(W: Csr, charge: Array, groups: Array, forces: Forces, points: Array) -> Array:
    """Move each node towards the place where its forces balance, by ever shorter steps."""
    pull_of_edges, column = attraction(W, forces.span), charge[:, None]
    # Among evenly spread nodes, the repulsion resists a move about as a spring of 2 would.
    least_stiffness = column * (forces.group_pull + forces.centre_pull + 2)
    steps, spacing = int(np.clip(STEP_BUDGET // W.n, LEAST_STEPS, MOST_STEPS)), W.n**-0.5
    first_reach, motion = max(FIRST_REACH * spacing, forces.first_reach), np.zeros_like(points)
    for reach in np.geomspace(first_reach, LAST_REACH * spacing, steps):
        field = repulsion(points, charge, SOFTENING / W.n) - forces.centre_pull * points
        if forces.group_pull:
            field += forces.group_pull * (_centres_of(points, groups, charge)[groups] - points)
        pull, stiffness = pull_of_edges(points)
        step = (column * field + pull) / (stiffness + least_stiffness)
        motion = MOMENTUM * motion + STEP_SHARE * step
        motion *= reach / np.maximum(np.hypot(*motion.T), reach)[:, None]
        points = points + motion
    return points


def _centres_of(points: Array, labels: Array, mass: Array) -> Array:
    """The centre of mass of the points with each label."""
    sums = np.column_stack([np.bincount(labels, mass * axis) for axis in points.T])
    return sums / np.maximum(np.bincount(labels, mass), np.finfo(float).tiny)[:, None]

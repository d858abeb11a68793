"""The push that every node gets from all the others: Σ charge·direction/distance."""

import math
from functools import partial

import numpy as np
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist

from ..runtime.arrays import Array
from ..runtime.jit import helper, kernel
from ..runtime.threads import run_spans

# Up to here, all pairs at once in NumPy are quick, and need no compiler.
EXACT_NODES = 250
# A cell further from a leaf than this many times its own radius acts on it as one charge.
FAR = 2.0
# A leaf's points share one walk of the tree, and fill a few vector registers.
LEAF_POINTS = 16
# Fewer leaves take less time than handing them to a thread.
SPAN_LEAVES = 256


def repulsion(points: Array, charge: Array, softening: float) -> Array:
    """`softening` is added to each squared distance, which bounds the push of a near neighbour."""
    n = len(points)
    if n <= EXACT_NODES:
        shares = charge / (cdist(points, points, "sqeuclidean") + softening)
        return shares.sum(axis=1, keepdims=True) * points - shares @ points
    # In a balanced k-d tree's order, halving the list again and again gives compact cells.
    order = KDTree(points, LEAF_POINTS, compact_nodes=False).indices
    leaves = 1 << (n // LEAF_POINTS).bit_length()
    cells, pushes = np.zeros((2 * leaves, 4)), np.empty((n, 2))
    bodies = np.column_stack([points, charge]).take(order, axis=0)
    _summarise_cells(bodies, cells)
    bounds = [*range(0, leaves, SPAN_LEAVES), leaves]
    run_spans(partial(_barnes_hut, bodies, cells, softening, order, pushes), bounds)
    return pushes


@kernel
def _summarise_cells(bodies: Array, cells: Array) -> None:
    """Each cell's centre, charge and mean squared radius. Cell c has the halves 2c and 2c + 1."""
    n, leaves = len(bodies), len(cells) // 2
    for leaf in range(leaves):
        for body in range(leaf * n // leaves, (leaf + 1) * n // leaves):
            x, y, charge = bodies[body, 0], bodies[body, 1], bodies[body, 2]
            cells[leaves + leaf, 0] += charge * x
            cells[leaves + leaf, 1] += charge * y
            cells[leaves + leaf, 2] += charge
            cells[leaves + leaf, 3] += charge * (x * x + y * y)
    for cell in range(len(cells) - 1, 0, -1):
        for moment in range(4):
            cells[cell // 2, moment] += cells[cell, moment]
        x, y = cells[cell, 0] / cells[cell, 2], cells[cell, 1] / cells[cell, 2]
        cells[cell, 0], cells[cell, 1] = x, y
        cells[cell, 3] = max(cells[cell, 3] / cells[cell, 2] - x * x - y * y, 0.0)


@helper
def _add_push(batch: Array, sources: Array, source: int, softening: float) -> None:
    """`batch` holds a leaf's x, y, and the push so far along each, one run after another."""
    x, y, charge = sources[source, 0], sources[source, 1], sources[source, 2]
    for lane in range(LEAF_POINTS):
        dx, dy = batch[lane] - x, batch[LEAF_POINTS + lane] - y
        share = charge / (dx * dx + dy * dy + softening)
        batch[2 * LEAF_POINTS + lane] += share * dx
        batch[3 * LEAF_POINTS + lane] += share * dy


@kernel
def _barnes_hut(
    bodies: Array,
    cells: Array,
    softening: float,
    order: Array,
    pushes: Array,
    start: int,
    stop: int,
) -> None:
    n, leaves, batch = len(bodies), len(cells) // 2, np.zeros(4 * LEAF_POINTS)
    for leaf in range(start, stop):
        first, last = leaf * n // leaves, (leaf + 1) * n // leaves
        batch[:], left, right, bottom, top = 0, math.inf, -math.inf, math.inf, -math.inf
        for lane in range(last - first):
            x, y = bodies[first + lane, 0], bodies[first + lane, 1]
            batch[lane], batch[LEAF_POINTS + lane] = x, y
            left, right, bottom, top = min(left, x), max(right, x), min(bottom, y), max(top, y)
        cell = 1
        while cell:
            dx = max(left - cells[cell, 0], cells[cell, 0] - right, 0.0)
            dy = max(bottom - cells[cell, 1], cells[cell, 1] - top, 0.0)
            if dx * dx + dy * dy + softening > FAR**2 * cells[cell, 3]:
                _add_push(batch, cells, cell, softening)
            elif cell < leaves:
                cell *= 2
                continue
            else:
                near = cell - leaves
                for body in range(near * n // leaves, (near + 1) * n // leaves):
                    _add_push(batch, bodies, body, softening)
            while cell & 1:  # climb out of finished second halves; the root's parent is 0
                cell //= 2
            cell += cell > 0
        for lane in range(last - first):
            pushes[order[first + lane], 0] = batch[2 * LEAF_POINTS + lane]
            pushes[order[first + lane], 1] = batch[3 * LEAF_POINTS + lane]

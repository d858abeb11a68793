"""The push that every node gets from all the others: Σ charge·direction/distance."""

from functools import partial

import numpy as np
from scipy.spatial import KDTree

from ..runtime.arrays import Array
from ..runtime.jit import kernel
from ..runtime.threads import run_spans

# Up to here, all pairs at once in NumPy are quick, and need no compiler.
EXACT_NODES = 250
# A cell further away than this many times its own radius acts as one charge.
FAR = 2.5
LEAF_POINTS = 8


def repulsion(points: Array, charge: Array, softening: float) -> Array:
    """`softening` is added to each squared distance, which bounds the push of a near neighbour."""
    n = len(points)
    if n <= EXACT_NODES:
        plane = points[:, 0] + 1j * points[:, 1]
        apart = plane[:, None] - plane
        push = (apart / (apart.real**2 + apart.imag**2 + softening)) @ charge
        return np.column_stack([push.real, push.imag])
    # In a balanced k-d tree's order, halving the list again and again gives compact cells.
    order = KDTree(points, LEAF_POINTS, compact_nodes=False).indices
    bodies = np.column_stack([points, charge])[order]
    leaves = 1 << (n // LEAF_POINTS).bit_length()
    cells, pushes = np.zeros((2 * leaves, 4)), np.empty((n, 2))
    _summarise_cells(bodies, cells)
    bounds = np.linspace(0, n, 2 + n // 2000).astype(int).tolist()
    run_spans(partial(_barnes_hut, bodies, cells, softening, order, pushes), bounds)
    return pushes


@kernel
def _summarise_cells(bodies: Array, cells: Array) -> None:
    """Each cell's centre, charge and mean squared radius. Cell c has the halves 2c and 2c + 1."""
    n, first = len(bodies), 1
    while first < len(cells):
        for place in range(first):
            x = y = charge = squares = 0.0
            for body in range(place * n // first, (place + 1) * n // first):
                charge += bodies[body, 2]
                x += bodies[body, 2] * bodies[body, 0]
                y += bodies[body, 2] * bodies[body, 1]
                squares += bodies[body, 2] * (bodies[body, 0] ** 2 + bodies[body, 1] ** 2)
            cell, x, y = first + place, x / charge, y / charge
            cells[cell, 0], cells[cell, 1], cells[cell, 2] = x, y, charge
            cells[cell, 3] = squares / charge - x * x - y * y
        first *= 2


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
    n, leaves = len(bodies), len(cells) // 2
    for body in range(start, stop):
        x, y, push_x, push_y, cell = bodies[body, 0], bodies[body, 1], 0.0, 0.0, 1
        while cell:
            dx, dy = x - cells[cell, 0], y - cells[cell, 1]
            if dx * dx + dy * dy > FAR**2 * cells[cell, 3]:
                share = cells[cell, 2] / (dx * dx + dy * dy + softening)
                push_x, push_y = push_x + share * dx, push_y + share * dy
            elif cell < leaves:
                cell *= 2
                continue
            else:
                for other in range(
                    (cell - leaves) * n // leaves, (cell - leaves + 1) * n // leaves
                ):
                    dx, dy = x - bodies[other, 0], y - bodies[other, 1]
                    share = bodies[other, 2] / (dx * dx + dy * dy + softening)
                    push_x, push_y = push_x + share * dx, push_y + share * dy
            while cell & 1:  # climb out of finished second halves; the root's parent is 0
                cell //= 2
            cell += cell > 0
        pushes[order[body], 0], pushes[order[body], 1] = push_x, push_y

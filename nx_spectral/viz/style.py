"""How nodes and edges look: a colour for each group, and a size for each degree."""

import colorsys
from collections.abc import Iterable

import numpy as np

from ..graph.csr import Csr
from ..runtime.arrays import Array

Colour = tuple[int, int, int]

# Okabe and Ito's colours and some of Paul Tol's: both sets were made for colour-blind readers.
PALETTE = "0072B2 E69F00 009E73 CC79A7 56B4E9 D55E00 332288 999933 882255 F0E442 000000 44AA99"
NO_GROUP: Colour = (170, 170, 170)
GOLDEN_TURN = 0.381966
# Six digits of a turn repeat after so many steps, and a larger id might not fit a float.
TURN_PERIOD = 10**6
# Neighbouring ids differ in lightness as well as in hue.
LIGHTNESSES = 3
# Gephi's usual range, for positions of about ±1000.
LEAST_SIZE, MOST_SIZE = 4.0, 40.0


def turn(group: int) -> float:
    """A fraction that is far from those of the ids before it."""
    return group % TURN_PERIOD * GOLDEN_TURN % 1


def group_colour(group: int) -> Colour:
    """Past the palette, hues step by the golden angle while the lightness cycles."""
    named = PALETTE.split()
    if group >= len(named):
        return _shade(turn(group), group % LIGHTNESSES)
    red, green, blue = bytes.fromhex(named[group])
    return red, green, blue


def _shade(hue: float, lightness: int) -> Colour:
    shade = colorsys.hls_to_rgb(hue, 0.35 + 0.17 * lightness, 0.65)
    red, green, blue = (round(255 * channel) for channel in shade)
    return red, green, blue


def is_group_colour(colour: Colour) -> bool:
    """Whether some group has it. All hues of a lightness share their least and most channel."""
    shades = (_shade(0, lightness) for lightness in range(LIGHTNESSES))
    return bytes(colour).hex().upper() in PALETTE.split() or any(
        (min(shade), max(shade)) == (min(colour), max(colour)) for shade in shades
    )


def colours(ids: Iterable[int]) -> list[Colour]:
    """The colour of each id, and last the one that the number -1 selects."""
    return [*map(group_colour, ids), NO_GROUP]


def node_sizes(degree: Array) -> Array:
    """Radii, so that area grows with degree."""
    root = np.sqrt(degree)
    if not len(root) or root.max() - root.min() <= 1e-9 * root.max():
        return np.full(len(root), 2 * LEAST_SIZE)
    return np.interp(root, (root.min(), root.max()), (LEAST_SIZE, MOST_SIZE))


def node_areas(degree: Array, cover: float, most_mean: float) -> Array:
    """Together they `cover` the same area however many they are, unless they are very few."""
    areas = node_sizes(degree) ** 1.5
    return areas * min(cover / areas.sum(), most_mean / areas.mean())


def some_edges(W: Csr, most: int, rng: np.random.Generator) -> Array:
    """A row with the two ends of each, in random order."""
    ends = np.column_stack([W.rows(), W.indices])
    ends = ends[ends[:, 0] < ends[:, 1]]
    return ends[rng.permutation(len(ends))[:most]]


def edge_opacity(count: int) -> float:
    return float(np.clip(20 / np.sqrt(count + 1), 0.12, 0.55))

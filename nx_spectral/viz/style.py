"""How a node looks: its group's colour, and a size for its degree."""

import colorsys
from collections import Counter
from collections.abc import Sequence
from typing import Any

import networkx as nx
import numpy as np

from ..api.result import Partition
from ..graph.groups import is_blank, labels_of
from ..runtime.arrays import Array

Colour = tuple[int, int, int]

# Okabe and Ito's colours and some of Paul Tol's: both sets were made for colour-blind readers.
PALETTE = "0072B2 E69F00 009E73 CC79A7 56B4E9 D55E00 332288 999933 882255 F0E442 000000 44AA99"
STORED_GROUPS = "spectral_cluster"
NO_GROUP: Colour = (170, 170, 170)
GOLDEN_TURN = 0.381966
# Gephi's usual range, for positions of about ±1000.
LEAST_SIZE, MOST_SIZE = 4.0, 40.0


def group_colour(group: int) -> Colour:
    """Past the palette, hues step by the golden angle while the lightness cycles."""
    named = PALETTE.split()
    if group < len(named):
        red, green, blue = bytes.fromhex(named[group])
    else:
        shade = colorsys.hls_to_rgb(group * GOLDEN_TURN % 1, 0.35 + 0.17 * (group % 3), 0.65)
        red, green, blue = (round(255 * channel) for channel in shade)
    return red, green, blue


def group_numbers(G: object, nodes: Sequence[Any], groups: Any) -> Array | None:
    """Any partition as numbers from the commonest label down, with -1 for a blank or a fragment.

    By default it is the one that `partition` stored, if there is one.
    """
    records = G._node.values() if isinstance(G, nx.Graph) else ()
    if groups is None and not any(STORED_GROUPS in data for data in records):
        return None
    groups = STORED_GROUPS if groups is None else groups
    labels = labels_of(G, nodes, groups)
    counts = Counter(labels)
    ranked = [label for label, _ in counts.most_common() if not is_blank(label)]
    if set(ranked) == set(range(len(ranked))):
        ranked = list(range(len(ranked)))
    number = dict.fromkeys(counts, -1) | {label: place for place, label in enumerate(ranked)}
    numbers = np.fromiter(map(number.__getitem__, labels), np.int32, len(labels))
    if fragments := _in_fragments(G, groups):
        numbers[[node in fragments for node in nodes]] = -1
    return numbers


def _in_fragments(G: Any, groups: Any) -> set[Any]:
    """The nodes that a `Partition`, or the one stored under that name, has in its fragments."""
    if isinstance(groups, str) and groups.endswith("_cluster"):
        key = groups.removesuffix("cluster") + "fragment"
        return {node for node, data in G._node.items() if data.get(key) is True}
    return set().union(*groups.fragments) if isinstance(groups, Partition) else set()


def colours(groups: Array) -> list[Colour]:
    """The colour of each group, and last the one that -1 selects."""
    return [*map(group_colour, range(groups.max(initial=-1) + 1)), NO_GROUP]


def node_sizes(degree: Array) -> Array:
    """Radii, so that area grows with degree."""
    root = np.sqrt(degree)
    if not len(root) or root.max() - root.min() <= 1e-9 * root.max():
        return np.full(len(root), 2 * LEAST_SIZE)
    return np.interp(root, (root.min(), root.max()), (LEAST_SIZE, MOST_SIZE))

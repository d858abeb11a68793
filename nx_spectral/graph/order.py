"""An order of the nodes that does not depend on how they were listed."""

from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np

from ..runtime.arrays import Array


def sorted_order(nodes: Sequence[Hashable], otherwise: Array | None) -> Array | None:
    """The places of the nodes when sorted, numbers before text; None if they are in place.

    Nodes that cannot be compared stay in the order `otherwise`.
    """
    if isinstance(nodes, range):
        return None
    keys: Sequence[Any] = nodes
    if len(kinds := set(map(type, nodes))) > 1 and any(issubclass(kind, str) for kind in kinds):
        keys = [(isinstance(node, str), node) for node in nodes]
    places = range(len(nodes)) if otherwise is None else otherwise.tolist()
    try:
        order = np.array(sorted(places, key=keys.__getitem__))
    except TypeError, ValueError:
        return otherwise
    return None if (order[1:] > order[:-1]).all() else order

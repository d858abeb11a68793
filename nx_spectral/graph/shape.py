"""Whether a graph is more like a mesh or a social network."""

import math
from typing import NamedTuple

from .components import Components
from .csr import Csr

# The spread of the degrees over their mean is 0.1 to 0.35 on meshes, roads and neighbour graphs,
# and over 0.5 on most social networks.
EVEN_DEGREES, VERY_EVEN_DEGREES = 0.5, 0.25
# Distances, against those of a random graph with the same degrees.
LONG_DISTANCES, VERY_LONG_DISTANCES = 1.5, 4.5


class Shape(NamedTuple):
    geometric: bool  # spread out in some space, as meshes and roads are
    regular: bool  # all degrees nearly the same


def shape_of(W: Csr, components: Components) -> Shape:
    """The shape of the largest component."""
    largest = components.labels == components.sizes.argmax()
    degrees = W.counts()[largest].astype(float)
    if len(degrees) == 1:
        return Shape(geometric=False, regular=True)
    branching = max(degrees @ degrees / degrees.sum() - 1, 2)
    length = components.hops[largest].mean() * math.log(branching) / math.log(len(degrees))
    spread = degrees.std() / degrees.mean()
    long = LONG_DISTANCES if spread < EVEN_DEGREES else VERY_LONG_DISTANCES
    return Shape(geometric=length > long, regular=spread < VERY_EVEN_DEGREES)

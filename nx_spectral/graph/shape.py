"""Whether a graph is more like a mesh or a social network."""

import math
from typing import NamedTuple

import numpy as np

from ..runtime.arrays import Array
from .components import Components, find_components
from .csr import Csr

# The spread of the degrees over their mean is 0.1 to 0.35 on meshes, roads and neighbour graphs,
# and over 0.5 on most social networks.
EVEN_DEGREES, VERY_EVEN_DEGREES = 0.5, 0.25
# Distances, against those of a random graph with the same degrees.
LONG_DISTANCES, VERY_LONG_DISTANCES = 1.5, 4.5
# An edge under this share of both its ends' weight says nothing of the shape. A kernel on all
# pairs of points has mostly such edges.
NEGLIGIBLE = 1e-6


class Shape(NamedTuple):
    geometric: bool  # spread out in some space, as meshes and roads are
    regular: bool  # all degrees nearly the same


def shape_of(W: Csr, components: Components) -> Shape:
    """The shape of the largest component."""
    shape = _unweighted_shape(W, components)
    if any(shape) or W.weights.min(initial=np.inf) >= NEGLIGIBLE * W.weights.max(initial=0):
        return shape
    W = _without_negligible_edges(W)
    return _unweighted_shape(W, find_components(W))


def _unweighted_shape(W: Csr, components: Components) -> Shape:
    largest = components.labels == components.sizes.argmax()
    degrees = _telling_degrees(W, largest).astype(float)
    if len(degrees) == 1:
        return Shape(geometric=False, regular=True)
    branching = max(degrees @ degrees / degrees.sum() - 1, 2)
    length = components.hops[largest].mean() * math.log(branching) / math.log(len(degrees))
    spread = degrees.std() / degrees.mean()
    long = LONG_DISTANCES if spread < EVEN_DEGREES else VERY_LONG_DISTANCES
    return Shape(geometric=length > long, regular=spread < VERY_EVEN_DEGREES)


def _without_negligible_edges(W: Csr) -> Csr:
    strength = W.row_sums()
    return W.keeping(W.weights >= NEGLIGIBLE * np.minimum(strength[W.rows()], strength[W.indices]))


def _telling_degrees(W: Csr, among: Array) -> Array:
    """Leaves are left out where the rest is well knit, as where they are copies of points."""
    counts = W.counts()
    leaves_held = np.bincount(W.indices[W.indptr[:-1][counts == 1]], minlength=W.n)
    inner = (counts - leaves_held)[among & (counts > 1)]
    return inner if len(inner) and inner.min() > 2 else counts[among]

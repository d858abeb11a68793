"""A graph's smallest eigenvalues and their vectors."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field

import numpy as np

from ..compute import Array
from ..compute.threads import own_threads
from ..errors import InputError
from ..graph.components import find_components
from ..graph.prepared import GraphLike, PreparedGraph, convert
from ..graph.store import store
from ..graph.weights import Weight
from ..options import Seed, check_amount, check_count, generator
from .problem import Accuracy, Pairs
from .solve import lowest_pairs

# A value is never further from an eigenvalue than its residual.
SIX_DIGITS = Accuracy(relative=1e-6)
LEAST_TOL = 1e-13
# In a unit vector, an entry under this is a zero that picked up rounding.
NOISE = 1e-12


@dataclass(frozen=True, eq=False)
class Spectrum:
    """The result of `spectrum`.

    Attributes
    ----------
    values : array of k floats
        The smallest eigenvalues in rising order, zeros and repeats included.
    vectors : array, n by k
        Solutions of Lf = λDf with fᵀDf = 1, or of Lf = λf with fᵀf = 1.
    residuals : array of k floats
        ‖Ay - λy‖ for the symmetric matrix A of the problem and the unit vector y, divided by
        A's largest diagonal entry.
    nodes : list
        The node of each row.
    """

    values: Array
    vectors: Array = field(repr=False)
    residuals: Array
    nodes: Sequence[Hashable] = field(repr=False)


def spectrum(
    G: GraphLike,
    k: int,
    *,
    normalized: bool = True,
    tol: float | None = None,
    weight: Weight = "weight",
    seed: Seed = 0,
) -> Spectrum:
    """The k smallest eigenpairs of Lf = λDf or, if not `normalized`, of Lf = λf.

    Parameters
    ----------
    tol : float, optional
        The largest residual, relative to the matrix's norm. By default the values are right to
        six significant digits however small they are, or as far as float64 allows.

    Examples
    --------
    >>> nxs.spectrum(nx.cycle_graph(4), 4, normalized=False).values.round(6)
    array([0., 2., 2., 4.])
    """
    if tol is not None and check_amount("tol", tol) < LEAST_TOL:
        raise InputError(f"tol={tol} is beyond float64; use {LEAST_TOL} or more, or None")
    graph = convert(G, weight)
    k = check_count("k", k, len(graph), "the number of nodes")
    accuracy = SIX_DIGITS if tol is None else Accuracy(absolute=float(tol))
    return Spectrum(*eigenpairs(graph, k, normalized, accuracy, seed), list(graph.nodes))


def fiedler_vector(
    G: GraphLike,
    *,
    normalized: bool = True,
    weight: Weight = "weight",
    seed: Seed = 0,
    store_as: str | None = None,
) -> Array:
    """The eigenvector of the second smallest eigenvalue, in ``list(G)`` order.

    On a disconnected graph it sets the largest component against the others. With
    ``store_as="spectral"`` it is also written to the nodes as ``spectral_fiedler``.

    Examples
    --------
    >>> nxs.fiedler_vector(nx.path_graph(4), normalized=False).round(3)
    array([-0.653, -0.271,  0.271,  0.653])
    """
    graph = convert(G, weight)
    if len(graph) < 2:
        raise InputError("a Fiedler vector needs a graph of at least two nodes")
    vector = eigenpairs(graph, 2, normalized, SIX_DIGITS, seed).vectors[:, 1].copy()
    store(G, graph.nodes, store_as, {"fiedler": vector.tolist()})
    return vector


@own_threads()
def eigenpairs(
    graph: PreparedGraph, k: int, normalized: bool, accuracy: Accuracy, seed: Seed
) -> Pairs:
    W, mass = graph._edges, node_mass(graph, normalized)
    pairs = lowest_pairs(W, mass, k, find_components(W), accuracy, generator(seed))
    fix_signs(pairs.vectors, mass)
    return pairs


def node_mass(graph: PreparedGraph, normalized: bool) -> Array:
    """The degrees, with 1 for an isolated node; or all ones."""
    return np.where(graph._degree > 0, graph._degree, 1.0) if normalized else np.ones(len(graph))


def fix_signs(vectors: Array, mass: Array) -> None:
    """Make the first non-zero entry of each column negative."""
    for vector in vectors.T:
        first = 0
        if abs(vector[0]) * np.sqrt(mass[0]) <= NOISE:
            first = int(np.argmax(np.abs(vector) * np.sqrt(mass) > NOISE))
        if vector[first] > 0:
            vector[first:] *= -1
        vector[:first] = 0

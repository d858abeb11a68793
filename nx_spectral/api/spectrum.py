"""A graph's smallest eigenvalues and their vectors."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field

from ..eigen.pairs import SIX_DIGITS, eigenpairs
from ..eigen.problem import Accuracy
from ..errors import InputError
from ..graph.prepared import GraphLike, convert
from ..graph.weights import Weight
from ..options import Seed, check_amount, check_count
from ..runtime.arrays import Array
from .printout import Printable, Printout, counted
from .store import store

LEAST_TOL = 1e-13


@dataclass(frozen=True, eq=False)
class Spectrum(Printable):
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

    def _printout(self) -> Printout:
        k = len(self.values)
        columns = {
            "index": range(k),
            "eigenvalue": [f"{value:.6g}" for value in self.values],
            "residual": self.residuals,
        }
        title = f"{counted(k, 'eigenvalue')} of a graph of {counted(len(self.nodes), 'node')}"
        return Printout(title, columns, more="larger eigenvalues")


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

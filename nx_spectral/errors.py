"""The errors that nx_spectral raises. Each is a NetworkX exception and a built-in one."""

import networkx as nx


class InputError(nx.NetworkXError, ValueError):
    """A graph, a weight, a file or an option has a value that cannot be used."""


class InputTypeError(InputError, TypeError):
    """An argument or a weight is of the wrong type."""


class EmptyGraphError(InputError, nx.NetworkXPointlessConcept):
    """The graph has no nodes."""


class ConvergenceError(nx.ExceededMaxIterations, nx.NetworkXError, RuntimeError):
    """No eigensolver reached the accuracy that was asked for."""

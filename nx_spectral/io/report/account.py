"""One line on the graph that was partitioned."""

import networkx as nx

from ...graph.prepared import PreparedGraph
from ..structure import ACCOUNT
from .text import plural


def account(G: object, graph: PreparedGraph, directed: bool) -> str:
    """The reader's own line if there is one. `directed` says that `G` still has the same arcs."""
    nodes = plural(len(graph), "node")
    if not isinstance(G, nx.Graph):
        has_weights = (graph.edges.weights != 1).any()
        return (
            f"{nodes} and {plural(graph.edge_count, 'edge')}, taken as undirected, "
            f"{'with' if has_weights else 'no'} weights"
        )
    if isinstance(read := G.graph.get(ACCOUNT), str):
        # A subgraph inherits the line of the whole file.
        is_whole = read.startswith(f"{len(graph):,} node")
        return read if is_whole else f"{read}; the graph that was partitioned had {nodes}"
    if directed:
        edges = plural(G.number_of_edges(), "directed edge")
    elif G.is_directed() or G.is_multigraph():
        edges = f"{plural(graph.edge_count, 'pair')} with an edge"
    else:
        edges = plural(graph.edge_count, "undirected edge")
    return f"{nodes} and {edges}, {_weights(G, graph)}"


def _weights(G: nx.Graph, graph: PreparedGraph) -> str:
    if callable(graph.weight):
        return "weights from a function"
    if graph.weight is not None and any(graph.weight in data for *_, data in G.edges(data=True)):
        return f"weights from {graph.weight!r}"
    return "no weights"

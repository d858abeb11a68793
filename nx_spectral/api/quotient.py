"""The graph of groups."""

from collections.abc import Sequence

import networkx as nx
import numpy as np
from scipy import sparse

from ..errors import InputError
from ..graph.from_networkx import read_networkx
from ..graph.prepared import PreparedGraph
from ..runtime.arrays import Array


def quotient_graph(
    G: object, graph: PreparedGraph, labels: Array, names: Sequence[str]
) -> nx.Graph:
    """Contract each group to a node. `graph` is the snapshot of `G` that was partitioned."""
    directed = isinstance(G, nx.DiGraph)
    W = graph.edges.to_scipy() + sparse.diags_array(graph.loops)
    arcs = (_directed_arcs(G, graph, W) if directed else sparse.triu(W)).tocoo()
    sources, targets = labels[arcs.row], labels[arcs.col]
    if not directed:
        sources, targets = np.minimum(sources, targets), np.maximum(sources, targets)
    k = len(names)
    totals = sparse.csr_array((arcs.data, (sources, targets)), shape=(k, k)).tocoo()

    Q = nx.DiGraph() if directed else nx.Graph()
    rows = zip(names, np.bincount(labels).tolist(), totals.diagonal().tolist(), strict=True)
    for group, (name, size, inner_weight) in enumerate(rows):
        Q.add_node(group, name=name, label=name, size=size, inner_weight=inner_weight)
    between = (totals.row != totals.col) & (totals.data > 0)
    columns = (column[between].tolist() for column in (totals.row, totals.col, totals.data))
    Q.add_weighted_edges_from(zip(*columns, strict=True))
    return Q


def _directed_arcs(G: nx.DiGraph, graph: PreparedGraph, W: sparse.csr_array) -> sparse.csr_array:
    """Read `G` again, since the snapshot keeps only W, the sum of both directions."""
    nodes, arcs = read_networkx(G, graph.weight)
    place = {node: place for place, node in enumerate(nodes)}
    if all(node in place for node in graph.nodes):
        order = [place[node] for node in graph.nodes]
        arcs = arcs[order][:, order]
        # Parallel edges may add up in another order.
        if (abs(arcs + arcs.T - W) - 1e-9 * W).max() <= 0:
            return arcs
    raise InputError(
        "the graph has changed since it was partitioned, so its edges' directions are lost",
        "partition it again",
    )

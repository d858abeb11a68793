"""What every reader gives: nodes, and edges as arrays. It becomes a graph or a snapshot."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import networkx as nx
import numpy as np
from scipy import sparse

from ..errors import InputError
from ..graph.prepared import PreparedGraph
from ..runtime.arrays import Array
from .snapshot import snapshot

Record = dict[str, Any]

# A header may declare this many nodes that the file never mentions; each costs memory.
MOST_UNLISTED_NODES = 1_000_000
# The attribute in which GEXF keeps a multigraph's keys.
KEY = "networkx_key"


@dataclass
class Network:
    nodes: Sequence[str]
    sources: Array
    targets: Array
    weights: Array | None = None
    directed: bool = False
    node_data: list[Record] | None = None
    # A function, because a snapshot does not need them.
    edge_data: Callable[[], list[Record]] | None = None
    graph_data: Record = field(default_factory=dict)
    keeps_parallel_edges: bool = False
    lists_all_nodes: bool = True

    def to_snapshot(self) -> PreparedGraph:
        return snapshot(self.nodes, self.sources, self.targets, self.weights, self.directed)

    def to_networkx(self) -> nx.Graph:
        """Repeated edges add up, unless that would lose attributes: then they stay parallel."""
        sources, targets, weights = self.sources, self.targets, self.weights
        records = self.edge_data() if self.edge_data else [{} for _ in range(len(sources))]
        first, which = self._distinct_edges()
        repeats = len(first) < len(sources)
        parallel = repeats and (
            self.keeps_parallel_edges or records != [records[at] for at in first[which].tolist()]
        )
        if repeats and not parallel:
            order = np.argsort(first)
            kept, weights = first[order], np.bincount(which, weights)[order].astype(float)
            sources, targets = sources[kept], targets[kept]
            records = [records[at] for at in kept.tolist()]
        if weights is not None:
            for record, weight in zip(records, weights.tolist(), strict=True):
                record["weight"] = weight
        if parallel or (self.keeps_parallel_edges and any(KEY in record for record in records)):
            G = self._without_edges(nx.MultiDiGraph if self.directed else nx.MultiGraph)
            for u, v, record in zip(sources.tolist(), targets.tolist(), records, strict=True):
                ends, key = (self.nodes[u], self.nodes[v]), record.pop(KEY, None)
                key = G.add_edge(*ends, None if G.has_edge(*ends, key) else key)
                G._adj[ends[0]][ends[1]][key].update(record)
            return G
        G = self._without_edges(nx.DiGraph if self.directed else nx.Graph)
        # Several times as fast as add_edges_from, which looks up each end and copies each record.
        nodes, forward = list(G), list(G._adj.values())
        backward = list(G._pred.values()) if self.directed else forward
        for u, v, record in zip(sources.tolist(), targets.tolist(), records, strict=True):
            forward[u][nodes[v]] = backward[v][nodes[u]] = record
        return G

    def _without_edges(self, kind: type[nx.Graph]) -> nx.Graph:
        G = kind()
        G.graph.update(self.graph_data)
        data = self.node_data
        G.add_nodes_from(zip(self.nodes, data, strict=True) if data else self.nodes)
        return G

    def _distinct_edges(self) -> tuple[Array, Array]:
        """The first row of each pair of nodes, and each row's pair."""
        u, v = self.sources, self.targets
        if not self.directed:
            u, v = np.minimum(u, v), np.maximum(u, v)
        pairs = u.astype(np.int64) * len(self.nodes) + v
        return np.unique(pairs, return_index=True, return_inverse=True)[1:]


def from_matrix(
    matrix: Any, nodes: Sequence[str], directed: bool | None, weighted: bool
) -> Network:
    """A symmetric matrix is an undirected graph, unless `directed` says otherwise."""
    W = sparse.csr_array(matrix, dtype=float)
    W.eliminate_zeros()
    symmetric = (W != W.T).nnz == 0
    entries = sparse.triu(W, format="coo") if symmetric and not directed else W.tocoo()
    network = Network(nodes, entries.row, entries.col, entries.data, not symmetric)
    return network if weighted else replace(network, weights=None)


def check_node_count(count: int, listed: int, line: int) -> None:
    """Refuse a claim of `count` nodes by a file with room for `listed`."""
    if not 0 <= count <= listed + MOST_UNLISTED_NODES:
        raise InputError(
            f"line {line}: the header claims {count:,} nodes, but the file mentions at most "
            f"{listed:,}; the limit is {MOST_UNLISTED_NODES:,} more than that"
        )


def numbered(count: int) -> list[str]:
    return list(map(str, range(1, count + 1)))

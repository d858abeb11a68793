"""What every reader gives: nodes, and edges as arrays. It becomes a graph or a snapshot."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

import networkx as nx
import numpy as np
from scipy import sparse

from ..graph.from_edges import from_edges
from ..graph.prepared import PreparedGraph
from ..runtime.arrays import Array
from .source import Source, at_line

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
    # "mirrored" is for lists in which an undirected edge may be given from both of its ends.
    repeats: Literal["added", "parallel", "mirrored"] = "added"
    lists_all_nodes: bool = True
    # In a two-mode network, 0 or 1 for each node.
    sides: Array | None = None
    # A table of nodes that the file holds as well.
    node_table: Source | None = None
    # Where the ends and the weights were, in words.
    ends_from: str = ""
    weights_from: str = ""

    def account(self, nodes: int, edges: int) -> str:
        """One line on what was read, given the size of the finished graph."""
        counts = () if self.sides is None else np.bincount(self.sides, minlength=2)
        sides = " (two-mode: {:,} and {:,})".format(*counts) if len(counts) else ""
        return (
            f"{nodes:,} nodes{sides} "
            f"and {edges:,} {'directed' if self.directed else 'undirected'} edges"
            + (f" ({len(self.sources):,} listed)" if edges != len(self.sources) else "")
            + (self.ends_from and f", {self.ends_from}")
            + (", no weights" if self.weights is None else f", weights from {self.weights_from}")
        )

    def separate_sides(self, prefixes: Sequence[str] = "LR", always: bool = False) -> None:
        """Make the targets a second kind of node. If an id is of both kinds, all get a prefix."""
        present = np.zeros((len(self.nodes), 2), bool)
        present[self.targets, 1] = True
        present[:, 0] = ~present[:, 1]
        present[self.sources, 0] = True
        place = present.cumsum().reshape(-1, 2) - 1
        codes, self.sides = present.nonzero()
        self.sources, self.targets = place[self.sources, 0], place[self.targets, 1]
        if always or len(codes) > len(self.nodes):
            pairs = zip(codes.tolist(), self.sides.tolist(), strict=True)
            self.nodes = [prefixes[side] + self.nodes[code] for code, side in pairs]

    def to_snapshot(self) -> tuple[PreparedGraph, int]:
        """The graph, and the number of its edges."""
        graph = from_edges(self.nodes, self.sources, self.targets, self.weights, self.directed)
        if self.directed or (self.weights is not None and not self.weights.all()):
            keys = np.sort(self.keys())
            return graph, len(keys) - int((keys[1:] == keys[:-1]).sum())
        return graph, graph.edge_count

    def drop_mirrors(self) -> None:
        """Keep one direction of each undirected edge that is listed alike from both of its ends."""
        backward = self.sources > self.targets
        if self.directed or self.edge_data or backward.all() or not backward.any():
            return
        # Complex numbers sort by their real part first, so each holds an edge and its weight.
        rows = self.keys() if self.weights is None else self.keys() + 1j * self.weights
        forward = np.sort(rows[~backward])
        kept = ~backward | (forward.take(np.searchsorted(forward, rows), mode="clip") != rows)
        self.sources, self.targets = self.sources[kept], self.targets[kept]
        self.weights = None if self.weights is None else self.weights[kept]

    def to_networkx(self) -> nx.Graph:
        """Repeated edges add up, unless that would lose attributes: then they stay parallel."""
        sources, targets, weights = self.sources, self.targets, self.weights
        records = self.edge_data() if self.edge_data else [{} for _ in range(len(sources))]
        _, first, which = np.unique(self.keys(), return_index=True, return_inverse=True)
        repeats = len(first) < len(sources)
        parallel = repeats and (
            self.repeats == "parallel" or records != [records[at] for at in first[which].tolist()]
        )
        if repeats and not parallel:
            order = np.argsort(first)
            kept, weights = first[order], np.bincount(which, weights)[order].astype(float)
            sources, targets = sources[kept], targets[kept]
            records = [records[at] for at in kept.tolist()]
        if weights is not None:
            for record, weight in zip(records, weights.tolist(), strict=True):
                record["weight"] = weight
        edges = zip(sources.tolist(), targets.tolist(), records, strict=True)
        if parallel or (self.repeats == "parallel" and any(KEY in record for record in records)):
            G = self._without_edges(nx.MultiDiGraph if self.directed else nx.MultiGraph)
            for source, target, record in edges:
                ends, key = (self.nodes[source], self.nodes[target]), record.pop(KEY, None)
                key = str(key) if isinstance(key, list | dict) else key
                key = G.add_edge(*ends, None if G.has_edge(*ends, key) else key)
                G._adj[ends[0]][ends[1]][key].update(record)
            return G
        G = self._without_edges(nx.DiGraph if self.directed else nx.Graph)
        # Several times as fast as add_edges_from, which looks up each end and copies each record.
        nodes, forward = list(G), list(G._adj.values())
        backward = list(G._pred.values()) if self.directed else forward
        for source, target, record in edges:
            forward[source][nodes[target]] = backward[target][nodes[source]] = record
        return G

    def keys(self) -> Array:
        """A number for each edge, which is the same for all of its repeats."""
        u, v = self.sources, self.targets
        u, v = (u, v) if self.directed else (np.minimum(u, v), np.maximum(u, v))
        return u.astype(np.int64) * len(self.nodes) + v

    def _without_edges(self, kind: type[nx.Graph]) -> nx.Graph:
        G = kind()
        G.graph.update(self.graph_data)
        data = self.node_data
        G.add_nodes_from(zip(self.nodes, data, strict=True) if data else self.nodes)
        if self.sides is not None:
            nx.set_node_attributes(G, dict(zip(G, self.sides.tolist(), strict=True)), "bipartite")
        return G


def from_matrix(
    matrix: Any, file: Source, nodes: Sequence[str], columns: Sequence[str] | None = None
) -> Network:
    """A symmetric matrix is an undirected graph. Columns of their own are a second side."""
    W = sparse.csr_array(matrix, dtype=float)
    W.eliminate_zeros()
    one_way = columns is None and (W != W.T).nnz > 0
    whole = one_way or columns is not None or file.directed
    entries = W.tocoo() if whole else sparse.triu(W, format="coo")
    weights = None if file.weight is False else entries.data
    network = Network(nodes, entries.row, entries.col, weights, one_way, weights_from="the matrix")
    if columns is not None:
        left, right = ("", "") if set(nodes).isdisjoint(columns) else ("L", "R")
        network.nodes = [left + name for name in nodes] + [right + name for name in columns]
        network.targets, network.sides = entries.col + len(nodes), np.repeat([0, 1], W.shape)
    return network


def check_node_count(count: int, listed: int, line: int) -> None:
    """Refuse a claim of `count` nodes by a file with room for `listed`."""
    if not 0 <= count <= listed + MOST_UNLISTED_NODES:
        raise at_line(
            line,
            f"the header claims {count:,} nodes, but the file mentions at most {listed:,}; "
            f"the limit is {MOST_UNLISTED_NODES:,} more than that",
        )


def numbered(count: int) -> list[str]:
    return list(map(str, range(1, count + 1)))

"""The graphs that the benchmarks run on: a folder of public data, or generated ones."""

import csv
import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import networkx as nx
import numpy as np
from scipy import sparse, spatial
from scipy.sparse import csgraph


@dataclass
class Case:
    name: str
    A: sparse.csr_array
    truth: np.ndarray | None = None  # -1 where a node's group is unknown
    best_cut: int | None = None

    @property
    def edges(self):
        return self.A.nnz // 2

    def largest_component(self):
        labels = csgraph.connected_components(self.A)[1]
        nodes = np.flatnonzero(labels == np.bincount(labels).argmax())
        truth = None if self.truth is None else self.truth[nodes]
        return Case(self.name, self.A[nodes][:, nodes].sorted_indices(), truth)

    def to_networkx(self):
        G = nx.empty_graph(self.A.shape[0])
        upper = sparse.triu(self.A, format="coo")
        ends = upper.row.tolist(), upper.col.tolist()
        if (upper.data == 1).all():
            G.add_edges_from(zip(*ends, strict=True))
        else:
            G.add_weighted_edges_from(zip(*ends, upper.data.tolist(), strict=True))
        return G


def from_edges(n, u, v, weights=None):
    """The symmetric matrix of an edge list. Without weights, repeats count once."""
    keep = u != v
    data = np.ones(keep.sum()) if weights is None else weights[keep]
    A = sparse.csr_array((data, (u[keep].astype(np.int32), v[keep].astype(np.int32))), shape=(n, n))
    A = (A + A.T).tocsr()
    if weights is None:
        A.data[:] = 1
    return A


def read_case(folder, name, row):
    n = int(row["nodes"])
    table = np.loadtxt(folder / f"{name}.edges.gz")
    weights = table[:, 2] if table.shape[1] == 3 else None
    case = Case(name, from_edges(n, table[:, 0], table[:, 1], weights))
    if row["classes"]:
        nodes, labels = np.loadtxt(folder / f"{name}.labels.gz", dtype=int).T
        case.truth = np.full(n, -1)
        case.truth[nodes] = labels
    if row["best_cut_k2_5pct"]:
        case.best_cut = int(row["best_cut_k2_5pct"])
    return case


def public_cases(data: Path) -> dict[str, Callable[[], Case]]:
    with open(data / "SOURCES.tsv", encoding="utf-8") as sources:
        rows = [row for row in csv.DictReader(sources, delimiter="\t") if ".edges" in row["file"]]
    named = {Path(row["file"]).name.split(".")[0]: row for row in rows}
    return {name: partial(read_case, data / "graphs", name, row) for name, row in named.items()}


def block_model(n, k, degree, mixing, *, tail=None, skew=0.0, seed=0):
    """A degree-corrected block model: Pareto degrees of index `tail`, group g of size ~ g^-skew."""
    rng = np.random.default_rng(seed)
    shares = np.arange(1, k + 1) ** -float(skew)
    truth = np.sort(rng.choice(k, n, p=shares / shares.sum()))
    activity = np.minimum(1 + rng.pareto(tail, n), math.sqrt(n)) if tail else np.ones(n)
    ladder = np.concatenate([[0], np.cumsum(activity)])
    bounds = ladder[np.searchsorted(truth, np.arange(k + 1))]
    m = n * degree // 2
    u = np.searchsorted(ladder, rng.uniform(0, ladder[-1], m)) - 1
    inside = rng.random(m) > mixing
    low = np.where(inside, bounds[truth[u]], 0)
    high = np.where(inside, bounds[truth[u] + 1], ladder[-1])
    v = np.searchsorted(ladder, rng.uniform(low, high)) - 1
    shuffle = rng.permutation(n)
    return from_edges(n, shuffle[u], shuffle[v]), truth[np.argsort(shuffle)]


def lfr(n, mixing, seed=0):
    G = nx.LFR_benchmark_graph(
        n, 2.5, 1.5, mixing, min_degree=6, max_degree=80, min_community=80, max_community=400,
        seed=seed,
    )  # fmt: skip
    truth = np.unique([min(G.nodes[v]["community"]) for v in range(n)], return_inverse=True)[1]
    return from_edges(n, *np.array(G.edges).T), truth


def triangulation(n, seed=0):
    corners = spatial.Delaunay(np.random.default_rng(seed).random((n, 2))).simplices
    return from_edges(n, corners.ravel(), np.roll(corners, 1, axis=1).ravel()), None


def neighbour_graph(n, dim, seed=0):
    points = np.random.default_rng(seed).normal(size=(n, dim))
    nearest = spatial.KDTree(points).query(points, 9)[1]
    return from_edges(n, np.repeat(np.arange(n), 9), nearest.ravel()), None


def generated_cases() -> dict[str, Callable[[], Case]]:
    makers = {
        "blocks-even": partial(block_model, 3000, 6, 12, 0.45),
        "blocks-sparse": partial(block_model, 5000, 3, 5, 0.3),
        "blocks-hubs": partial(block_model, 4000, 8, 14, 0.45, tail=1.5),
        "blocks-unequal": partial(block_model, 4000, 10, 14, 0.35, tail=2, skew=1),
        "blocks-large": partial(block_model, 60_000, 12, 14, 0.35, tail=1.8, skew=0.5),
        "lfr-0.2": partial(lfr, 3000, 0.2),
        "lfr-0.4": partial(lfr, 3000, 0.4),
        "triangulation": partial(triangulation, 60_000),
        "neighbours-3d": partial(neighbour_graph, 40_000, 3),
    }
    return {name: lambda name=name: Case(name, *makers[name]()) for name in makers}


def planted_cases(wants):
    """Three million edges each."""
    makers = {
        "planted-hubs": partial(block_model, 300_000, 40, 20, 0.3, tail=2, skew=0.5),
        "planted-even": partial(block_model, 200_000, 10, 30, 0.3),
    }
    return (Case(name, *make()) for name, make in makers.items() if wants(name))

"""Graphs, reference results and strategies that several test files use."""

import csv
import os
import subprocess
import sys
from pathlib import Path

import networkx as nx
import numpy as np
import pytest
from hypothesis import strategies as st
from scipy import linalg

import nx_spectral as nxs

ROOT = Path(__file__).parent.parent
DATA = Path(os.environ.get("NX_SPECTRAL_DATA", ROOT.parent / "shared" / "data"))
needs_data = pytest.mark.skipif(not DATA.is_dir(), reason="the public data sets are absent")


def public_graph(name):
    """The graph, and its nodes' known groups if it has any."""
    with open(DATA / "SOURCES.tsv", encoding="utf-8") as sources:
        rows = {row["file"]: row for row in csv.DictReader(sources, delimiter="\t")}
    G = nx.empty_graph(int(rows[f"graphs/{name}.edges.gz"]["nodes"]))
    for u, v, *weight in np.loadtxt(DATA / "graphs" / f"{name}.edges.gz").tolist():
        G.add_edge(int(u), int(v), **({"weight": weight[0]} if weight else {}))
    labels = DATA / "graphs" / f"{name}.labels.gz"
    return G, np.loadtxt(labels, dtype=int)[:, 1] if labels.exists() else None


def bridged(weight, half=None):
    """Two copies of `half`, by default K(5), joined by one edge."""
    half = half or nx.complete_graph(5)
    G = nx.disjoint_union(half, half)
    G.add_edge(len(half) - 1, len(half), weight=weight)
    return G


def weighted_path(weights):
    return nx.Graph((node, node + 1, {"weight": weight}) for node, weight in enumerate(weights))


def planted(sizes, inside, between, seed=0):
    """A block model with these mean degrees, and its groups."""
    n = sum(sizes)
    odds = np.full((len(sizes), len(sizes)), between / n)
    np.fill_diagonal(odds, np.minimum(inside / np.array(sizes), 1))
    G = nx.stochastic_block_model(sizes, odds.tolist(), seed=seed)
    return G, np.repeat(np.arange(len(sizes)), sizes)


def with_counts(G, spread, seed=0):
    """`G`, with independent weights as skewed as counts of contacts are."""
    counts = np.ceil(np.random.default_rng(seed).lognormal(0, spread, len(G.edges)))
    nx.set_edge_attributes(G, dict(zip(G.edges, counts.tolist(), strict=True)), "weight")
    return G


def dense_spectrum(G, normalized):
    W = nxs.adjacency(G).toarray()
    degree = W.sum(axis=1)
    mass = np.where(degree > 0, degree, 1) if normalized else np.ones(len(W))
    return linalg.eigvalsh(np.diag(degree) - W, np.diag(mass))


def as_sets(groups):
    return set(map(frozenset, groups))


def all_partitions(n, k):
    """Every way to put n nodes in k non-empty groups, as label lists."""
    found = [[0]]
    for _ in range(n - 1):
        found = [[*labels, next_] for labels in found for next_ in range(min(max(labels) + 2, k))]
    return [labels for labels in found if max(labels) == k - 1]


def run_python(code, **environment):
    done = subprocess.run(
        [sys.executable, "-c", code], env=os.environ | environment, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


@st.composite
def graphs(draw, least=2, most=12, kinds=(nx.Graph,), loops=False, connected=False):
    n = draw(st.integers(least, most))
    G = nx.empty_graph(n, draw(st.sampled_from(kinds)))
    nodes, weights = st.integers(0, n - 1), st.sampled_from([1, 1, 2, 0.5, 7.25, 0.01])
    for u, v, weight in draw(st.lists(st.tuples(nodes, nodes, weights), max_size=3 * n)):
        if loops or u != v:
            G.add_edge(u, v, weight=weight)
    for node in range(1, n) if connected else ():
        G.add_edge(node, draw(st.integers(0, node - 1)), weight=draw(weights))
    return G


ALL_KINDS = (nx.Graph, nx.DiGraph, nx.MultiGraph, nx.MultiDiGraph)


@st.composite
def glued_graphs(draw):
    """Unlike families joined by a few edges: large enough for the iterative solvers."""
    seed, size = draw(st.integers(0, 999)), draw(st.integers(160, 260))
    families = [
        lambda: nx.path_graph(size),
        lambda: nx.star_graph(size),
        lambda: nx.grid_2d_graph(size // 12 + 1, 12),
        lambda: nx.barabasi_albert_graph(size, 2, seed),
        lambda: nx.random_labeled_tree(size, seed=seed),
        lambda: nx.ring_of_cliques(size // 8 + 1, 8),
    ]
    parts = draw(st.lists(st.sampled_from(families), min_size=2, max_size=3))
    G, rng = nx.convert_node_labels_to_integers(parts[0]()), np.random.default_rng(seed)
    for family in parts[1:]:
        before = len(G)
        G = nx.disjoint_union(G, family())
        for _ in range(draw(st.integers(0, 2))):
            G.add_edge(int(rng.integers(before)), int(rng.integers(before, len(G))))
    spread = draw(st.sampled_from([0, 1, 3]))
    for *_, data in G.edges(data=True):
        data["weight"] = 10 ** rng.uniform(0, spread)
    return G

"""One group only where random graphs do as well, and there nearly always."""

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from sklearn.metrics import adjusted_mutual_info_score as ami

import nx_spectral as nxs
from nx_spectral.cuts.selection.chance import rewired

from .helpers import graphs, planted, with_counts


def giant(G):
    return G.subgraph(max(nx.connected_components(G), key=len)).copy()


@pytest.mark.parametrize(
    "G",
    [
        nx.complete_graph(30),
        nx.star_graph(30),
        nx.complete_bipartite_graph(10, 20),
        nx.random_regular_graph(5, 500, 0),
        nx.barabasi_albert_graph(1000, 4, 0),
        with_counts(nx.gnm_random_graph(3000, 24000, 0), 1),
    ],
)
def test_a_graph_without_groups_is_left_whole_and_the_printout_says_so(G):
    found = nxs.partition(G)
    assert found.k == 1
    assert "random graphs" in found.method and "Pass k" in str(found)


FAMILIES = {
    "sparse": lambda n, seed: nx.gnm_random_graph(n, 3 * n // 2, seed),
    "usual": lambda n, seed: nx.gnm_random_graph(n, 5 * n, seed),
    "dense": lambda n, seed: nx.gnp_random_graph(n // 4 + 10, 0.5, seed),
    "hubs": lambda n, seed: nx.expected_degree_graph(
        (2 * n**0.5 / np.arange(1, n + 1) ** 0.5).tolist(), seed, selfloops=False
    ),
}


@pytest.mark.parametrize("spread", [0, 1.5])
@pytest.mark.parametrize("family", FAMILIES)
def test_at_most_one_in_twenty_random_graphs_is_given_groups(family, spread):
    drawn = (giant(FAMILIES[family](30 + 10 * seed, seed)) for seed in range(40))
    assert sum(nxs.partition(with_counts(G, spread, len(G))).k > 1 for G in drawn) <= 2


def test_groups_too_faint_to_pay_for_their_names_are_found():
    G, truth = planted([1500] * 2, 3.2, 1.6)
    nodes = list(giant(G))
    found = nxs.partition(G.subgraph(nodes))
    assert found.k == 2 and "random graphs" in found.method
    assert ami(truth[nodes], [found.labels[node] for node in nodes]) > 0.2


@given(graphs(least=4, most=25, connected=True))
def test_rewiring_keeps_the_degrees_and_the_weights(G):
    before = nxs.prepare(G).edges
    after = rewired(before, np.random.default_rng(0))
    dense = after.to_dense()
    assert (dense == dense.T).all() and not dense.diagonal().any()
    assert np.count_nonzero(dense, axis=1).tolist() == [degree for _, degree in G.degree]
    assert sorted(after.weights) == sorted(before.weights)


def test_rewiring_leaves_no_trace_of_groups():
    G, truth = planted([200] * 2, 10, 0.1)
    W = rewired(nxs.prepare(G).edges, np.random.default_rng(0))
    assert abs(nxs.cut_scores(W.to_scipy(), truth).modularity) < 0.03

"""How sure: confidence, memberships, significance and stability."""

import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import optimize

import nx_spectral as nxs

from .helpers import ALL_KINDS, graphs, planted, with_counts

OBJECTIVES = ["community", "normalized_cut", "ratio_cut", "conductance", "modularity", "cut"]


def is_right(p, truth):
    common = np.zeros((p.k, p.k))
    np.add.at(common, (p.array, truth), 1)
    return optimize.linear_sum_assignment(-common)[1][p.array] == truth


@pytest.mark.parametrize("objective", ["community", "modularity"])
def test_of_the_nodes_with_a_confidence_about_that_share_is_right(objective):
    sure, right = [], []
    for k, inside, between in (2, 4, 4), (3, 4.5, 3), (5, 6, 7), (12, 7, 6):
        G, truth = planted([3000 // k] * k, inside + between / k, between, seed=k)
        p = nxs.partition(G, k, objective=objective)
        is_tied = np.array([degree > 0 for _, degree in G.degree])
        sure += np.array([G.nodes[v]["spectral_confidence"] for v in G])[is_tied].tolist()
        right += is_right(p, truth)[is_tied].tolist()
    bins = np.minimum(10 * np.array(sure), 9).astype(int)
    counts, gaps = np.bincount(bins), np.bincount(bins, np.subtract(sure, right))
    assert np.count_nonzero(counts >= 50) >= 6
    assert np.mean(np.abs(gaps / counts.clip(1))[counts >= 50]) < 0.05


def test_a_node_midway_between_two_cliques_could_be_in_either():
    G = nx.disjoint_union(nx.complete_graph(30), nx.complete_graph(30))
    G.add_edges_from([("between", 0), ("between", 30)])
    p = nxs.partition(G, 2)
    assert p.memberships.toarray()[-1] == pytest.approx([0.5, 0.5], abs=0.1)
    assert min(p.confidence[node] for node in range(60)) > 0.999


def test_a_node_with_no_path_to_its_group_has_no_confidence():
    G = nx.karate_club_graph()
    G.add_node("alone")
    G.add_edge("a", "b")
    assert {v for v, sure in nxs.partition(G, 2).confidence.items() if not sure} == {
        "alone", "a", "b",
    }  # fmt: skip
    assert {v for v, sure in nxs.partition(G).confidence.items() if not sure} == {"alone"}


@settings(max_examples=150, deadline=None, derandomize=True)
@given(graphs(kinds=ALL_KINDS, loops=True), st.sampled_from(OBJECTIVES), st.data())
def test_memberships_are_probabilities_that_agree_with_the_confidence(G, objective, data):
    p = nxs.partition(G, data.draw(st.none() | st.integers(1, len(G))), objective=objective)
    shares, sure = p.memberships.toarray(), np.array(list(p.confidence.values()))
    assert shares.shape == (len(G), p.k)
    assert shares.min() >= 0
    assert shares.sum(axis=1) == pytest.approx(1)
    assert shares[range(len(G)), p.array][sure > 0] == pytest.approx(sure[sure > 0])
    assert nx.get_node_attributes(G, "spectral_confidence") == p.confidence


def test_memberships_stay_sparse_among_many_groups():
    G, _ = planted([30] * 40, 6, 2)
    p = nxs.partition(G, 40)
    assert p.memberships.sum(axis=1) == pytest.approx(1)
    assert p.memberships.nnz < 12 * len(G)


def test_answers_depend_neither_on_the_order_of_rows_nor_on_the_unit():
    G = nx.les_miserables_graph()
    H = nx.Graph((u, v, {"weight": w / 1000}) for u, v, w in sorted(G.edges(data="weight"))[::-1])
    p, q = nxs.partition(G, 4), nxs.partition(H, 4)
    assert q.confidence == pytest.approx(p.confidence)
    rows = [list(H).index(node) for node in G]
    assert q.memberships.toarray()[rows] == pytest.approx(p.memberships.toarray())
    assert q.significance(5).random_scores == pytest.approx(p.significance(5).random_scores)
    assert q.stability(3).tolist() == pytest.approx(p.stability(3).tolist())


@pytest.mark.parametrize(
    "options", [{}, {"k": 2}, {"objective": "modularity"}, {"resolution": 1.5}], ids=str
)
def test_few_random_graphs_are_significant(options):
    random = (with_counts(nx.gnm_random_graph(60, 200, seed), seed % 2) for seed in range(20))
    assert sum(nxs.partition(G, **options).significance().p_value <= 0.05 for G in random) <= 3


@pytest.mark.parametrize("objective", ["community", "modularity", "normalized_cut"])
def test_planted_groups_are_significant(objective):
    found = nxs.partition(planted([40] * 3, 8, 2)[0], 3, objective=objective).significance(9)
    assert (found.p_value, len(found.random_scores)) == (0.1, 9)
    assert "p = 0.1 against 9 random graphs" in found._repr_html_()


def test_the_score_of_modularity_is_that_of_networkx():
    G = nx.karate_club_graph()
    p = nxs.partition(G, objective="modularity")
    assert p.significance(1).score == pytest.approx(nx.community.modularity(G, p.communities))
    for other in p, *p.alternatives:
        assert other.merit.value == pytest.approx(nx.community.modularity(G, other.communities))
        assert f"{other.k} ({other.merit.value:.3g})" in str(p)


@pytest.mark.parametrize("G", [nx.complete_graph(9), nx.star_graph(9), nx.empty_graph(4)], ids=str)
@pytest.mark.parametrize("objective", ["community", "modularity", "cut"])
def test_a_graph_that_its_degrees_determine_is_not_significant(G, objective):
    assert nxs.partition(G, 2, objective=objective).significance(5).p_value == 1


def test_a_clique_is_stable_and_a_cut_through_a_random_graph_is_not():
    G = nx.disjoint_union(nx.gnp_random_graph(120, 0.3, 0), nx.complete_graph(30))
    G.add_edge(0, 120)
    p = nxs.partition(G, 3)
    stability = p.stability(8)
    assert stability[p.labels[149]] == 1
    assert stability.min() < 0.6


@pytest.mark.parametrize("question", ["significance", "stability"])
def test_the_number_of_runs_is_checked(question):
    with pytest.raises(nxs.InputError, match="runs must be at least 1"):
        getattr(nxs.partition(nx.karate_club_graph()), question)(0)


@pytest.mark.parametrize("k", [None, [2, 3, 4, 5]])
@pytest.mark.parametrize("G", [nx.les_miserables_graph(), nx.grid_2d_graph(12, 30)], ids=str)
def test_runners_up_come_in_the_order_of_their_scores(G, k):
    p = nxs.partition(G, k)
    merits = [other.merit for other in p.alternatives]
    assert {merit.name for merit in merits} == {p.merit.name}
    assert p.merit.name in str(p)
    assert merits == sorted(merits, reverse=True) or (k and "Geometric" in p.method)

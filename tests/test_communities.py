"""The default objective, and the choice of k."""

import random

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import adjusted_mutual_info_score as ami

import nx_spectral as nxs

from .helpers import (
    DATA,
    as_sets,
    bridged,
    glued_graphs,
    graphs,
    needs_data,
    planted,
    public_graph,
    with_counts,
)


@pytest.mark.parametrize("weight", ["weight", None])
@pytest.mark.parametrize("k", [2, None])
def test_the_karate_clubs_factions(weight, k):
    G = nx.karate_club_graph()
    found = nxs.partition(G, k, weight=weight)
    strays = {
        node
        for node in G
        if (found.labels[node] == found.labels[0]) != (G.nodes[node]["club"] == "Mr. Hi")
    }
    assert found.k == 2 and strays <= {8}  # who backed the officers, but joined Mr. Hi's club


@needs_data
def test_the_political_blogs_camps_among_268_components():
    G, truth = public_graph("polblogs")
    found = nxs.partition(G, 2)
    giant = list(max(nx.connected_components(G), key=len))
    agreement = np.mean(found.array[giant] == truth[giant])
    assert max(agreement, 1 - agreement) > 0.945
    assert len(found.fragments) == 267


@needs_data
def test_no_group_swallows_facebook_pages():
    G, _ = public_graph("facebook-pages")
    assert nxs.partition(G, 8).scores.sizes[0] < 0.6 * len(G)


@needs_data
@pytest.mark.parametrize(
    ("name", "least"), [("football", 0.88), ("sp-school-day1", 0.86), ("email-eu-core", 0.64)]
)
def test_known_groups(name, least):
    G, truth = public_graph(name)
    assert ami(truth, nxs.partition(G, len(set(truth))).array) > least


@pytest.mark.parametrize("method", ["kway", "recursive"])
def test_dangling_chains_do_not_become_groups(method):
    G, truth = planted([300] * 3, 10, 3)
    for start in range(0, 900, 60):
        nx.add_path(G, [start, *((start, step) for step in range(8))])
    assert ami(truth, nxs.partition(G, 3, method=method).array[:900]) > 0.9


def test_on_a_mesh_the_default_is_the_normalized_cut():
    G = nx.disjoint_union(nx.grid_2d_graph(60, 60), nx.grid_2d_graph(15, 15))
    G.add_edge(0, 3600)
    assert nxs.partition(G, 2).scores.sizes.tolist() == [3600, 225]


@pytest.mark.parametrize(
    ("sizes", "inside", "between"),
    [
        ([200] * 2, 8, 3),
        ([100] * 5, 10, 3),
        ([400, 200, 100, 50], 12, 3),
        ([60] * 20, 12, 3),
        ([25] * 200, 10, 2),
    ],
)
def test_the_planted_k_is_found(sizes, inside, between):
    G, truth = planted(sizes, inside, between)
    found = nxs.partition(G)
    assert found.k == len(sizes) and ami(truth, found.array) > 0.85
    counts = [found.k, *(other.k for other in found.alternatives)]
    assert len(set(counts)) == len(counts) > 1


@pytest.mark.parametrize(("cliques", "size"), [(2, 5), (4, 6), (30, 5), (150, 6), (4000, 5)])
def test_cliques_are_found_past_modularitys_resolution_limit(cliques, size):
    assert (
        nxs.partition(nx.ring_of_cliques(cliques, size)).scores.sizes.tolist() == [size] * cliques
    )


def test_chosen_groups_are_connected():
    assert nxs.partition(nx.les_miserables_graph()).summary()["pieces"].max() == 1


def test_a_hub_with_faint_spokes_leaves_a_grid_its_answer():
    grid = nx.convert_node_labels_to_integers(nx.grid_2d_graph(50, 50))
    alone = nxs.partition(grid, store_as=None)
    for spokes in 20, 40, 80, 150:
        G, ends = grid.copy(), np.random.default_rng(spokes).choice(2500, spokes, replace=False)
        G.add_edges_from(((2500, end) for end in ends.tolist()), weight=0.001)
        found = nxs.partition(G)
        assert (found.k, found.method) == (alone.k, alone.method)
        assert nxs.cut_scores(grid, found.array[:-1]).cut <= 1.05 * alone.scores.cut


def test_the_method_names_the_kind_of_graph_and_how_k_came_about():
    assert nxs.partition(nx.grid_2d_graph(20, 30), 2).method.startswith("Geometric")
    found = nxs.partition(nx.les_miserables_graph())
    assert "Block model" in found.method and "k chosen" in found.method
    assert found.method in str(found).splitlines()


def test_points_say_that_they_are_geometric():
    G = nxs.graph_from_points(np.random.default_rng(0).normal(size=(300, 30)))
    for form in G, nxs.prepare(G), G.subgraph(range(200)):
        assert nxs.partition(form, 2).method.startswith("Points")
    del G.graph["geometric"]
    assert nxs.partition(G, 2).method.startswith("Block model")


@pytest.mark.parametrize(
    ("stars", "leaves", "shared"),
    [(8, 100, 20), (3, 100, 20), (5, 60, 10), (12, 50, 15), (40, 30, 5)],
)
def test_stars_whose_leaves_also_follow_the_next_hub(stars, leaves, shared):
    G = nx.disjoint_union_all([nx.star_graph(leaves)] * stars)
    for hub in range(0, len(G), leaves + 1):
        G.add_edges_from((hub + 1 + leaf, (hub + leaves + 1) % len(G)) for leaf in range(shared))
    found = nxs.partition(G)
    assert found.k == stars == len(set(found.array[:: leaves + 1]))


@pytest.mark.parametrize("noise", [0, 0.03])
@pytest.mark.parametrize(
    ("k", "size", "inside", "between"), [(6, 30, 0.8, 0.6), (3, 12, 0.75, 0.5), (12, 5, 0.8, 0.6)]
)
def test_blocks_of_similarities(k, size, inside, between, noise):
    truth = np.repeat(range(k), size)
    scatter = np.random.default_rng(0).normal(0, noise, (k * size,) * 2)
    W = np.where(truth == truth[:, None], inside, between) + scatter + scatter.T
    np.fill_diagonal(W, 1)
    assert nxs.partition(W).array.tolist() == truth.tolist()


@pytest.mark.parametrize("seed", range(10))
def test_bursty_counts_do_not_break_cliques(seed):
    G = with_counts(nx.ring_of_cliques(10, 6), 1.5, seed)
    assert nxs.partition(G).array.tolist() == np.repeat(range(10), 6).tolist()


@pytest.mark.parametrize("k", [None, 4])
def test_a_loop_says_nothing_of_who_belongs_together(k):
    plain, truth = planted([50] * 4, 12, 2)
    heavy = dict.fromkeys(range(0, 200, 7), 100)
    for loops in dict(plain.degree), {node: 3 * degree for node, degree in plain.degree}, heavy:
        G = plain.copy()
        G.add_weighted_edges_from((node, node, weight) for node, weight in loops.items())
        assert nxs.partition(G, k).array.tolist() == truth.tolist()


def test_the_rows_of_les_miserables_in_any_order():
    rows = list(nx.les_miserables_graph().edges(data=True))
    orders = sorted(rows), *(random.Random(seed).sample(rows, len(rows)) for seed in range(4))
    found = {frozenset(as_sets(nxs.partition(nx.Graph(order)).communities)) for order in orders}
    assert len(found) == 1 and 4 <= len(found.pop()) <= 9


@given(graphs(most=30, loops=True) | glued_graphs(), st.sampled_from([None, 2]), st.randoms())
def test_the_order_of_rows_changes_nothing(G, k, rng):
    names = rng.choice([int, str, lambda node: str(node) if node % 2 else node / 2])
    G = nx.relabel_nodes(G, names)
    other = nx.empty_graph(rng.sample(list(G), len(G)))
    other.add_edges_from(rng.sample(list(G.edges(data=True)), len(G.edges)))
    assert as_sets(nxs.partition(G, k).communities) == as_sets(nxs.partition(other, k).communities)


@needs_data
@pytest.mark.parametrize("first", [0, 10, 100])
def test_a_school_whichever_child_comes_first(first):
    G, truth = public_graph("sp-school-day1")
    order = np.roll(np.arange(len(G)), -first)
    found = nxs.partition(nxs.adjacency(G)[order][:, order])
    assert 8 <= found.k <= 11 and ami(truth[order], found.array) > 0.85


@given(graphs(most=30) | glued_graphs())
def test_asking_for_the_chosen_k_gives_groups_as_good(G):
    chosen = nxs.partition(G)
    assert nxs.partition(G, chosen.k).scores.modularity >= chosen.scores.modularity - 0.03


@needs_data
@pytest.mark.parametrize("name", ["beefban", "beefban-full", "baltimore"])
def test_the_camps_of_a_debate(name):
    G, _ = public_graph(f"retweets-{name}")
    chosen = nxs.partition(G)
    assert chosen.k > 1 and chosen.scores.modularity > 0.35
    assert all(nxs.partition(G, seed=seed).k > 1 for seed in range(1, 5))
    assert nxs.partition(G, chosen.k).scores.modularity > chosen.scores.modularity - 0.03
    assert nxs.partition(G, 2).scores.modularity > 0.35


@needs_data
def test_the_regions_of_trade_and_the_circles_of_quakers():
    G, truth = public_graph("world-trade")
    assert ami(truth, nxs.partition(G).array) > 0.45
    found = nxs.partition(nxs.read_graph(DATA / "files" / "gephi-quakers.graphml"))
    assert found.k > 2 and found.scores.modularity > 0.4


def test_groups_that_show_only_in_the_weights():
    truth = np.repeat(range(4), 25)
    W = np.random.default_rng(0).random((100, 100)) * np.where(truth == truth[:, None], 4, 1)
    assert nxs.partition(W + W.T).array.tolist() == truth.tolist()


def test_of_a_list_the_best_k_is_taken():
    found = nxs.partition(planted([100] * 4, 10, 2)[0], range(2, 7))
    assert found.k == 4
    assert sorted(other.k for other in found.alternatives) == [2, 3, 5, 6]
    assert all(other.scores.modularity < found.scores.modularity for other in found.alternatives)


def test_on_a_mesh_the_spectrum_decides_among_the_list_too():
    G = bridged(1, nx.grid_2d_graph(30, 30))
    assert nxs.partition(G).k == nxs.partition(G, range(2, 11)).k == 2


def test_free_modularity_reaches_the_known_optimum():
    found = nxs.partition(nx.karate_club_graph(), objective="modularity", weight=None)
    assert found.k == 4 and found.scores.modularity == pytest.approx(0.41979, abs=1e-5)


def test_free_modularity_matches_louvain_with_connected_groups():
    G = nx.powerlaw_cluster_graph(2000, 3, 0.5, seed=0)
    found = nxs.partition(G, objective="modularity")
    assert found.scores.modularity >= nx.community.modularity(
        G, nx.community.louvain_communities(G, seed=0)
    )
    assert all(nx.is_connected(G.subgraph(group)) for group in found.communities)

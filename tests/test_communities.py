"""The default objective, and the choice of k."""

import networkx as nx
import numpy as np
import pytest
from sklearn.metrics import adjusted_mutual_info_score as ami

import nx_spectral as nxs
from nx_spectral.cuts.refinement import vcycle as refine

from .helpers import bridged, needs_data, planted, public_graph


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


def test_skipping_levels_loses_nothing_on_a_graph_without_triangles(monkeypatch):
    G, truth = planted([700] * 6, 10, 6)
    stepwise = ami(truth, nxs.partition(G, 6).array)
    monkeypatch.setattr(refine, "LEAP_ENTRIES", 0)
    assert ami(truth, nxs.partition(G, 6).array) > stepwise - 0.01 > 0.8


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


@pytest.mark.parametrize(
    "G",
    [
        *(
            nx.fast_gnp_random_graph(n, degree / n, 1)
            for n in (60, 400, 3000)
            for degree in (4, 10, 30)
        ),
        nx.complete_graph(30),
        nx.star_graph(30),
        nx.random_regular_graph(5, 500, 0),
        nx.empty_graph(4),
        nx.barabasi_albert_graph(1000, 4, 0),
    ],
)
def test_a_graph_without_groups_is_left_whole(G):
    assert nxs.partition(G).k == 1


@pytest.mark.parametrize(("cliques", "size"), [(2, 5), (4, 6), (30, 5), (150, 6)])
def test_cliques_are_found_past_modularitys_resolution_limit(cliques, size):
    assert (
        nxs.partition(nx.ring_of_cliques(cliques, size)).scores.sizes.tolist() == [size] * cliques
    )


def test_chosen_groups_are_connected():
    assert nxs.partition(nx.les_miserables_graph()).summary()["pieces"].max() == 1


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


@pytest.mark.parametrize(("cliques", "size"), [(100, 6), (20, 20), (50, 3)])
def test_equal_components_are_not_fragments(cliques, size):
    G = nx.caveman_graph(cliques, size)
    assert nxs.partition(G).k == cliques
    halves = nxs.partition(G, 2)
    assert halves.scores.sizes.tolist() == [len(G) // 2] * 2 and not halves.fragments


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

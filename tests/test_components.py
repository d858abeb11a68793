"""Disconnected graphs, and views of a part of a graph."""

import networkx as nx
import numpy as np
import pytest

import nx_spectral as nxs

from .helpers import DATA, as_sets, needs_data, planted

GREY = {"r": 170, "g": 170, "b": 170}


def karate_and_scraps():
    G = nx.karate_club_graph()
    G.add_edge("a", "b", weight=50)
    G.add_node("alone")
    nx.set_node_attributes(G, dict.fromkeys(["a", "b", "alone"], "Officer"), "club")
    return G


@pytest.mark.parametrize("k", [7, None])
def test_two_blocks_and_five_cliques(k):
    blocks, truth = planted([500, 500], 12, 1)
    found = nxs.partition(nx.disjoint_union_all([blocks, *[nx.complete_graph(30)] * 5]), k)
    assert found.array.tolist() == [*truth, *np.repeat(range(2, 7), 30)]
    assert not found.fragments


def test_a_small_clique_beside_a_large_one():
    G = nx.disjoint_union(nx.complete_graph(100), nx.complete_graph(12))
    for options in {"k": 2}, {}, {"k": 2, "objective": "modularity"}:
        found = nxs.partition(G, **options)
        assert found.scores.sizes.tolist() == [100, 12] and not found.fragments


def test_modularity_gives_isolated_nodes_the_groups_that_it_has_no_use_for():
    G = nx.disjoint_union(nx.ring_of_cliques(6, 6), nx.empty_graph(40))
    found = nxs.partition(G, 46, objective="modularity")
    assert found.scores.sizes.tolist() == [6] * 6 + [1] * 40


def test_a_stray_pair_does_not_change_the_kind_of_graph():
    grid = nx.grid_2d_graph(20, 20)
    with_pair = nxs.partition(nx.disjoint_union(grid, nx.path_graph(2)))
    assert with_pair.method == nxs.partition(grid).method


def test_a_leftover_that_is_split_off_counts_as_a_group():
    G = nx.disjoint_union(nx.ring_of_cliques(2, 8), nx.complete_graph(4))
    before = nxs.partition(G, 2)
    assert before.fragments == [{16, 17, 18, 19}] and not before.split(0).fragments


def test_modularity_is_no_lower_than_that_of_the_components():
    G = nx.disjoint_union(nx.gnm_random_graph(1000, 5000, 0), nx.complete_graph(120))
    least = nx.community.modularity(G, nx.connected_components(G))
    assert nxs.partition(G, 2, objective="modularity").scores.modularity >= least - 1e-12


@pytest.mark.parametrize("objective", ["community", "modularity", "normalized_cut"])
def test_with_k_free_scraps_are_groups_of_their_own_and_take_one_line(objective):
    found = nxs.partition(karate_and_scraps(), objective=objective)
    assert found.communities[-2:] == found.fragments == [{"a", "b"}, {"alone"}]
    assert "1 isolated node and 1 component with 2 nodes" in str(found)
    assert "alone" not in str(found)


def test_a_component_does_not_change_the_groups_of_another():
    club = nx.from_numpy_array(nx.to_numpy_array(nx.karate_club_graph(), weight=None))
    alone = as_sets(nxs.partition(club).communities)
    both = nx.disjoint_union_all([club, nx.ring_of_cliques(4, 6), nx.empty_graph(3)])
    found = nxs.partition(both)
    assert alone < as_sets(found.communities) and found.k == 2 + 4 + 3


def test_a_graph_without_edges():
    assert nxs.partition(nx.empty_graph(4)).k == 4
    assert nxs.partition(nx.empty_graph(4), 2).scores.sizes.tolist() == [3, 1]


@pytest.mark.parametrize(("cliques", "size"), [(100, 6), (20, 20), (50, 3)])
def test_equal_components_are_groups_while_they_last(cliques, size):
    G = nx.caveman_graph(cliques, size)
    chosen = nxs.partition(G)
    assert chosen.k == cliques and not chosen.fragments
    assert nxs.partition(G, 3).scores.sizes.tolist() == [len(G) - 2 * size, size, size]


@needs_data
@pytest.mark.parametrize("k", [None, 10, 60])
def test_no_group_of_coauthors_is_padded(k):
    G = nxs.read_graph(DATA / "files" / "newman-netscience.gml")
    found = nxs.partition(G, k)
    homes = {node: min(nodes) for nodes in nx.connected_components(G) for node in nodes}
    spanning = [group for group in found.communities if len({homes[v] for v in group}) > 1]
    assert len(spanning) == (1 if k else 0)
    assert k or found.summary()["pieces"].max() == 1


def test_leftovers_are_grey_unnamed_and_not_compared(tmp_path):
    G = karate_and_scraps()
    found = nxs.partition(G, 2)
    assert found.fragments == [{"a", "b"}, {"alone"}]
    assert {"a", "b", "alone"} < found.communities[0]
    assert not {"a", "b"} & set(found.names[0].split(", "))
    comparison = found.compare("club")
    assert comparison.skipped == 3 and comparison.table.to_numpy().sum() == 34
    for groups in None, found:
        nxs.write_gexf(G, tmp_path / "out.gexf", groups=groups)
        looks = nx.read_gexf(tmp_path / "out.gexf").nodes(data="viz")
        grey = {node for node, viz in looks if GREY.items() <= viz["color"].items()}
        assert grey == {"a", "b", "alone"}
    nxs.partition(G, 2, objective="normalized_cut")
    assert "spectral_fragment" not in G.nodes["a"]


def test_a_view_never_reuses_a_number_or_lends_its_totals():
    G = nx.ring_of_cliques(6, 5)
    first, second = nxs.partition(G, 2).communities
    view = G.subgraph(first)
    inner = nxs.partition(view, 3)
    stored = nx.utils.groups(dict(G.nodes(data="spectral_cluster")))
    assert stored == dict(enumerate([second, *inner.communities], 1))
    assert not G.graph
    assert view.graph["spectral_k"] == 3


def test_a_view_of_an_unlabelled_graph_stores_its_own_numbers():
    G = karate_and_scraps()
    found = nxs.partition(G.subgraph(range(34)), 2)
    assert nx.get_node_attributes(G, "spectral_cluster") == found.labels
    assert "spectral_k" not in G.graph

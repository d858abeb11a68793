"""The contract that every method and objective keeps, on ordinary and awkward graphs."""

import math

import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import nx_spectral as nxs
from nx_spectral.cuts.objectives import OBJECTIVES

from .helpers import ALL_KINDS, as_sets, bridged, glued_graphs, graphs, planted, weighted_path

objectives = st.sampled_from(list(OBJECTIVES))
options = st.fixed_dictionaries({
    "objective": objectives,
    "method": st.sampled_from(["kway", "recursive"]),
    "refine": st.booleans(),
    "imbalance": st.sampled_from([None, None, 0, 0.3]),
})  # fmt: skip
every_objective = pytest.mark.parametrize("objective", OBJECTIVES)
every_method = pytest.mark.parametrize("method", ["kway", "recursive"])


def check_contract(G, k, options):
    result = nxs.partition(G, k, **options)
    if k is None and options["imbalance"] is None:
        ties = nx.Graph(G.to_undirected())
        assert all(nx.is_connected(ties.subgraph(group)) for group in result.communities)
    k = k or result.k
    groups = result.communities
    assert len(groups) == result.k == k and nx.community.is_partition(G, groups)
    order = [(-len(group), min(group)) for group in groups]
    assert order == sorted(order)
    assert result.scores.totals == nxs.cut_scores(G, "spectral_cluster").totals
    if options["imbalance"] is not None:
        assert len(groups[0]) <= (1 + options["imbalance"]) * math.ceil(len(G) / k) + 1e-9
    if options["method"] == "recursive":
        check_tree(G, result.tree, groups)
        assert sorted(result.tree.groups) == list(range(k))
    return result


def check_tree(G, tree, groups):
    if tree.children:
        left, right = tree.children
        assert left.nodes | right.nodes == tree.nodes and not left.nodes & right.nodes
        check_tree(G, left, groups), check_tree(G, right, groups)
    else:
        assert tree.nodes == groups[tree.groups[0]]
        assert {G.nodes[node]["spectral_path"] for node in tree.nodes} == {tree.path}


@settings(max_examples=600)
@given(graphs(least=1, most=16, kinds=ALL_KINDS, loops=True), options, st.data())
def test_contract_on_small_graphs(G, options, data):
    check_contract(G, data.draw(st.none() | st.integers(1, len(G))), options)


@given(glued_graphs(), options, st.sampled_from([None, 2, 3, 7, 40]))
def test_contract_on_glued_graphs(G, options, k):
    check_contract(G, k, options)


@settings(max_examples=200)
@given(graphs(kinds=ALL_KINDS, loops=True), options, st.sampled_from(["sweep", "sign", "median"]))
def test_bisect_gives_two_groups_and_a_vector(G, options, split):
    options.pop("method")
    assert nxs.bisect(G, split=split, **options).k == 2
    vector = np.array([value for _, value in G.nodes(data="spectral_fiedler")])
    assert np.isfinite(vector).all() and vector[np.flatnonzero(vector)[0]] < 0


@given(graphs(least=4, most=20), options, st.sampled_from([1e-9, 0.1, 3, 1e30]))
def test_the_unit_of_weight_changes_nothing(G, options, unit):
    scaled = nxs.partition(G, 3, weight=lambda u, v, data: data["weight"] * unit, **options)
    assert scaled.labels == nxs.partition(G, 3, **options).labels


def test_a_graph_and_its_matrix_give_the_same_groups():
    G = nx.convert_node_labels_to_integers(planted([200] * 3, 6, 4)[0])
    shuffled = nx.empty_graph(G)
    shuffled.add_edges_from(reversed(list(G.edges)))
    assert (
        nxs.partition(shuffled, 5).array == nxs.partition(nx.adjacency_matrix(G), 5).array
    ).all()


@every_objective
@every_method
@pytest.mark.parametrize("weight", [0, 1e-17, 1e-13, 1])
def test_cliques_part_at_the_bridge(objective, method, weight):
    result = nxs.partition(bridged(weight), 2, objective=objective, method=method)
    assert result.array.tolist() == [0] * 5 + [1] * 5


def test_an_isolated_node_does_not_use_up_a_group():
    G = bridged(1)
    G.add_node("alone")
    result = nxs.bisect(G)
    assert result.communities == [{0, 1, 2, 3, 4, "alone"}, {5, 6, 7, 8, 9}]
    assert result.fragments == [{"alone"}]
    assert nxs.bisect(G, objective="normalized_cut").communities[1] == {"alone"}


@every_method
@pytest.mark.parametrize("giant", [planted([150] * 4, 10, 1)[0], nx.grid_2d_graph(20, 30)])
def test_fragments_stay_whole_and_the_giant_is_cut(method, giant):
    G = nx.disjoint_union_all([giant, *map(nx.complete_graph, [1, 2, 3, 5, 8])])
    result = nxs.partition(G, 4, method=method)
    assert as_sets(result.fragments) == as_sets(list(nx.connected_components(G))[1:])
    assert all(fragment <= result.communities[0] for fragment in result.fragments)
    assert result.scores.sizes.min() > 100


@every_objective
@every_method
def test_whole_components_are_packed_evenly(objective, method):
    G = nx.disjoint_union_all([nx.path_graph(20)] * 8)
    found = [nxs.partition(G, 3, objective=objective, method=method, seed=seed) for seed in (0, 1)]
    if objective == "community":  # three get the groups, and the rest all join one
        assert found[0].scores.sizes.tolist() == [120, 20, 20] and len(found[0].fragments) == 5
        return
    if objective != "modularity":  # which gains by cutting a path to even out the volumes
        assert found[0].labels == found[1].labels
        assert found[0].scores.cut == 0 and found[0].scores.sizes.tolist() == [60, 60, 40]
    assert found[0].scores.modularity >= 1 - 22 / 64 - 1e-12


@pytest.mark.parametrize("split", ["sweep", "sign", "median"])
@pytest.mark.parametrize("objective", ["community", "normalized_cut", "ratio_cut"])
def test_a_middle_node_goes_with_the_first(split, objective):
    assert nxs.bisect(nx.path_graph(5), split=split, objective=objective).array.tolist() == [
        0,
        0,
        0,
        1,
        1,
    ]


@every_method
@every_objective
def test_exactly_k(method, objective):
    assert nxs.partition(nx.karate_club_graph(), 15, method=method, objective=objective).k == 15
    assert nxs.partition(nx.path_graph(3), 3, method=method, objective=objective).k == 3


@pytest.mark.parametrize("refine", [False, True])
@pytest.mark.parametrize("objective", ["normalized_cut", "ratio_cut", "conductance", "cut"])
def test_weights_24_orders_apart(objective, refine):
    G = weighted_path([1e12, 1e6, 1e-12, 1e-6, 1])
    assert nxs.bisect(G, objective=objective, refine=refine).array.tolist() == [0, 0, 0, 1, 1, 1]


@given(graphs(least=3, connected=True, loops=True))
def test_cheegers_inequality_holds_for_the_sweep(G):
    second = nxs.spectrum(G, 2).values[1]
    found = nxs.bisect(G, objective="conductance", refine=False).scores.conductance
    assert second / 2 - 1e-12 <= found <= math.sqrt(2 * second) + 1e-12


@pytest.mark.parametrize("objective", ["normalized_cut", "ratio_cut"])
def test_without_refinement_the_splits_are_the_textbook_ones(objective):
    G = nx.karate_club_graph()
    vector = nxs.fiedler_vector(G, normalized=objective == "normalized_cut")
    sweep = [nxs.cut_scores(G, vector > value) for value in np.sort(vector)[:-1]]

    def split(how):
        return nxs.bisect(G, objective=objective, split=how, refine=False)

    assert nxs.cut_scores(G, vector > 0).totals == split("sign").scores.totals
    assert nxs.cut_scores(G, vector > np.median(vector)).totals == split("median").scores.totals
    best = min(getattr(scores, objective) for scores in sweep)
    assert getattr(split("sweep").scores, objective) == pytest.approx(best)
    stored = np.array([value for _, value in G.nodes(data="spectral_fiedler")])
    np.testing.assert_allclose(stored, vector, atol=1e-8)


@pytest.mark.parametrize("rounding", ["kmeans", "qr"])
@pytest.mark.parametrize("objective", ["community", "normalized_cut", "ratio_cut"])
def test_each_rounding_finds_clear_groups(rounding, objective):
    G, truth = planted([160, 140, 120, 100], 20, 1)
    found = nxs.partition(G, 4, objective=objective, rounding=rounding, refine=False)
    assert found.array.tolist() == truth.tolist()


def test_a_great_many_groups():
    assert nxs.partition(nx.ring_of_cliques(600, 5), 600).scores.sizes.tolist() == [5] * 600


def test_recursion_splits_the_group_that_gains_most():
    G = nx.disjoint_union(nx.complete_graph(30), bridged(1))
    G.add_edge(0, 30, weight=0.1)
    result = nxs.partition(G, 3, method="recursive", objective="normalized_cut", refine=False)
    assert result.scores.sizes.tolist() == [30, 5, 5]
    assert sorted(len(child.nodes) for child in result.tree.children) == [10, 30]


@every_method
def test_split_cuts_one_group_and_keeps_the_others(method):
    G = nx.ring_of_cliques(6, 5)
    before = nxs.partition(G, 3, method=method, store_as=None)
    after = before.split(1)
    assert as_sets(after.communities[:2]) == as_sets(before.communities[::2])
    assert after.scores.sizes.tolist() == [10, 10, 5, 5] and after.scores.cut == 4
    if method == "recursive":
        after.store(G)
        check_tree(G, after.tree, after.communities)
    with pytest.raises(nxs.InputError, match="no group 3"):
        before.split(3)

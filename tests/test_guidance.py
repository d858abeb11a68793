"""What is known, and what changed: `known=` and `start=`."""

import math
import pickle
from itertools import combinations

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn import datasets
from sklearn.metrics import adjusted_mutual_info_score as ami

import nx_spectral as nxs

from .helpers import ALL_KINDS, as_sets, graphs, needs_data, planted, public_graph

OBJECTIVES = ["community", "normalized_cut", "ratio_cut", "conductance", "modularity", "cut"]


@settings(max_examples=400, deadline=None, derandomize=True)
@given(graphs(kinds=ALL_KINDS, loops=True), st.sampled_from(OBJECTIVES), st.data())
def test_known_labels_always_hold(G, objective, data):
    known = data.draw(st.dictionaries(st.sampled_from(list(G)), st.sampled_from("abcd")))
    least = len(set(known.values()))
    k = data.draw(st.none() | st.integers(max(least, 1), least + len(G) - len(known)))
    start = data.draw(st.none() | st.just({node: node % 3 for node in G}))
    p = nxs.partition(G, k, objective=objective, known=known, start=start)
    assert k in (None, p.k)
    assert all(p.communities)
    for u, v in combinations(known, 2):
        assert (p.labels[u] == p.labels[v]) == (known[u] == known[v])
    for node, label in known.items():
        assert (G.nodes[node]["spectral_name"], p.confidence[node]) == (label, 1)


@pytest.mark.parametrize("k", [3, None])
def test_a_few_known_labels_help_the_other_nodes(k):
    G, truth = planted([600] * 3, 4.8, 4.8)
    is_known = np.arange(len(G)) % 20 == 0
    known = {node: truth[node] for node in G if is_known[node]}
    without, guided = nxs.partition(G, 3).array, nxs.partition(G, k, known=known).array
    assert ami(truth[~is_known], guided[~is_known]) > ami(truth, without) + 0.03


def test_labels_that_share_a_group_cut_it_and_one_label_joins_groups():
    G = nx.ring_of_cliques(4, 6)
    joined = nxs.partition(G, known={0: "a", 6: "a"})
    assert as_sets(joined.communities) == as_sets([range(12), range(12, 18), range(18, 24)])
    start = {node: node // 12 for node in G}
    parted = nxs.partition(G, known={2: "a", 8: "b"}, start=start)
    assert as_sets(parted.communities) == as_sets([range(6), range(6, 12), range(12, 24)])


def test_known_labels_come_as_an_attribute_or_a_series():
    G = nx.karate_club_graph()
    nx.set_node_attributes(G, {0: "Hi", 33: "Officer", 8: "Hi", 5: "", 6: math.nan}, "side")
    for known in "side", pd.Series({0: "Hi", 33: "Officer", 8: "Hi", 5: None}):
        p = nxs.partition(G, 2, known=known)
        assert [p.names[p.labels[node]] for node in (5, 6, 8, 32)] == ["Hi"] * 3 + ["Officer"]
    assert p.stability(3).min() > 0.8


@pytest.mark.parametrize("objective", ["community", "cut"])
def test_known_labels_and_a_size_limit_both_hold(objective):
    G = nx.barbell_graph(10, 0)
    p = nxs.partition(G, 2, objective=objective, imbalance=0, known={0: "a", 1: "a", 19: "a"})
    assert [len(group) for group in p.communities] == [10, 10]
    assert p.labels[0] == p.labels[1] == p.labels[19]


def test_known_labels_hold_among_points():
    X, truth = datasets.make_moons(200, noise=0.05, random_state=0)
    p = nxs.partition(nxs.graph_from_points(X), 2, known=dict(enumerate(truth[:10])))
    assert [p.names[group] for group in p.array] == list(map(str, truth))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"k": 2, "known": {0: "a", 1: "b", 2: "c"}}, "at least 3 groups"),
        ({"k": 3, "known": "club"}, "at most 2"),
        ({"known": {"nobody": 1}}, "'nobody' is in the groups but not in the graph"),
        ({"known": "party"}, "no node has the attribute 'party'"),
        ({"known": {0: 1}, "method": "recursive"}, "leave out method="),
        ({"k": 2, "known": dict.fromkeys(range(20), 1), "imbalance": 0}, "raise imbalance="),
        ({"start": {"nobody": 1}}, "no node in common"),
    ],
)
def test_bad_guidance_is_refused_and_nothing_is_written(options, message):
    G = nx.karate_club_graph()
    with pytest.raises(nxs.InputError, match=message):
        nxs.partition(G, **options)
    assert nx.utils.graphs_equal(G, nx.karate_club_graph())


@pytest.mark.parametrize("k", [None, 6])
@pytest.mark.parametrize("objective", ["community", "modularity", "normalized_cut"])
def test_a_start_holds_through_small_changes_arrivals_and_departures(objective, k):
    G, _ = planted([150] * 6, 9, 3)
    before = nxs.partition(G, 6, objective=objective)
    nx.double_edge_swap(G, G.number_of_edges() // 200, seed=0)
    G.remove_nodes_from(range(5))
    G.add_edges_from(("new", node) for node in range(890, 900))
    for start in before, "spectral_cluster", before.communities:
        after = nxs.partition(G, k, objective=objective, start=start, store_as=None)
        table = after.compare(before).table.to_numpy()
        assert table.max(axis=1).sum() >= 0.98 * table.sum()
        assert after.labels["new"] == after.labels[899]


def test_a_start_settles_what_the_graph_leaves_open():
    G = nx.ring_of_cliques(4, 6)
    for shift in 0, 6:
        start = {node: (node + shift) % 24 // 12 for node in G}
        assert nxs.partition(G, 2, start=start).compare(start).ari == 1


@pytest.mark.parametrize("k", [None, 4])
@pytest.mark.parametrize("count", [1, 2, 4, 400])
def test_a_start_that_fits_nothing_does_no_harm(k, count):
    G, truth = planted([100] * 4, 10, 2)
    start = np.random.default_rng(0).integers(count, size=400)
    assert ami(truth, nxs.partition(G, k, start=start).array) > 0.95


@settings(max_examples=200, deadline=None, derandomize=True)
@given(graphs(kinds=ALL_KINDS, loops=True), st.sampled_from(OBJECTIVES), st.data())
def test_any_start_gives_a_sound_partition(G, objective, data):
    start = data.draw(st.dictionaries(st.sampled_from(list(G)), st.integers(0, 4), min_size=1))
    k = data.draw(st.none() | st.integers(1, len(G)))
    imbalance = k and data.draw(st.sampled_from([None, 0]))
    p = nxs.partition(G, k, objective=objective, start=start, imbalance=imbalance)
    if k is None:
        assert all(nx.is_connected(G.subgraph(x).to_undirected()) for x in p.communities)
    assert k in (None, p.k)
    assert imbalance is None or len(p.communities[0]) <= math.ceil(len(G) / k)


@needs_data
@pytest.mark.parametrize("name", ["email-eu-core", "cora", "yeast"])
def test_an_unchanged_graph_keeps_its_groups(name):
    G, _ = public_graph(name)
    p = nxs.partition(G)
    assert nxs.partition(G, start=p).compare(p).ari > 0.97
    tracked = pickle.loads(pickle.dumps(nxs.track([G, G, G])))
    assert tracked.events.empty


def test_new_nodes_may_be_a_group_of_their_own():
    G, _ = planted([50] * 4, 20, 2)
    later = nx.disjoint_union(G, nx.complete_graph(20))
    later.add_edge(0, 200)
    assert nxs.partition(later, start=nxs.partition(G)).scores.sizes.tolist() == [50] * 4 + [20]


def test_a_resolution_counts_beside_a_start():
    G = nx.ring_of_cliques(16, 5)
    assert nxs.partition(G, resolution=0.1, start=nxs.partition(G, 16)).k < 8


def test_known_labels_give_one_answer_in_any_order_of_rows():
    G, truth = planted([30] * 6, 4, 4)
    known, H = {node: truth[node] for node in range(0, 180, 5)}, nx.empty_graph(range(179, -1, -1))
    H.add_edges_from(G.edges)
    assert nxs.partition(G, known=known).compare(nxs.partition(H, known=known)).ari == 1

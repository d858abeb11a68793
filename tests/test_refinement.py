import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import nx_spectral as nxs
from nx_spectral.cuts.drivers import divide
from nx_spectral.cuts.effort import EFFORTS

from .helpers import all_partitions, glued_graphs, graphs

NAMED = ["normalized_cut", "ratio_cut", "conductance", "modularity"]


def loss(scores, objective):
    return -scores.modularity if objective == "modularity" else getattr(scores, objective)


@settings(max_examples=150)
@given(
    graphs(least=5, most=25, loops=True) | glued_graphs(),
    st.sampled_from(NAMED),
    st.sampled_from(["kway", "recursive"]),
    st.integers(2, 5),
)
def test_refinement_never_worsens_the_objective(G, objective, method, k):
    plain, refined = (
        loss(
            nxs.partition(G, k, objective=objective, method=method, refine=refine).scores, objective
        )
        for refine in (False, True)
    )
    assert refined <= plain + 1e-8 * abs(plain) + 1e-12


@pytest.mark.parametrize("objective", NAMED)
@pytest.mark.parametrize("k", [2, 3])
def test_small_graphs_are_solved_as_brute_force_does(objective, k):
    misses = 0
    for seed in range(10):
        G = nxs.prepare(nx.connected_watts_strogatz_graph(8, 4, 0.5, seed=seed))
        best = min(loss(nxs.cut_scores(G, labels), objective) for labels in all_partitions(8, k))
        misses += loss(nxs.partition(G, k, objective=objective).scores, objective) > best + 1e-9
    assert misses <= 1


@settings(max_examples=25)
@given(graphs(least=3, most=7, loops=True), st.sampled_from(NAMED[:2]), st.integers(1, 3))
def test_no_partition_beats_the_lower_bound(G, objective, k):
    best = min(loss(nxs.cut_scores(G, labels), objective) for labels in all_partitions(len(G), k))
    bound = nxs.partition(G, k, objective=objective).lower_bound
    values = nxs.spectrum(G, k, normalized=objective == "normalized_cut").values
    assert 0 <= bound <= best
    assert bound == pytest.approx(values.sum(), abs=1e-9)


@settings(max_examples=200)
@given(graphs(most=14, connected=True))
def test_the_unconstrained_cut_is_the_minimum(G):
    assert nxs.bisect(G, objective="cut").scores.cut == pytest.approx(nx.stoer_wagner(G)[0])


def test_a_minimum_cut_that_is_no_single_node():
    G = nx.disjoint_union(
        nx.random_regular_graph(6, 600, 0), nx.grid_2d_graph(20, 20, periodic=True)
    )
    G.add_edges_from([(0, 600), (1, 700), (2, 800)])
    assert nxs.bisect(G, objective="cut").scores.cut == 3


@pytest.mark.parametrize("objective", ["community", "normalized_cut", "ratio_cut", "conductance"])
@pytest.mark.parametrize("seed", range(5))
def test_a_repeated_fiedler_value_still_gives_the_straight_cut(objective, seed):
    assert nxs.bisect(nx.grid_2d_graph(6, 6), objective=objective, seed=seed).scores.cut == 6
    assert nxs.bisect(nx.hypercube_graph(4), objective=objective, seed=seed).scores.cut == 8


def test_lollipop():
    found = nxs.bisect(nx.lollipop_graph(10, 20), objective="normalized_cut")
    assert found.scores.normalized_cut == pytest.approx(1 / 91 + 1 / 39)


@pytest.mark.parametrize("objective", ["community", "normalized_cut"])
def test_the_ladder_that_misleads_the_fiedler_vector(objective):
    G = nx.ladder_graph(40)
    G.remove_edges_from((rung, rung + 40) for rung in range(20))
    assert nxs.bisect(G, objective=objective).scores.normalized_cut == pytest.approx(
        1 / 39 + 1 / 157
    )


@pytest.mark.parametrize("effort", list(EFFORTS)[1:])
def test_a_balanced_cut_of_a_grid_is_straight(effort):
    found = nxs.bisect(nx.grid_2d_graph(30, 50), objective="cut", imbalance=0, effort=effort)
    assert found.scores.cut == 30 and found.scores.sizes.tolist() == [750, 750]


@pytest.mark.parametrize("method", ["kway", "recursive"])
def test_a_large_grid_falls_into_near_squares(method):
    found = nxs.partition(
        nx.grid_2d_graph(120, 120), 4, objective="cut", imbalance=0.03, method=method
    )
    assert found.scores.cut <= 1.05 * 240


@pytest.mark.parametrize("objective", ["normalized_cut", "community"])
def test_coarsening_leaves_enough_nodes_when_one_holds_all_the_volume(objective):
    G = nx.star_graph(3000)
    G.add_edge(1, 1, weight=1e12)
    assert nxs.partition(G, 5, objective=objective, effort="high").k == 5


@pytest.mark.parametrize("method", ["kway", "recursive"])
def test_a_scattered_mesh_is_renumbered_and_mapped_back(monkeypatch, method):
    monkeypatch.setattr(divide, "SCATTERED_NODES", 0)
    shuffle = np.random.default_rng(0).permutation(3000)
    A = nxs.adjacency(nx.grid_2d_graph(20, 150))[shuffle][:, shuffle]
    assert nxs.partition(A, 4, method=method).scores.cut == 60


def test_a_size_limit_cuts_a_component_only_where_it_must():
    G = nx.disjoint_union_all(map(nx.path_graph, [60, 20, 20]))
    assert nxs.bisect(G, objective="cut", imbalance=0.2).scores.cut == 0
    assert nxs.bisect(G, objective="cut", imbalance=0).scores.cut == 1


def test_the_median_split_stays_even_under_refinement():
    sizes = nxs.bisect(nx.lollipop_graph(10, 20), split="median").scores.sizes
    np.testing.assert_array_equal(sizes, [15, 15])

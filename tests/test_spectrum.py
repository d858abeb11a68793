import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import nx_spectral as nxs
from nx_spectral.eigen import solve

from .helpers import ALL_KINDS, bridged, dense_spectrum, glued_graphs, graphs, weighted_path


@pytest.fixture(params=["default", "filter", "multigrid", "graded"])
def solver(request, monkeypatch):
    """Send even small graphs to each iterative method in turn."""
    if request.param != "default":
        monkeypatch.setattr(solve, "DENSE_NODES", 30)
        monkeypatch.setattr(solve, "MULTIGRID_HOPS", np.inf if request.param == "filter" else 0)
    if request.param == "graded":
        monkeypatch.setattr(solve, "solve_by_multigrid", lambda *_: None)
        monkeypatch.setattr(solve, "solve_filtered", lambda *_: None)


def values(G, k, normalized=False):
    return nxs.spectrum(G, k, normalized=normalized).values


@pytest.mark.parametrize("n", [50, 3000, 200_000])
def test_path(n):
    assert values(nx.path_graph(n), 2)[1] == pytest.approx(
        4 * np.sin(np.pi / 2 / n) ** 2, rel=1e-6, abs=0
    )


@pytest.mark.parametrize("d", [7, 11])
def test_hypercube_keeps_its_repeats(solver, d):
    np.testing.assert_allclose(values(nx.hypercube_graph(d), 8), [0] + [2] * 7, rtol=1e-6)


@pytest.mark.parametrize("n", [100, 2000])
def test_cycle(solver, n):
    expected = 2 - 2 * np.cos(2 * np.pi * np.array([0, 1, 1, 2, 2]) / n)
    np.testing.assert_allclose(values(nx.cycle_graph(n), 5), expected, rtol=1e-6)


@pytest.mark.parametrize("n", [20, 400])
def test_copies_of_a_path(solver, n):
    found = values(nx.disjoint_union_all([nx.path_graph(n)] * 8), 10)
    np.testing.assert_allclose(found, [0] * 8 + [2 - 2 * np.cos(np.pi / n)] * 2, rtol=1e-6)


@pytest.mark.parametrize(
    ("G", "expected"), [(nx.complete_graph(400), 400), (nx.star_graph(2000), 1)], ids=["K", "star"]
)
def test_a_value_repeated_past_the_block(solver, G, expected):
    np.testing.assert_allclose(values(G, 5)[1:], expected, rtol=1e-6)


@pytest.mark.parametrize("unit", [1e-9, 1e-200, 1e200])
def test_the_unit_of_weight_scales_the_values(solver, unit):
    found = nxs.spectrum(nx.karate_club_graph(), 2, normalized=False, weight=lambda *_: unit)
    assert found.values[1] == pytest.approx(0.468525227 * unit, rel=1e-6, abs=0)


def test_weights_24_orders_apart():
    found = nxs.spectrum(weighted_path([1e12, 1e6, 1e-12, 1e-6, 1]), 6, normalized=False)
    np.testing.assert_allclose(found.values, [0, 2e-12 / 3, 1.5e-6, 2, 1.5e6, 2e12], rtol=2e-6)
    assert np.sign(found.vectors[:, 1]).tolist() == [-1, -1, -1, 1, 1, 1]


@pytest.mark.parametrize("normalized", [False, True])
def test_weights_24_orders_apart_on_a_large_graph(normalized):
    G = weighted_path(np.repeat([1e12, 1e6, 1e-12, 1e-6, 1], [400, 400, 1, 400, 400]))
    found = nxs.spectrum(G, 2, normalized=normalized)
    mass = np.array(list(nxs.weighted_degree(G).values())) if normalized else np.ones(len(G))
    rigid_halves = 1e-12 * (1 / mass[:801].sum() + 1 / mass[801:].sum())
    assert found.values[1] == pytest.approx(rigid_halves, rel=1e-3, abs=0)
    assert np.ptp(found.vectors[:801, 1]) < 1e-3 * np.ptp(found.vectors[:, 1])


@pytest.mark.parametrize("weight", [1e-13, 1e-17])
@pytest.mark.parametrize(
    "half", [nx.complete_graph(5), nx.random_regular_graph(6, 500, 1), nx.grid_2d_graph(20, 40)]
)
def test_a_thin_bridge(solver, weight, half):
    found = nxs.spectrum(bridged(weight, half), 2, normalized=False)
    assert found.values[1] == pytest.approx(2 * weight / len(half), rel=1e-6, abs=0)
    assert (np.sign(found.vectors[:, 1]) == np.repeat([-1, 1], len(half))).all()


@pytest.mark.parametrize("n", [8, 500])
def test_the_normalized_vector_of_a_path(solver, n):
    vector = nxs.fiedler_vector(nx.path_graph(n))
    np.testing.assert_allclose(
        vector / vector[0], np.cos(np.pi * np.arange(n) / (n - 1)), atol=1e-5
    )


def test_a_tight_cluster_of_values_far_from_zero():
    weights = 10 ** np.random.default_rng(0).uniform(-1, 1, 10_000)
    found = values(nx.Graph((0, leaf, {"weight": w}) for leaf, w in enumerate(weights, 1)), 6)
    lightest = np.sort(weights)  # a star's eigenvalues interlace its weights
    assert (lightest[:5] < found[1:]).all() and (found[1:] < lightest[1:6]).all()


def check_against_lapack(G, k, normalized):
    found = nxs.spectrum(G, k, normalized=normalized)
    expected = dense_spectrum(G, normalized)
    np.testing.assert_allclose(
        found.values, expected[:k], rtol=1e-6, atol=1e-13 * (expected[-1] + 1)
    )
    assert np.count_nonzero(found.values == 0) == min(
        k, nx.number_connected_components(nx.Graph(G))
    )
    degree = nxs.adjacency(G).sum(axis=1)
    mass = np.where(degree > 0, degree, 1) if normalized else np.ones(len(G))
    F = found.vectors
    np.testing.assert_allclose(F.T @ (mass[:, None] * F), np.eye(k), atol=1e-8)
    residual = (nxs.laplacian(G) @ F - mass[:, None] * F * found.values) / np.sqrt(mass)[:, None]
    assert (
        np.linalg.norm(residual, axis=0) <= (found.residuals + 1e-12) * (degree / mass).max() * 1.01
    ).all()
    assert all(column[np.flatnonzero(column)[0]] < 0 for column in F.T)


@pytest.mark.parametrize("weight", [1e-7, 1e-4, 1e-2])
def test_a_value_that_lives_on_an_eliminated_node(weight):
    G = nx.path_graph(1200)
    G.add_edge(601, "leaf", weight=weight)
    check_against_lapack(G, 6, normalized=False)


@given(graphs(kinds=ALL_KINDS, loops=True), st.booleans())
def test_small_graphs_against_lapack(G, normalized):
    check_against_lapack(G, len(G), normalized)


@settings(max_examples=25)
@given(G=glued_graphs(), k=st.sampled_from([2, 5, 8, 20]), normalized=st.booleans())
def test_glued_graphs_against_lapack(solver, G, k, normalized):
    check_against_lapack(G, k, normalized)


@pytest.mark.parametrize("tol", [1e-3, 1e-8, 1e-12])
def test_tol_bounds_the_residuals(solver, tol):
    found = nxs.spectrum(nx.barabasi_albert_graph(1000, 3, 0), 6, tol=tol)
    assert found.residuals.max() <= tol


def test_the_fiedler_vector_of_a_disconnected_graph_and_its_storage():
    G = nx.Graph([(0, 1), (1, 2), (3, 4)])
    vector = nxs.fiedler_vector(G, normalized=False, store_as="spectral")
    np.testing.assert_allclose(vector * np.sqrt(30), [-2, -2, -2, 3, 3])
    assert G.nodes[4] == {"spectral_fiedler": vector[4]}


@pytest.mark.parametrize(
    "options", [{"k": 0}, {"k": 4}, {"k": 1.5}, {"k": 2, "tol": 0}, {"k": 2, "seed": "a"}]
)
def test_bad_options(options):
    with pytest.raises(nxs.InputError, match=list(options)[-1]):
        nxs.spectrum(nx.path_graph(3), **options)

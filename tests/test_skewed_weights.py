"""Weights many orders apart, against closed forms and LAPACK."""

import networkx as nx
import numpy as np
import pytest
from scipy import linalg

import nx_spectral as nxs
from nx_spectral.eigen import solve

from .helpers import bridged, dense_spectrum, weighted_path


def with_some(G, count, weight):
    edges = list(G.edges)
    for place in np.random.default_rng(0).choice(len(edges), count, replace=False):
        G.edges[edges[place]]["weight"] = weight
    return G


def with_lognormal(G, sigma):
    weights = np.random.default_rng(0).lognormal(0, sigma, len(G.edges))
    nx.set_edge_attributes(G, dict(zip(G.edges, weights.tolist(), strict=True)), "weight")
    return G


def masses(G, normalized):
    return nx.to_numpy_array(G).sum(axis=1) if normalized else np.ones(len(G))


def values_from_the_inverse(G, normalized):
    """The values after zero, from the largest of L⁺. It is built from positive terms alone, so
    the lowest values keep the digits that LAPACK would lose on L."""
    mass = masses(G, normalized)
    order = np.argsort(mass)
    mass, W, n = mass[order], nx.to_numpy_array(G)[order][:, order], len(G)
    lower, pivots = np.eye(n - 1), np.zeros(n - 1)
    for node in range(n - 1):
        edges = W[node, node + 1 :]
        pivots[node] = edges.sum()
        lower[node + 1 :, node] = -edges[:-1] / pivots[node]
        W[node + 1 :, node + 1 :] += np.outer(edges, edges / pivots[node])
    half = np.zeros((n - 1, n))
    half[:, :-1] = linalg.solve_triangular(lower, np.eye(n - 1), lower=True)
    half -= (half @ mass / mass.sum())[:, None]
    return linalg.svdvals(half * np.sqrt(mass) / np.sqrt(pivots)[:, None]) ** -2


SKEWED = {
    "cycle": with_some(nx.cycle_graph(900), 18, 1e-12),
    "wheel": with_some(nx.wheel_graph(610), 3, 1e9),
    "stiff wheel": with_some(nx.wheel_graph(400), 40, 1e12),
    "cliques": with_some(nx.ring_of_cliques(40, 10), 900, 1e-9),
    "expander": with_some(nx.random_regular_graph(8, 400, 0), 80, 1e12),
    "grid": with_lognormal(nx.grid_2d_graph(20, 20), 10),
    "tree": with_lognormal(nx.random_labeled_tree(400, seed=0), 10),
    "hubs": with_lognormal(nx.barabasi_albert_graph(400, 3, 0), 10),
    "small": with_some(nx.cycle_graph(200), 8, 1e30),
}


@pytest.mark.parametrize("normalized", [False, True])
@pytest.mark.parametrize("name", SKEWED)
def test_the_values_have_six_digits(name, normalized):
    G = SKEWED[name]
    found, mass = nxs.spectrum(G, 6, normalized=normalized), masses(G, normalized)
    expected, by_lapack = values_from_the_inverse(G, normalized), dense_spectrum(G, normalized)
    np.testing.assert_allclose(found.values[1:], expected[:5], rtol=1e-6)
    np.testing.assert_allclose(found.values, by_lapack[:6], rtol=1e-6, atol=1e-14 * by_lapack[-1])
    np.testing.assert_allclose(found.vectors.T * mass @ found.vectors, np.eye(6), atol=1e-8)


@pytest.mark.parametrize("name", ["cycle", "wheel", "cliques", "grid"])
def test_every_function_gets_the_second_pair(name):
    G = SKEWED[name]
    W, degree = nx.to_numpy_array(G), masses(G, True)
    for f in nxs.fiedler_vector(G), nxs.embed(G)[:, 0]:
        quotient = (W * (f[:, None] - f) ** 2).sum() / 2 / (degree @ f**2)
        assert quotient == pytest.approx(values_from_the_inverse(G, True)[0], rel=1e-6, abs=0)
    assert nx.algebraic_connectivity(G, backend="spectral") == pytest.approx(
        values_from_the_inverse(G, False)[0], rel=1e-6, abs=0
    )


def test_a_partition_cuts_only_the_faint_edges():
    found = nxs.partition(SKEWED["cycle"], 5, objective="normalized_cut", store_as=None)
    assert found.scores.cut == pytest.approx(5e-12, rel=1e-9, abs=0)
    expected = values_from_the_inverse(SKEWED["cycle"], True)[:4].sum()
    assert 0 <= found.lower_bound <= expected <= found.scores.normalized_cut


def test_a_large_ring_of_rigid_arcs():
    weights = np.where(np.arange(30_000) % 50, 1e6, 1e-12)
    G = nx.relabel_nodes(weighted_path(weights), {30_000: 0})
    expected = 4e-12 / 50 * np.sin(np.pi * np.array([0, 1, 1, 2]) / 600) ** 2
    np.testing.assert_allclose(nxs.spectrum(G, 4, normalized=False).values, expected, rtol=1e-6)


@pytest.mark.parametrize("k", [3, 150])
def test_a_value_far_under_the_next(k):
    G = bridged(1e-150, nx.hypercube_graph(9))
    expected = np.repeat([0, 2e-150 / 512, 2, 4, 6], [1, 1, 18, 72, 168])
    np.testing.assert_allclose(nxs.spectrum(G, k, normalized=False).values, expected[:k], rtol=1e-6)


def test_weights_at_the_end_of_the_floats_do_not_hang_the_coarsening():
    G = with_some(nx.random_regular_graph(8, 400, 0), 1440, 5e-324)
    try:
        found = nxs.spectrum(G, 3, normalized=False).values
    except nxs.ConvergenceError:
        return
    np.testing.assert_allclose(found, dense_spectrum(G, False)[:3], atol=1e-13)


def test_lapacks_drowned_values_are_solved_again():
    G = SKEWED["cycle"]
    found, expected = nxs.spectrum(G, 200).values, values_from_the_inverse(G, True)
    np.testing.assert_allclose(found[1:], expected[:199], rtol=1e-6)


def test_an_error_advises_tol_only_to_a_caller_who_gave_one(monkeypatch):
    for budget in "FILTER_PRODUCTS", "LAST_FILTER_PRODUCTS", "LOBPCG_STEPS", "GRADED_STEPS":
        monkeypatch.setattr(solve, budget, 0)
    G = nx.random_regular_graph(6, 900, 0)
    with pytest.raises(nxs.ConvergenceError, match="larger tol"):
        nxs.spectrum(G, 4, tol=1e-9)
    for function in nxs.fiedler_vector, nxs.embed, nxs.bisect, nxs.partition:
        with pytest.raises(nxs.ConvergenceError, match=r"^(?!.*tol)"):
            function(G)

"""What the layout shows must be in the edges."""

import io

import networkx as nx
import numpy as np
import pytest
from matplotlib.figure import Figure
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist, pdist

import nx_spectral as nxs

from .helpers import planted, run_python


def laid_out(G, **options):
    return np.array(list(nxs.layout(G, **options).values()))


def drawn(G, **options):
    """The ends of the edges in the picture."""
    edges = nxs.draw(G, Figure().subplots(), **options).collections[0].get_segments()
    return np.array(edges)


def exported(G, **options):
    nxs.write_gexf(G, file := io.BytesIO(), **options)
    looks = nx.read_gexf(io.BytesIO(file.getvalue())).nodes(data="viz")
    return np.array([(viz["position"]["x"], viz["position"]["y"]) for _, viz in looks])


def share_alike(points, labels):
    return np.mean(labels[KDTree(points).query(points, 6)[1][:, 1:]] == labels[:, None])


@pytest.mark.parametrize("n", [200, 1000])
def test_coin_flips_stay_mixed_unless_they_are_pulled_apart(n):
    G, flips = nx.gnm_random_graph(n, 4 * n, seed=0), np.random.default_rng(n).integers(2, size=n)
    nx.set_node_attributes(G, dict(enumerate(flips.tolist())), "spectral_cluster")
    for points in laid_out(G), exported(G), exported(G, groups=flips):
        assert share_alike(points, flips) == pytest.approx(0.5, abs=0.07)
    for points in laid_out(G, groups=flips), exported(G, separate_groups=True):
        assert share_alike(points, flips) > 0.95


@pytest.mark.parametrize("G", [nx.gnm_random_graph(300, 900, seed=1), nx.grid_2d_graph(20, 20)])
def test_stored_groups_move_no_node(G):
    points, edges = laid_out(G), drawn(G)
    nxs.partition(G, 4)
    np.testing.assert_array_equal(laid_out(G), points)
    np.testing.assert_array_equal(drawn(G), edges)
    np.testing.assert_allclose(exported(G), 1000 * points, atol=1e-3)
    assert not np.allclose(drawn(G, separate_groups=True), edges)


@pytest.mark.parametrize("sizes", [[40] * 4, [500] * 6, [900, 300, 100]])
def test_planted_groups_stand_apart(sizes):
    G, truth = planted(sizes, 10, 3)
    points = laid_out(G)
    assert share_alike(points, truth) > 0.95
    groups = [points[truth == group] for group in range(len(sizes))]
    centres = np.array([group.mean(axis=0) for group in groups])
    radii = np.array([np.median(cdist(group, [group.mean(axis=0)])) for group in groups])
    assert (cdist(centres, centres) > 1.5 * (radii + radii[:, None]))[
        ~np.eye(len(sizes), dtype=bool)
    ].all()


@pytest.mark.parametrize("isolated", [0, 5000])
def test_a_grid_unfolds(isolated):
    G = nx.grid_2d_graph(40, 40)
    true = np.array(G)
    G.add_nodes_from(range(isolated))
    assert np.corrcoef(pdist(laid_out(G)[:1600]), pdist(true))[0, 1] > 0.95


def test_a_small_grid_is_never_twisted():
    G = nx.grid_2d_graph(12, 12)
    for seed in range(10):
        assert np.corrcoef(pdist(laid_out(G, seed=seed)), pdist(np.array(G)))[0, 1] > 0.95


def test_components_neither_overlap_nor_squash_the_largest():
    main = nx.gnm_random_graph(400, 4000, seed=0)
    G = nx.disjoint_union_all([main, *[nx.complete_graph(4)] * 20, nx.empty_graph(100)])
    points = laid_out(G)
    assert np.ptp(points[:400], axis=0).min() > 1.2
    component = np.repeat(np.arange(21), [400] + [4] * 20)
    nearest = KDTree(points).query(points[:480], [2])[1][:, 0]
    assert nearest.max() < 480 and (component[nearest] == component).all()


def test_a_given_group_stays_together_across_components():
    G, labels = nx.disjoint_union_all([nx.path_graph(2)] * 60), np.arange(120) // 2 % 3
    assert share_alike(laid_out(G, groups=labels), labels) > 0.9


def test_threads_change_no_position(monkeypatch):
    G, results = nx.gnm_random_graph(9000, 70_000, seed=0), []
    for threads in "1", "3":
        monkeypatch.setenv("NUMBA_NUM_THREADS", threads)
        results.append(laid_out(G))
    np.testing.assert_array_equal(*results)


def test_a_small_graph_needs_no_compiler():
    script = "import sys, networkx as nx, nx_spectral as nxs; nxs.layout(nx.karate_club_graph())"
    assert "False" in run_python(f"{script}; print('numba' in sys.modules)")

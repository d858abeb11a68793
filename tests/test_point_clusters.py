"""Clusters in points as people have them: real tables, copies, outliers and overlap."""

import pickle

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn import cluster, datasets
from sklearn.metrics import adjusted_mutual_info_score as ami
from sklearn.metrics import adjusted_rand_score as ari
from sklearn.metrics import pairwise_distances_argmin
from sklearn.metrics.pairwise import cosine_similarity

import nx_spectral as nxs
from benchmarks import tables

REAL = {name: (X, truth) for name, X, truth in tables.real_tables()}


def clusters(X, k, **options):
    return nxs.SpectralClustering(k, **options).fit_predict(X)


def scikit_learn(X, k):
    return cluster.SpectralClustering(k, affinity="nearest_neighbors", random_state=0).fit_predict(
        X
    )


def apart(sizes, places, dim):
    truth = np.repeat(np.arange(len(sizes)), sizes)
    X = np.random.default_rng(0).normal(size=(len(truth), dim))
    X[:, 0] += np.array(places)[truth]
    return X, truth


@pytest.mark.parametrize("k", [2, None])
@pytest.mark.parametrize(("size", "dim"), [(300, 10), (300, 192), (3000, 2)])
def test_a_small_far_blob_is_a_cluster(k, size, dim):
    X, truth = apart([size, 20], [0, 100], dim)
    np.testing.assert_array_equal(clusters(X, k), truth)


@pytest.mark.parametrize(
    ("n", "dim"), [(300, 20), (100, 5), (2000, 2), (300, 192), (300, 1), (1000, 1)]
)
@pytest.mark.parametrize("narrowest", [1, 0.2])
def test_one_blob_is_one_cluster(n, dim, narrowest):
    X = np.random.default_rng(n).normal(size=(n, dim)) * np.geomspace(1, narrowest, dim)
    assert not clusters(X, None).any()


@pytest.mark.parametrize("name", ["iris", "wine", "breast cancer"])
def test_real_tables(name):
    X, truth = REAL[name]
    k = truth.max() + 1
    assert ari(truth, clusters(X, k)) >= ari(truth, scikit_learn(X, k))


@pytest.mark.filterwarnings("ignore:Graph is not fully")
def test_generated_tables():
    rng, leads = np.random.default_rng(0), []
    for kind in tables.SEPARATIONS:
        for dim in 3, 12:
            X, truth = tables.generated_table(kind, 500, dim, 3, rng)
            leads.append(ami(truth, clusters(X, 3)) - ami(truth, scikit_learn(X, 3)))
    assert np.mean(leads) > 0.02 and min(leads) > -0.07


def test_the_border_of_overlapping_blobs_is_near_the_ideal_one():
    centres = [[0, 0], [3.5, 0], [0, 3.5]]
    X = datasets.make_blobs(1500, centers=centres, random_state=0)[0]
    assert ari(pairwise_distances_argmin(X, centres), clusters(X, 3)) > 0.95


@pytest.mark.parametrize("shares", [[1 / 3] * 3, [0.7, 0.2, 0.1]])
def test_copies_count_in_a_survey(shares):
    rng = np.random.default_rng(0)
    truth = rng.choice(3, 3000, p=shares)
    X = np.repeat(np.eye(3, dtype=bool), 2, axis=1)[truth] ^ (rng.random((3000, 6)) < 0.05)
    k_means = cluster.KMeans(3, n_init=5, random_state=0).fit_predict(X)
    assert ari(truth, clusters(X, 3)) > ari(truth, k_means) - 0.02


def test_a_pile_of_copies_takes_no_cluster():
    X, truth = apart([200] * 3, [0, 6, 12], 2)
    assert ari(truth, clusters(np.r_[X, [X[0]] * 100], 3)[:600]) > 0.97


def test_size_limits_count_copies():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(100, 2))
    some_twice = np.r_[X, X[rng.integers(40, size=100)]]
    assert np.bincount(clusters(some_twice, 2, imbalance=0)).tolist() == [100, 100]
    piled = np.r_[X, [X[0]] * 100]
    with pytest.raises(nxs.InputError, match=r"copies.*raise imbalance"):
        clusters(piled, 2, imbalance=0)
    assert np.bincount(clusters(piled, 2, imbalance=0.2)).max() <= 120


def test_the_near_blobs_go_together_on_every_path(tmp_path):
    from nx_spectral.cli.main import main

    X, truth = apart([100, 90, 30], [0, 20, 1000], 2)
    source, result = tmp_path / "points.csv", tmp_path / "groups.csv"
    pd.DataFrame(X, columns=["x", "y"]).to_csv(source, index=False)
    main(["partition", str(source), "--points", "-k", "2", "-o", str(result)])
    p = nxs.partition(nxs.graph_from_points(X), 2)
    for labels in clusters(X, 2), p.array, pd.read_csv(result)["spectral_cluster"]:
        np.testing.assert_array_equal(labels, truth // 2)
    assert not p.fragments
    np.testing.assert_array_equal(clusters(X, 2, imbalance=1), truth // 2)


@settings(max_examples=20)
@given(
    st.integers(0, 99),
    st.sampled_from(list(tables.SEPARATIONS)),
    st.sampled_from([None, 2, 5]),
    st.sampled_from([{}, {"n_neighbors": 3}, {"edges": "mutual"}, {"metric": "cosine"}]),
)
def test_the_estimator_and_the_graph_agree(seed, kind, k, options):
    rng = np.random.default_rng(seed)
    X = tables.generated_table(kind, 120, 3, 3, rng)[0][rng.integers(120, size=150)]
    G = nxs.graph_from_points(pd.DataFrame(X, rng.permutation(150)), seed=seed, **options)
    labels = clusters(X, k, random_state=seed, **options)
    assert ari(labels, nxs.partition(G, k, seed=seed).array) == 1
    assert k in (None, labels.max() + 1)
    assert (pd.Series(labels).groupby([*X.T]).nunique() == 1).all()


def test_with_k_free_each_cluster_is_connected():
    G = nxs.graph_from_points(REAL["wine"][0])
    p = nxs.partition(G)
    assert p.k == 3 and all(nx.is_connected(G.subgraph(group)) for group in p.communities)
    assert all(len(other.array) == len(G) and other.k != 3 for other in p.alternatives)


def test_copies_of_the_graph_remember_its_points():
    X = REAL["breast cancer"][0]
    G, labels = nxs.graph_from_points(X), clusters(X, 2)
    for H in (
        G.to_undirected(),
        nx.relabel_nodes(G, str),
        pickle.loads(pickle.dumps(G)),
        nxs.prepare(G),
    ):
        np.testing.assert_array_equal(nxs.partition(H, 2).array, labels)


def test_without_its_points_the_graph_still_resists_outliers(tmp_path):
    X, truth = REAL["breast cancer"]
    G = nxs.graph_from_points(X)
    nx.write_graphml(G, tmp_path / "points.graphml")
    saved = nx.read_graphml(tmp_path / "points.graphml")
    for H in saved, G.subgraph(range(550)):
        assert ari(truth[list(map(int, H))], nxs.partition(H, 2).array) > 0.7


def test_an_edited_graph_is_cut_by_its_edges():
    G = nxs.graph_from_points(apart([50, 50], [0, 8], 2)[0])
    G.add_node("alone")
    assert nxs.partition(G, 2).fragments == [{"alone"}]
    G.remove_node("alone")
    G.clear_edges()
    for parity in 0, 1:
        nx.add_cycle(G, range(parity, 100, 2))
    assert nxs.partition(G, 2).array.tolist() == [0, 1] * 50


@pytest.mark.parametrize("dtype", [np.float64, np.float32])
def test_distances_that_rounding_made_negative(dtype):
    X, truth = datasets.make_blobs(90, 8, random_state=0)
    D = 1 - cosine_similarity(X.astype(dtype))
    assert D.min() < 0
    assert ari(truth, clusters(D, 3, metric="precomputed")) == 1 and D.min() < 0
    with pytest.raises(nxs.InputError, match="Negative"):
        clusters(D - 0.01, 3, metric="precomputed")


@pytest.mark.parametrize("seed", range(3))
def test_thin_shapes_of_few_points(seed):
    for X, truth in (
        datasets.make_moons(50, noise=0.05, random_state=seed),
        datasets.make_circles(100, noise=0.03, factor=0.5, random_state=seed),
    ):
        assert ari(truth, clusters(X, 2)) > 0.9


@pytest.mark.parametrize("rows", [1, 5])
def test_equal_rows_are_one_cluster(rows):
    assert clusters(np.ones((rows, 2)), None).tolist() == [0] * rows

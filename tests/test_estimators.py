import networkx as nx
import numpy as np
import pytest
from scipy.spatial.distance import cdist
from scipy.stats import spearmanr
from sklearn import datasets
from sklearn.metrics import adjusted_mutual_info_score as ami
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import kneighbors_graph
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import nx_spectral as nxs

X, TRUTH = datasets.make_moons(400, noise=0.05, random_state=0)


def test_a_grid_search_over_a_pipeline_builds_no_graph(monkeypatch):
    monkeypatch.setattr(nx.Graph, "__init__", None)
    pipeline = make_pipeline(StandardScaler(), nxs.SpectralClustering())
    grid = {"spectralclustering__n_clusters": [2, 3], "spectralclustering__n_neighbors": [10, 14]}
    search = GridSearchCV(pipeline, grid, scoring="adjusted_rand_score", cv=3, error_score="raise")
    assert search.fit(X, TRUTH).best_score_ > 0.97
    assert search.best_params_["spectralclustering__n_clusters"] == 2


@pytest.mark.parametrize(
    ("options", "describe"),
    [
        ({}, lambda new, known: new),
        ({"affinity": "rbf", "gamma": 50, "assign_labels": "cluster_qr"}, lambda new, known: new),
        ({"affinity": "laplacian", "gamma": 20}, lambda new, known: new),
        ({"affinity": "precomputed"}, lambda new, known: np.exp(-50 * cdist(new, known) ** 2)),
        ({"affinity": "precomputed_nearest_neighbors"}, cdist),
    ],
)
def test_predict_under_each_affinity(options, describe):
    known, new = X[:300], X[300:]
    model = nxs.SpectralClustering(2, **options).fit(describe(known, known))
    assert ami(TRUTH, np.r_[model.labels_, model.predict(describe(new, known))]) == 1
    np.testing.assert_array_equal(model.predict(describe(known, known)), model.labels_)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.EfficiencyWarning")
def test_sparse_distances():
    distances = kneighbors_graph(X, 15, mode="distance")
    model = nxs.SpectralClustering(2, affinity="precomputed_nearest_neighbors")
    assert ami(TRUTH, model.fit_predict(distances)) == 1


def test_the_graph_and_its_eigenvalues():
    model, G = nxs.SpectralClustering(4).fit(X), nxs.graph_from_points(X)
    np.testing.assert_allclose(model.affinity_matrix_.toarray(), nx.to_numpy_array(G))
    np.testing.assert_allclose(model.eigenvalues_, nxs.spectrum(G, 4).values, rtol=1e-6)


@pytest.mark.parametrize("k", [2, 3, 7])
def test_the_number_of_clusters_is_chosen(k):
    points, truth = datasets.make_blobs(150 * k, centers=7 * np.eye(k), random_state=0)
    model = nxs.SpectralClustering(None).fit(points)
    assert model.n_clusters_ == k and ami(truth, model.labels_) > 0.98


def test_components_too_many_go_with_the_nearest():
    points, truth = datasets.make_blobs(
        [100, 90, 30, 20], centers=[[0], [20], [200], [230]], random_state=0
    )
    np.testing.assert_array_equal(nxs.SpectralClustering(2).fit_predict(points), truth // 2)


def test_the_swiss_roll_is_unrolled_for_new_points_too():
    points, along = datasets.make_swiss_roll(2500, random_state=0)
    model = nxs.SpectralEmbedding().fit(points[:2000])
    coordinates = np.vstack([model.embedding_, model.transform(points[2000:])])
    assert abs(spearmanr(coordinates[:, 0], along).statistic) > 0.99
    np.testing.assert_allclose(model.transform(points[:2000]), model.embedding_)
    assert 0 < model.eigenvalues_[0] < model.eigenvalues_[1]

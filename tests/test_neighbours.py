"""The approximate search, against brute force."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.cluster import SpectralClustering
from sklearn.metrics import adjusted_mutual_info_score as ami

import nx_spectral as nxs
from benchmarks.tables import embedded_clusters
from nx_spectral.points import cells, neighbours
from nx_spectral.points.table import FLOATS, read_points

X, TRUTH = embedded_clusters(1500, 40, 5, curved=True)


@pytest.fixture(autouse=True)
def small_cells(monkeypatch):
    monkeypatch.setattr(neighbours, "EXACT_WORK", 0)
    monkeypatch.setattr(cells, "CELL_POINTS", 50)


def nearest(points, metric="euclidean", count=10):
    space = neighbours.Space(points, metric, 0)
    assert space.uses_cells
    return space.nearest(count)


def recall(D, others):
    np.fill_diagonal(D := D.copy(), np.inf)
    last = np.sort(D)[:, [others.shape[1] - 1]]
    return (np.take_along_axis(D, others, 1) <= last).mean()


@pytest.mark.parametrize("metric", ["euclidean", "cosine", "correlation", "cityblock"])
def test_most_neighbours_are_found_at_their_true_distances(metric):
    D, (distances, others) = cdist(X, X, metric), nearest(X, metric)
    assert recall(D, others) > 0.93 and (np.diff(np.sort(others)) > 0).all()
    np.testing.assert_allclose(distances, np.take_along_axis(D, others, 1), rtol=1e-4)


@pytest.mark.parametrize(("scale", "gap"), [(1e-100, 0), (1e100, 0), (1, 1e7)])
def test_single_precision_loses_nothing_to_scale_or_far_clusters(scale, gap):
    points = X.astype(float) * scale + gap * TRUTH[:, None]
    assert recall(cdist(points, points), nearest(points)[1]) > 0.93


@pytest.mark.parametrize(
    ("metric", "points"),
    [
        ("sqeuclidean", X.astype(float) * 1e-50),
        ("hamming", (10 * X).round().astype(float) * 1e-60),
        ("cosine", X * np.float32(1e25)),
    ],
    ids=["squares", "hamming", "cosine"],
)
def test_metrics_that_do_not_follow_the_scale(metric, points):
    assert (
        recall(cdist(points, points, metric), nearest(read_points(points, FLOATS), metric)[1]) > 0.9
    )


@pytest.mark.parametrize("metric", ["euclidean", "sqeuclidean"])
def test_one_absurd_cell(metric):
    points = X.astype(float)
    points[0, 0] = 1e30
    others = nearest(points, metric)[1]
    assert others.min() >= 0 and recall(cdist(points, points)[1:, 1:], others[1:] - 1) > 0.93


def test_more_neighbours_than_the_probed_cells_hold(monkeypatch):
    monkeypatch.setattr(cells, "MOST_PROBES", 1)
    assert recall(cdist(X, X), nearest(X, count=300)[1]) == pytest.approx(1, abs=1e-4)


def test_a_row_of_zeros_is_no_ones_neighbour_by_angle():
    assert 0 not in nearest(np.r_[0 * X[:1], X], "cosine")[1]


def test_threads_change_nothing_and_the_input_stays(monkeypatch):
    before, found = X.copy(), []
    peer = SpectralClustering(5, affinity="nearest_neighbors", random_state=0)
    for threads in "1", "3":
        monkeypatch.setenv("NUMBA_NUM_THREADS", threads)
        found.append(nxs.SpectralClustering(5).fit(X))
    assert (found[0].affinity_matrix_ != found[1].affinity_matrix_).nnz == 0
    assert (found[0].labels_ == found[1].labels_).all() and (before == X).all()
    assert ami(TRUTH, found[0].labels_) > ami(TRUTH, peer.fit_predict(X))
    assert (found[0].predict(X) == found[0].labels_).all()

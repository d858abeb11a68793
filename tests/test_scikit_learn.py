"""A user of scikit-learn changes the import."""

import inspect

import networkx as nx
import numpy as np
import pytest
from scipy import sparse
from sklearn import cluster, datasets, manifold
from sklearn.metrics import adjusted_rand_score as ari
from sklearn.metrics.pairwise import kernel_metrics, pairwise_kernels, rbf_kernel
from sklearn.neighbors import KNeighborsTransformer
from sklearn.pipeline import make_pipeline
from sklearn.utils import estimator_checks as checks

import nx_spectral as nxs
from nx_spectral.cuts.initial import rounding
from nx_spectral.runtime import memory, threads

IRIS, SPECIES = datasets.load_iris(return_X_y=True)  # of which two rows are the same
BLOBS, TRUTH = datasets.make_blobs([70, 50, 30], centers=8 * np.eye(3), random_state=0)
ESTIMATORS = nxs.SpectralClustering, nxs.SpectralEmbedding
PRECOMPUTED = "precomputed", "precomputed_nearest_neighbors"


def overlap(x, y, power=1):
    return np.minimum(x, y).sum() ** power


def bell(x, y):
    return np.exp(-(np.linalg.norm((x - y).toarray() if sparse.issparse(x) else x - y) ** 2))


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("kind", ESTIMATORS)
@pytest.mark.parametrize("affinity", ["nearest_neighbors", *PRECOMPUTED, *kernel_metrics(), None])
def test_scikit_learns_checks(kind, affinity):
    model = kind(affinity=affinity or (bell if kind is nxs.SpectralClustering else rbf_kernel))
    impossible = {"check_clustering": "It fits a table that check_nonsquare_error wants refused."}
    checks.check_estimator(
        model, expected_failed_checks=impossible if affinity in PRECOMPUTED else None
    )
    checks.check_dataframe_column_names_consistency(kind.__name__, model)
    if kind is nxs.SpectralEmbedding:
        checks.check_get_feature_names_out_error(kind.__name__, model)
        checks.check_transformer_get_feature_names_out_pandas(kind.__name__, model)
        checks.check_set_output_transform_pandas(kind.__name__, model)
        checks.check_global_output_transform_pandas(kind.__name__, model)


def test_every_argument_is_accepted():
    nxs.SpectralClustering(**cluster.SpectralClustering().get_params()).fit(BLOBS)
    nxs.SpectralEmbedding(**manifold.SpectralEmbedding().get_params()).fit(BLOBS)
    for theirs in cluster.spectral_clustering, manifold.spectral_embedding:
        ours = inspect.signature(getattr(nxs, theirs.__name__)).parameters.values()
        bare = [parameter.replace(annotation=parameter.empty) for parameter in ours]
        assert bare == list(inspect.signature(theirs).parameters.values())


@pytest.mark.parametrize(
    "options",
    [
        {"affinity": "rbf"},
        {"affinity": "laplacian", "gamma": 0.3},
        {"affinity": "poly", "degree": 2, "coef0": 0.5, "gamma": 0.1},
        {"affinity": "sigmoid", "coef0": 0, "gamma": 0.01},
        {"affinity": "chi2", "kernel_params": {"gamma": 9}},
        {"affinity": "cosine"},
        {"affinity": overlap, "kernel_params": {"power": 2}},
    ],
)
def test_kernels_have_scikit_learns_values(options):
    ours, theirs = (x.SpectralClustering(3, **options).fit(IRIS[::2]) for x in (nxs, cluster))
    np.testing.assert_allclose(ours.affinity_matrix_, theirs.affinity_matrix_)


@pytest.mark.parametrize("kernel", ["linear", "cosine", "poly", "sigmoid", "additive_chi2"])
def test_kernels_that_can_be_negative(kernel):
    points = BLOBS - BLOBS.mean(axis=0)
    assert kernel == "additive_chi2" or pairwise_kernels(points, metric=kernel).min() < 0
    model = nxs.SpectralClustering(3, affinity=kernel).fit(points[::2])
    assert ari(TRUTH[::2], model.labels_) == ari(TRUTH[1::2], model.predict(points[1::2])) == 1
    assert model.affinity_matrix_.min() >= 0


@pytest.mark.parametrize("assign_labels", ["kmeans", "discretize", "cluster_qr"])
@pytest.mark.parametrize("refine", [False, True])
def test_each_rounding_agrees_with_scikit_learns(assign_labels, refine):
    options = {"affinity": "precomputed", "assign_labels": assign_labels, "random_state": 0}
    theirs = cluster.SpectralClustering(3, **options).fit_predict(rbf_kernel(IRIS))
    ours = nxs.SpectralClustering(3, refine=refine, **options).fit_predict(rbf_kernel(IRIS))
    assert ari(theirs, ours) > 0.85


def test_n_components_is_the_number_of_vectors_that_are_rounded():
    """The two lowest vectors of a long grid vary only along it, so they can give only strips."""
    A = nx.to_numpy_array(nx.grid_2d_graph(12, 5))
    options = {"affinity": "precomputed", "objective": "normalized_cut", "refine": False}
    for n_components, strips in (2, True), (12, False):
        labels = nxs.SpectralClustering(6, n_components=n_components, **options).fit_predict(A)
        assert len(set(labels)) == 6
        assert (np.ptp(labels.reshape(12, 5), axis=1) == 0).all() == strips


def test_n_init_multiplies_the_starts(monkeypatch):
    starts, by_kmeans = [], rounding.by_kmeans
    monkeypatch.setattr(
        rounding, "by_kmeans", lambda *a, **k: starts.append(1) or by_kmeans(*a, **k)
    )
    nxs.SpectralClustering(3, n_init=7, refine=False, kernel="self_tuning").fit(IRIS[50:])
    assert len(starts) == 7


@pytest.mark.parametrize(("n_jobs", "count"), [(None, 4), (1, 1), (9, 4), (-1, 4), (-2, 3)])
def test_n_jobs_caps_the_threads(monkeypatch, n_jobs, count):
    monkeypatch.setattr(threads, "_usable_threads", lambda: 4)
    seen = []
    nxs.SpectralEmbedding(
        affinity=lambda X: seen.append(threads.thread_count()) or rbf_kernel(X), n_jobs=n_jobs
    ).fit(IRIS)
    assert seen == [count] and threads.thread_count() == 4


def test_verbose(capsys):
    nxs.SpectralClustering(3, verbose=1).fit(IRIS)
    assert "Building the graph" in capsys.readouterr().err


def test_no_random_state_is_numpys_global_one(monkeypatch):
    def labels(random_state):
        A = nx.to_numpy_array(nx.cycle_graph(40))
        return nxs.spectral_clustering(A, n_clusters=5, random_state=random_state).tolist()

    monkeypatch.setattr(np.random.mtrand, "_rand", np.random.RandomState(3))
    assert labels(None) == labels(np.random.RandomState(3))


def test_gamma_among_neighbours_needs_the_heat_kernel():
    plain, with_gamma = (nxs.SpectralClustering(3, gamma=x).fit(BLOBS) for x in (None, 1.0))
    assert (plain.affinity_matrix_ != with_gamma.affinity_matrix_).nnz == 0


@pytest.mark.parametrize(
    ("options", "gamma"),
    [
        ({"kernel": "heat", "gamma": 0.5}, 0.5),
        ({"width": 4, "gamma": 0.5}, 0.25),
        ({"affinity": "rbf", "edges": "knn"}, 1),
        ({"affinity": "rbf", "radius": 3, "gamma": 0.5}, 0.5),
        ({"affinity": "rbf", "width": 4}, 0.25),
        ({"affinity": "rbf", "kernel": "binary"}, 0),
    ],
)
def test_gamma_beside_our_own_options(options, gamma):
    W = sparse.coo_array(nxs.SpectralClustering(3, **options).fit(BLOBS).affinity_matrix_)
    np.testing.assert_allclose(W.data, rbf_kernel(BLOBS, gamma=gamma)[W.coords])


@pytest.mark.parametrize("affinity", ["rbf", "precomputed", lambda X: rbf_kernel(X, gamma=0.1)])
def test_the_embedding_is_scikit_learns(affinity):
    X = rbf_kernel(IRIS) if affinity == "precomputed" else IRIS
    ours, theirs = (x.SpectralEmbedding(3, affinity=affinity).fit(X) for x in (nxs, manifold))
    np.testing.assert_allclose(ours.embedding_, theirs.embedding_, atol=1e-8)
    np.testing.assert_allclose(ours.transform(X), theirs.embedding_, atol=1e-8)
    np.testing.assert_allclose(ours.affinity_matrix_, theirs.affinity_matrix_)
    assert getattr(ours, "gamma_", None) == getattr(theirs, "gamma_", None)


def test_new_affinities_are_placed_by_nystroms_formula():
    """A known row without its diagonal entry is new, and Wf = (1 - λ)Df gives it its own place."""
    K = rbf_kernel(IRIS)
    model = nxs.SpectralEmbedding(affinity="precomputed").fit(K)
    np.testing.assert_allclose(model.transform(K - np.eye(150)), model.embedding_, atol=1e-8)


def test_new_affinities_join_a_small_cluster_under_a_broad_kernel():
    K = rbf_kernel(BLOBS, gamma=0.005)
    model = nxs.SpectralClustering(3, affinity="precomputed").fit(K[::2, ::2])
    assert ari(TRUTH[::2], model.labels_) == ari(TRUTH[1::2], model.predict(K[1::2, ::2])) == 1


@pytest.mark.parametrize(
    ("options", "count"), [({"n_neighbors": None}, 15), ({"n_neighbors": 9}, 9)]
)
def test_the_number_of_neighbours(options, count):
    assert nxs.SpectralEmbedding(**options).fit(IRIS).n_neighbors_ == count


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.EfficiencyWarning")
@pytest.mark.parametrize("mode", ["distance", "connectivity"])
def test_neighbours_from_a_transformer(mode):
    model = nxs.SpectralClustering(3, affinity="precomputed_nearest_neighbors", n_neighbors=10)
    pipeline = make_pipeline(KNeighborsTransformer(n_neighbors=10, mode=mode), model).fit(
        BLOBS[::2]
    )
    assert ari(TRUTH, pipeline.predict(BLOBS)) == 1


@pytest.mark.filterwarnings("ignore:Array is not symmetric", "ignore:Graph is not fully")
@pytest.mark.parametrize("form", [np.array, sparse.csr_matrix])
@pytest.mark.parametrize("norm_laplacian", [True, False])
@pytest.mark.parametrize("drop_first", [True, False])
def test_the_function_that_embeds(form, norm_laplacian, drop_first):
    A = rbf_kernel(IRIS[:90]) * np.random.default_rng(0).random((90, 90))
    if norm_laplacian:
        A[5] = A[:, 5] = 0
    options = {"n_components": 3, "norm_laplacian": norm_laplacian, "drop_first": drop_first}
    ours, theirs = (x.spectral_embedding(form(A), **options) for x in (nxs, manifold))
    np.testing.assert_allclose(ours, theirs, atol=1e-8)


def test_all_pairs_are_limited_by_memory_alone(monkeypatch):
    points, truth = datasets.make_blobs(5100, centers=[[0], [100]], random_state=0)
    assert ari(truth, nxs.SpectralClustering(2, affinity="rbf").fit_predict(points)) == 1
    monkeypatch.setattr(memory, "memory_limit", lambda: 2e8)
    with pytest.raises(nxs.InputError, match=r"5,100 points need about .*nearest_neighbors"):
        nxs.SpectralClustering(2, affinity="rbf").fit(points)


def test_a_kernel_too_narrow_for_the_data_is_pointed_out():
    with pytest.warns(UserWarning, match="no positive affinity"):
        nxs.SpectralClustering(3, affinity="rbf").fit(1000 * BLOBS)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"eigen_solver": "magic"}, "eigen_solver='magic' is unknown"),
        ({"eigen_tol": -1}, "eigen_tol must be"),
        ({"n_init": 0}, "n_init must be at least 1"),
        ({"n_components": 0}, "n_components must be at least 1"),
        ({"n_jobs": 0}, "n_jobs must be"),
        ({"affinity": "poly", "degree": 900}, "NaN or infinite"),
        ({"affinity": "cosine", "radius": 1}, "radius=1 does not go with"),
        ({"affinity": "precomputed"}, "must be square"),
    ],
)
def test_bad_arguments(options, message):
    with pytest.raises(nxs.InputError, match=message):
        nxs.SpectralClustering(3, **options).fit(IRIS)

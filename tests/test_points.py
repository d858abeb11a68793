import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from scipy.spatial.distance import cdist, pdist, squareform
from scipy.stats import spearmanr
from sklearn import datasets
from sklearn.metrics import adjusted_mutual_info_score as ami

import nx_spectral as nxs
from benchmarks import shapes

from .helpers import DATA, needs_data

RNG = np.random.default_rng(0)
BLOBS = np.vstack([RNG.normal(size=(40, 2)), RNG.normal(size=(40, 2)) + np.array([8, 0])])
TRUTH = [0] * 40 + [1] * 40


def weights(X, **options):
    return nx.to_numpy_array(nxs.graph_from_points(X, **options))


@pytest.fixture(params=["graph", "estimator"])
def cluster(request):
    if request.param == "graph":
        return lambda X, k, **options: nxs.partition(nxs.graph_from_points(X, **options), k).array
    return lambda X, k, **options: nxs.SpectralClustering(k, **options).fit_predict(X)


@given(
    st.integers(0, 99),
    st.sampled_from([2, 15]),
    st.sampled_from(["euclidean", "cityblock", "cosine", "seuclidean", "mahalanobis"]),
)
def test_edges_and_weights_follow_their_definitions(seed, dim, metric):
    X = np.random.default_rng(seed).normal(size=(30, dim))
    D, other = squareform(pdist(X, metric)), ~np.eye(30, dtype=bool)
    near = (D.argsort(axis=1).argsort(axis=1) <= 5) & other
    sigma, radius = np.sort(D)[:, 7], 1.0001 * np.median(D)
    edges = {
        "knn": near | near.T,
        "mutual": near & near.T,
        "all": other,
        "radius": other & (radius >= D),
    }
    for kind, mask in edges.items():
        options = {
            "edges": kind,
            "n_neighbors": 5,
            "metric": metric,
            "radius": radius if kind == "radius" else None,
        }
        published = np.exp(-(D**2) / np.outer(sigma, sigma))
        np.testing.assert_allclose(weights(X, sharpness=1, **options), mask * published, atol=1e-7)
        np.testing.assert_allclose(
            weights(X, width=2, **options), mask * np.exp(-(D**2) / 2), atol=1e-7
        )
        np.testing.assert_array_equal(weights(X, kernel="binary", **options), mask)
        np.testing.assert_array_equal(
            weights(X, sharpness=1, threshold=0.5, **options), mask & (published >= 0.5)
        )


def test_widths_from_the_data():
    X = [[0], [1], [3], [5]]

    def width(**options):
        return nxs.graph_from_points(X, kernel="heat", **options).graph["width"]

    assert width() == pytest.approx(np.mean([1, 9, 25, 4, 16, 4]))
    assert width(width=0.2, width_of="largest") == pytest.approx(1)
    assert width(width=0.5, width_of="range") == pytest.approx(4)


def test_the_best_of_several_widths():
    X, truth = datasets.make_circles(300, noise=0.03, factor=0.5, random_state=0)
    G = nxs.graph_from_points(X, edges="all", width=[10, 1e-7, 0.01, 1], n_clusters=2)
    assert G.graph["width"] == 0.01 and ami(truth, nxs.partition(G, 2).array) == 1


def test_geodesic_distances_follow_the_curve():
    angles = np.linspace(0, 1.8 * np.pi, 200)
    X = np.column_stack([np.cos(angles), np.sin(angles)])
    G = nxs.graph_from_points(X, metric="geodesic", edges="all", n_neighbors=2, width=1)
    assert np.sqrt(-np.log(G[0][199]["weight"])) == pytest.approx(1.8 * np.pi, rel=1e-3)
    assert not nxs.graph_from_points(X, metric="geodesic", radius=1, n_neighbors=2).has_edge(0, 199)


def test_every_form_of_table():
    frame = pd.DataFrame(BLOBS, index=[f"p{row}" for row in range(80)])
    G = nxs.graph_from_points(frame)
    assert list(G) == list(frame.index) and G.nodes["p3"]["pos"] == tuple(BLOBS[3])
    for X in frame, BLOBS.tolist(), sparse.csr_matrix(BLOBS):
        np.testing.assert_allclose(weights(X), weights(BLOBS), atol=1e-9)


@pytest.mark.parametrize("padding", [0, 20])
@pytest.mark.parametrize(("scale", "offset"), [(1, 0), (10, 0), (1e-9, 0), (1, 1e9)])
def test_scale_and_offset_change_nothing(cluster, scale, offset, padding):
    X = np.pad(BLOBS, [(0, 0), (0, padding)]) * scale + offset
    assert cluster(X, 2).tolist() == TRUTH


@pytest.mark.parametrize("stray", [[[28, 0]], [[4, 20]], [[1e6, 0]], [[4, 20], [4, 20.1]]])
def test_strays_do_not_take_a_cluster(cluster, stray):
    assert ami(TRUTH, cluster(np.vstack([BLOBS, stray]), 2)[:80]) == 1


def test_copies_stay_together(cluster):
    X = np.tile([[0, 0], [1, 0], [0, 3]], (30, 1))
    assert cluster(X, 3).tolist() == [0, 1, 2] * 30
    with pytest.raises(nxs.InputError, match="distinct points"):
        cluster(X, 4)


def test_neighbours_are_capped(cluster):
    assert cluster(BLOBS[37:43], 2).tolist() == [0, 0, 0, 1, 1, 1]


def test_a_matrix_of_distances(cluster):
    assert cluster(cdist(BLOBS, BLOBS), 2, metric="precomputed").tolist() == TRUTH
    with pytest.raises(nxs.InputError, match="similarities"):
        cluster(np.exp(-cdist(BLOBS, BLOBS)), 2, metric="precomputed")


@pytest.mark.parametrize(
    ("X", "message"),
    [
        ([[0, 1], [2, np.nan]], "row 1, column 1 is NaN"),
        (sparse.csr_array([[0, 1], [np.inf, 0]]), "row 1, column 0 is inf"),
        ([[0, 1], [2]], "row 1 has 1 values"),
        ([[0, 1], ["a", 2]], "row 1, column 0 holds 'a'"),
        (pd.DataFrame({"x": [1, 2], "city": ["Oslo", "Rome"]}), "column 'city'"),
        (pd.DataFrame({"x": [1, None]}, index=["a", "b"], dtype="Int64"), "row 'b', column 'x'"),
        ([1, 2, 3], "2D"),
        (1e200 * BLOBS, "rescale"),
        (np.empty((0, 2)), "0 sample"),
    ],
)
def test_bad_tables(cluster, X, message):
    with pytest.raises(nxs.InputError, match=message):
        cluster(X, 2)


@pytest.mark.parametrize(
    "options",
    [
        {"edges": "radius"},
        {"kernel": "rbf"},
        {"metric": "nearest"},
        {"n_neighbors": 0},
        {"width": -1},
        {"width": [1, 2]},
        {"width_of": "range"},
    ],
    ids=str,
)
def test_bad_options(options):
    with pytest.raises(nxs.InputError, match=next(iter(options))):
        nxs.graph_from_points(BLOBS, **options)


@pytest.mark.parametrize("options", [{"edges": "all"}, {"radius": 10}])
def test_too_many_pairs_are_refused(options):
    with pytest.raises(nxs.InputError, match="pairs"):
        nxs.graph_from_points(RNG.random((20_000, 2)), **options)


@pytest.mark.parametrize(
    ("name", "X", "truth"),
    list(shapes.generated_points(1))[:7],
    ids=lambda v: v if isinstance(v, str) else "",
)
def test_one_default_for_all_shapes(cluster, name, X, truth):
    known = truth >= 0
    assert ami(truth[known], cluster(X, truth.max() + 1)[known]) > 0.9


@needs_data
def test_the_classic_shapes_are_solved_exactly():
    for name in "spiral", "jain", "atom", "chainlink", *(f"zelnik{n}" for n in range(1, 6)):
        *X, truth = np.loadtxt(DATA / "points" / f"{name}.csv.gz", delimiter=",", skiprows=1).T
        found = nxs.SpectralClustering(len(set(truth) - {-1})).fit_predict(np.transpose(X))
        assert ami(truth[truth >= 0], found[truth >= 0]) == pytest.approx(1), name


@pytest.mark.parametrize(
    ("kernel", "X", "truth"),
    [
        ("tangent", *shapes.flats(2, 1, 2, 250, 0.005, angle=70)),
        ("tangent", *shapes.flats(2, 2, 3, 400, 0.005, angle=90)),
        ("sparse_subspace", *shapes.flats(5, 6, 50, 80, 0.02)),
        ("low_rank", *shapes.flats(5, 6, 50, 80, 0.05)),
    ],
    ids=["lines", "planes", "sparse", "low rank"],
)
def test_manifolds_that_cross(cluster, kernel, X, truth):
    assert ami(truth, cluster(X, truth.max() + 1, kernel=kernel)) > 0.9


def test_embed_gives_the_eigenvectors_after_the_constant_one():
    G = nx.karate_club_graph()
    nxs.embed(G, 5, store_as="spectral")
    coordinates = nxs.embed(G, 2, store_as="spectral")
    np.testing.assert_allclose(coordinates, nxs.spectrum(G, 3).vectors[:, 1:])
    assert list(G.nodes[7].items())[1:] == [
        ("spectral_embedding_1", coordinates[7, 0]),
        ("spectral_embedding_2", coordinates[7, 1]),
    ]


@pytest.mark.parametrize("dim", [1, 2, 3])
def test_components_are_embedded_apart(dim):
    G = nx.disjoint_union_all(map(nx.path_graph, [5, 30, 1, 2, 1, 30]))
    coordinates = nxs.embed(G, dim)
    assert len(np.unique(coordinates.round(9), axis=0)) == len(G)
    assert abs(spearmanr(coordinates[5:35, 0], range(30)).statistic) == pytest.approx(1)
    boxes = [
        (coordinates[list(part)].min(0), coordinates[list(part)].max(0))
        for part in nx.connected_components(G)
    ]
    for place, (low, high) in enumerate(boxes):
        assert all(((high < start) | (end < low)).any() for start, end in boxes[:place])


def three_blobs(n, seed):
    return datasets.make_blobs(n, centers=[[0, 0], [6, 0], [0, 6]], random_state=seed)


@pytest.mark.parametrize("seed", range(3))
def test_far_outliers_do_not_use_up_a_cluster(cluster, seed):
    X, y = three_blobs(900, seed)
    outliers = np.random.default_rng(seed).uniform(-50, 50, (20, 2))
    assert ami(y, cluster(np.r_[X, outliers], 3)[:900]) > 0.95


@pytest.mark.parametrize("copies", [3, 20])
def test_many_copies_leave_the_clusters_as_they_are(cluster, copies):
    X, y = three_blobs(300, 0)
    assert ami(y.repeat(copies), cluster(X.repeat(copies, 0), 3)) > 0.95


@pytest.mark.parametrize("options", [{"edges": "all"}, {"affinity": "rbf"}, {"radius": 1.5}])
def test_unequal_blobs_on_dense_graphs(options):
    X, y = datasets.make_blobs([400, 100, 50], centers=[[0, 0], [7, 0], [0, 7]], random_state=1)
    assert ami(y, nxs.SpectralClustering(3, **options).fit_predict(X)) > 0.9


def test_offsets_and_one_absurd_cell_do_not_swamp_the_distances():
    X = np.pad(BLOBS, ((0, 0), (0, 30)))
    absurd = np.r_[X, 1e12 * np.eye(1, 32)]
    for table in absurd, sparse.csr_array(X + 1e9):
        assert ami(TRUTH, nxs.SpectralClustering(2).fit_predict(table)[:80]) == 1


@pytest.mark.parametrize(
    ("X", "metric", "message"),
    [
        (np.triu(cdist(BLOBS, BLOBS)), "precomputed", "add its transpose"),
        (sparse.csr_array([[0, 1, 0], [1, 0, 0], [0, 0, 0.0]]), "precomputed", "too few"),
        (np.r_[RNG.normal(size=(20, 3)), np.ones((1, 3))], "correlation", "row 20"),
    ],
)
def test_distances_that_are_missing(X, metric, message):
    with pytest.raises(nxs.InputError, match=message):
        nxs.graph_from_points(X, metric=metric)

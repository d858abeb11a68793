"""Matrices that are not what they were said to be, and whether the advice on them works."""

import networkx as nx
import numpy as np
import pytest
from scipy import sparse
from sklearn import datasets
from sklearn.metrics import adjusted_rand_score as ari
from sklearn.metrics import pairwise_distances
from sklearn.metrics.pairwise import cosine_similarity, rbf_kernel

import nx_spectral as nxs

X, TRUTH = datasets.make_blobs(180, centers=8 * np.eye(3, 5), random_state=0)
DISTANCES, RNG = pairwise_distances(X), np.random.default_rng(0)


def labels(matrix, affinity="precomputed"):
    return nxs.SpectralClustering(3, affinity=affinity).fit_predict(matrix)


def hollow(matrix):
    return np.triu(matrix, 1) + np.triu(matrix, 1).T


@pytest.mark.parametrize("metric", ["euclidean", "sqeuclidean", "cosine", "cityblock"])
def test_distances_are_refused_with_advice_that_works(metric):
    D = pairwise_distances(X, metric=metric)
    for given in D, sparse.csr_array(D), np.triu(D), D[:20, :20]:
        for door in labels, nxs.spectral_embedding:
            with pytest.raises(nxs.InputError, match=r"like distances.*precomputed_nearest_n"):
                door(given)
    assert ari(TRUTH, labels(D, "precomputed_nearest_neighbors")) == 1
    assert ari(TRUTH, labels(np.exp(-((D / D.std()) ** 2)))) == 1


@pytest.mark.parametrize(
    "matrix",
    [
        rbf_kernel(X, gamma=0.001),
        rbf_kernel(X, gamma=1),
        1 / (1 + DISTANCES),
        DISTANCES.max() - DISTANCES,
        1 + cosine_similarity(X),
        1 + RNG.random((40, 40)),
        np.outer(*[1 + RNG.random(40)] * 2),
        np.add.outer(*[1 + RNG.random(40)] * 2),
        np.ones((30, 30)),
        nx.to_numpy_array(nx.karate_club_graph()),
        nx.to_numpy_array(nx.complete_multipartite_graph(*[5] * 6)),
        nx.to_numpy_array(nx.complete_multipartite_graph(*[5] * 6)) * RNG.random((30, 30)),
    ],
)
def test_similarities_with_no_diagonal_are_accepted(matrix):
    assert len(set(labels(hollow(matrix)))) == 3


def test_similarities_given_as_distances_are_pointed_out():
    with pytest.warns(UserWarning, match="read as similarities"):
        assert ari(TRUTH, labels(rbf_kernel(X), "precomputed_nearest_neighbors")) == 1


@pytest.mark.parametrize("form", [np.array, sparse.csr_array])
def test_the_advice_on_negative_affinities_works(form):
    S = form(cosine_similarity(X - X.mean(axis=0)))
    with pytest.raises(nxs.InputError, match=r"row \d+, column \d+.*X \* \(X > 0\)"):
        labels(S)
    assert ari(TRUTH, labels(S * (S > 0))) == 1


def test_the_advice_on_negative_weights_works():
    G = nx.complete_graph(12)
    nx.set_edge_attributes(G, {(u, v): (-1) ** (u + v) for u, v in G.edges}, "weight")
    with pytest.raises(nxs.InputError, match="set the negative ones to zero") as refusal:
        nxs.partition(G, 2)
    assert "weight=None" not in str(refusal.value)
    for *_, data in G.edges(data=True):
        data["weight"] = max(data["weight"], 0)
    assert ari(np.arange(12) % 2, nxs.partition(G, 2).array) == 1


@pytest.mark.parametrize("weight", [np.nan, np.inf, -np.inf])
def test_weights_that_are_not_finite_get_other_advice(weight):
    with pytest.raises(nxs.InputError, match="must be finite; mend it"):
        nxs.partition(nx.Graph([(0, 1, {"weight": weight}), (1, 2)]), 2)

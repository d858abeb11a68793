from decimal import Decimal
from fractions import Fraction

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

import nx_spectral as nxs

from .helpers import ALL_KINDS, bridged, graphs


def dense(G, **options):
    return nxs.adjacency(G, **options).toarray()


@given(graphs(kinds=ALL_KINDS, loops=True), st.sampled_from(["weight", None]))
def test_adjacency_follows_the_rules(G, weight):
    W = nx.to_numpy_array(G, weight=weight)
    expected = W + W.T if G.is_directed() else W
    np.testing.assert_allclose(dense(G, weight=weight), expected)
    np.testing.assert_allclose(
        list(nxs.weighted_degree(G, weight=weight).values()), expected.sum(1)
    )


@given(graphs(kinds=ALL_KINDS, loops=True))
def test_callables_views_and_snapshots_agree_with_the_graph(G):
    np.testing.assert_allclose(dense(G, weight=lambda u, v, data: 2 * data["weight"]), 2 * dense(G))
    np.testing.assert_array_equal(dense(nxs.prepare(G)), dense(G))
    view = nx.relabel_nodes(G, str).subgraph(map(str, range(0, len(G), 3)))
    np.testing.assert_array_equal(dense(view), dense(view.copy()))


@given(graphs(kinds=ALL_KINDS, loops=True), st.integers(0, 99))
def test_laplacian_is_the_quadratic_form_of_the_edges(G, seed):
    W, L = dense(G), nxs.laplacian(G).toarray()
    f = np.random.default_rng(seed).normal(size=len(G))
    assert f @ L @ f == pytest.approx((W * np.subtract.outer(f, f) ** 2).sum() / 2, abs=1e-12)
    np.testing.assert_allclose(L.sum(axis=1), 0, atol=1e-12)
    assert np.linalg.eigvalsh(L)[0] > -1e-12


@given(graphs(loops=True))
def test_normalized_laplacians(G):
    symmetric = nxs.normalized_laplacian(G)
    assert isinstance(symmetric, sparse.csr_array)
    np.testing.assert_allclose(
        symmetric.toarray(), nx.normalized_laplacian_matrix(G).toarray(), atol=1e-12
    )
    walk = nxs.normalized_laplacian(G, kind="random_walk").toarray()
    np.testing.assert_allclose(walk * dense(G).sum(1)[:, None], nxs.laplacian(G).toarray())


@pytest.mark.parametrize("family", ["array", "matrix"])
@pytest.mark.parametrize("form", ["csr", "csc", "coo", "lil", "dok", "dia", "bsr"])
@pytest.mark.parametrize("dtype", [bool, np.uint8, np.int64, np.float32])
def test_every_sparse_format(family, form, dtype):
    W = nx.to_numpy_array(bridged(1))
    np.testing.assert_array_equal(dense(getattr(sparse, f"{form}_{family}")(W.astype(dtype))), W)


def test_wide_indices_and_read_only_memory_are_accepted():
    A = nx.adjacency_matrix(bridged(1)).astype(float)
    A.indices, A.indptr = A.indices.astype(np.int64), A.indptr.astype(np.int64)
    A.data.flags.writeable = False
    assert nxs.partition(A, 2).scores.cut == 1


@pytest.mark.parametrize("dtype", [np.uint8, np.uint32])
def test_unsigned_weights_do_not_wrap(dtype):
    top = np.iinfo(dtype).max
    repeated = sparse.coo_array((np.full(2, top, dtype), ([0, 0], [1, 1])), shape=(2, 2))
    parallel = nx.MultiGraph([(0, 1, {"weight": dtype(top)})] * 2)
    for G in repeated, parallel, np.array([[0, top], [top, 0]], dtype) * np.uint64(2):
        assert nxs.laplacian(G)[0, 1] == -2.0 * top


def test_an_asymmetric_matrix_is_added_to_its_transpose_but_rounding_is_not_direction():
    np.testing.assert_array_equal(dense(np.array([[0, 1], [3, 0]])), [[0, 4], [4, 0]])
    assert dense(np.array([[0, 0.3], [0.1 + 0.2, 0]]))[0, 1] == pytest.approx(0.3)


def test_the_callers_matrix_is_neither_changed_nor_shared():
    A = sparse.csr_array(([2.0, 0, 1, 2, 1], [2, 0, 1, 0, 0], [0, 3, 4, 5]), shape=(3, 3))
    before = A.data.copy(), A.indices.copy()
    nxs.partition(A, 2)
    np.testing.assert_array_equal(before, (A.data, A.indices))
    A = nxs.adjacency(bridged(1))
    snapshot, result = nxs.prepare(A), nxs.partition(A, 2)
    A.data[:] = 5
    nxs.adjacency(snapshot).data[:] = 7
    assert dense(snapshot).max() == 1
    assert result.lower_bound < result.scores.normalized_cut == pytest.approx(2 / 21)


def test_an_edit_in_place_is_seen():
    G = bridged(1)
    nxs.partition(G, 2)
    G[4][5]["weight"] = 0.5
    assert nxs.partition(G, 2).scores.cut == 0.5


@pytest.mark.parametrize(
    "names",
    [[(i, "a") for i in range(10)], [1, "1", 2.5, (1,), frozenset(), *"abcde"], range(-5, 5),
     [10**20 * i for i in range(10)], range(9, -1, -1)],
)  # fmt: skip
def test_nodes_come_back_as_the_same_objects(names):
    G = nx.relabel_nodes(bridged(1), dict(enumerate(names)))
    result = nxs.bisect(G)
    assert all(ours is theirs for ours, theirs in zip(result.labels, G, strict=True))
    assert result.communities == [set(names[:5]), set(names[5:])]


@pytest.mark.parametrize(
    "weight", [-1, np.nan, np.inf, "2", None, [1], 1j, np.complex128(1j), 10**400]
)
@pytest.mark.parametrize("kind", ALL_KINDS)
def test_a_bad_weight_names_its_edge(weight, kind):
    with pytest.raises(nxs.InputError, match=r"edge \(4, 5\)") as caught:
        nxs.partition(kind(bridged(weight)), 2)
    assert isinstance(caught.value, nx.NetworkXError) and isinstance(caught.value, ValueError)


def test_a_bad_weight_cannot_hide_behind_a_parallel_edge():
    G = nx.MultiGraph([(0, 1, {"weight": 5}), (0, 1, {"weight": -1})])
    for bad in G, sparse.coo_array(([5, -1], ([0, 0], [1, 1])), shape=(2, 2)):
        with pytest.raises(nxs.InputError, match=r"edge \(0, 1\) has weight -1"):
            nxs.adjacency(bad)


@pytest.mark.parametrize("weight", [Fraction(1, 2), Decimal("0.5"), np.float16(0.5)])
def test_any_real_number_is_a_weight(weight):
    assert dense(bridged(weight))[4, 5] == 0.5


def test_a_misspelt_weight_is_an_error():
    with pytest.raises(nxs.InputError, match=r"'wieght'.*'weight'"):
        nxs.adjacency(bridged(2), weight="wieght")
    with pytest.raises(nxs.InputError, match="'Weight'"):
        nxs.adjacency(nx.Graph([(0, 1, {"Weight": 2})]))


def test_a_loop_counts_once():
    G = nx.path_graph(3)
    G.add_edge(0, 0)
    assert nxs.weighted_degree(G, store_as="s") == {0: 2, 1: 2, 2: 1}
    assert G.nodes[0] == {"s_degree": 2}
    assert nxs.cut_scores(G, [0, 1, 1]).groups[0].volume == 2
    assert nxs.spectrum(G, 2).values[1] <= nxs.bisect(G).scores.normalized_cut


@pytest.mark.parametrize(
    ("G", "message"),
    [
        (nx.Graph(), "no nodes"),
        (np.zeros((0, 0)), "no nodes"),
        (np.ones((2, 3)), "square"),
        (np.ones(3), "square"),
        (sparse.coo_array((2**31, 2**31)), "more than"),
        (np.array([["a"]]), "must be real"),
        (np.array([[0, None], [1, 0]]), r"edge \(0, 1\)"),
        (np.full((2, 2), 1e308), "add up"),
        ([[0, 1], [1, 0]], "not list"),
    ],
)
def test_bad_graphs(G, message):
    with pytest.raises(nxs.InputError, match=message):
        nxs.prepare(G)

import json
import os
import subprocess
import sys
from numbers import Integral

import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nx_spectral.backend import info, interface

from .helpers import ALL_KINDS, ROOT, bridged, graphs, run_python

any_graph = graphs(least=1, kinds=ALL_KINDS, loops=True)
weights = st.sampled_from(["weight", None, "absent"])


def test_networkxs_own_tests_pass_and_reach_every_function(tmp_path):
    modules = [
        "linalg.tests.test_algebraic_connectivity", "linalg.tests.test_laplacian",
        "algorithms.tests.test_cuts", "algorithms.community.tests.test_quality",
    ]  # fmt: skip
    environment = {
        "NETWORKX_TEST_BACKEND": "spectral",
        "NETWORKX_FALLBACK_TO_NX": "True",
        "PYTHONPATH": str(ROOT),
    }
    command = [sys.executable, "-m", "pytest", "-q", "-p", "tests.served_calls", "--pyargs"]
    done = subprocess.run(
        [*command, *(f"networkx.{module}" for module in modules)],
        cwd=tmp_path, env=os.environ | environment, capture_output=True, text=True,
    )  # fmt: skip
    assert done.returncode == 0 and "xfailed" not in done.stdout, done.stdout
    assert json.loads(done.stdout.splitlines()[-1]).keys() == info.get_info()["functions"].keys()


def outcomes(function, *args, **options):
    """Our result and NetworkX's, or None if both raise the same error."""
    try:
        theirs = function(*args, backend="networkx", **options)
    except (nx.NetworkXException, ZeroDivisionError) as error:
        with pytest.raises(type(error)):
            function(*args, backend="spectral", **options)
        return None
    return function(*args, backend="spectral", **options), theirs


@given(any_graph, weights, st.data())
def test_matrices_equal_networkxs(G, weight, data):
    nodelist = data.draw(st.none() | st.lists(st.integers(0, len(G)), max_size=6))
    for function in nx.laplacian_matrix, nx.normalized_laplacian_matrix:
        if both := outcomes(function, G, nodelist, weight):
            assert type(both[0]) is type(both[1])
            assert nodelist or both[0].dtype == both[1].dtype
            np.testing.assert_allclose(both[0].toarray(), both[1].toarray(), atol=1e-12)


@settings(max_examples=200)
@given(any_graph, weights, st.data())
def test_measures_equal_networkxs(G, weight, data):
    for *_, edge in list(G.edges(data=True))[::4]:
        edge["weight"] *= -1.125
    nodes = st.lists(st.integers(0, len(G)), max_size=8)
    S, T = data.draw(nodes), data.draw(nodes if G.is_directed() else nodes | st.none())
    calls = [
        (nx.volume, S),
        (nx.cut_size, S, T),
        (nx.normalized_cut_size, S, T),
        (nx.conductance, S, T),
    ]
    calls += [
        (nx.community.modularity, groups) for groups in ([set(G) - set(S), set(G) & set(S)], [S])
    ]
    for function, *args in calls:
        if both := outcomes(function, G, *args, weight=weight):
            assert both[0] == pytest.approx(both[1], abs=1e-9)
            assert type(both[0]) in (int, float)
            assert weight == "weight" or isinstance(both[0], Integral) == isinstance(
                both[1], Integral
            )


@given(any_graph, weights, st.booleans())
def test_the_fiedler_family_equals_networkxs(G, weight, normalized):
    for *_, edge in list(G.edges(data=True))[::3]:
        edge["weight"] *= -1
    options = {"weight": weight, "normalized": normalized, "method": "tracemin_lu", "seed": 1}
    ours = nx.spectral_ordering(G, backend="spectral", **options)
    assert sorted(ours) == list(G)
    if values := outcomes(nx.algebraic_connectivity, G, **options):
        assert values[0] == pytest.approx(values[1], rel=1e-5)
    if (vectors := outcomes(nx.fiedler_vector, G, **options)) and len(G) > 2:
        H = nx.MultiGraph(
            (u, v, {"weight": abs(data.get(weight, 1))})
            for u, v, data in G.edges(data=True)
            if u != v
        )
        L = (nx.normalized_laplacian_matrix if normalized else nx.laplacian_matrix)(H, list(G))
        np.testing.assert_allclose(L @ vectors[0], values[0] * vectors[0], atol=1e-9)
        assert np.linalg.norm(vectors[0]) == pytest.approx(1)
        assert ours == np.argsort(vectors[0], kind="stable").tolist()


@pytest.mark.parametrize("kind", ALL_KINDS)
@pytest.mark.parametrize("weights", [[], [0], [1, -1]])
def test_modularity_without_weight_is_what_this_networkx_makes_it(kind, weights):
    G = nx.empty_graph(3, kind)
    G.add_weighted_edges_from((0, node, weight) for node, weight in enumerate(weights, 1))
    assert outcomes(nx.community.modularity, G, [{0}, {1, 2}]) in (None, (0, 0))


def test_networkxs_faults_are_not_copied():
    G = nx.relabel_nodes(bridged(1e-17), {0: (0, 0), 1: "1", 2: (1, 2, 3), 9: 1})
    assert nx.spectral_bisection(G, backend="spectral") == (set(list(G)[:5]), set(list(G)[5:]))
    assert nx.cut_size(nx.DiGraph([(0, 1), (2, 0), (1, 2)]), {0}, backend="spectral") == 2


@pytest.mark.filterwarnings("error")
def test_an_edit_in_place_is_seen_without_a_warning():
    G = bridged(1)
    assert nx.cut_size(G, range(5), weight="weight", backend="spectral") == 1
    G[4][5]["weight"] = 3
    assert nx.cut_size(G, range(5), weight="weight", backend="spectral") == 3


def test_should_run_declines_where_networkx_is_faster():
    large = nx.path_graph(5000)
    assert interface.should_run("fiedler_vector", (large,), {}) is True
    assert interface.should_run("cut_size", (large,), {"S": range(2500)}) is True
    assert "small" in interface.should_run("cut_size", (large, {1, 2}), {})
    assert "small" in interface.should_run("laplacian_matrix", (large, [1, 2]), {})
    assert "small" in interface.should_run("laplacian_matrix", (), {"G": nx.path_graph(5)})


@pytest.mark.parametrize("imports", ["networkx, nx_spectral", "nx_spectral, networkx"])
@pytest.mark.parametrize("priority", ["", "spectral"])
def test_being_installed_costs_nothing(imports, priority):
    script = f"""
import sys, warnings
warnings.simplefilter("error")
import {imports}
assert "spectral" in networkx.fiedler_vector.backends
assert networkx.cut_size(networkx.path_graph(9), [0]) == 1
print(*sys.modules)
"""
    loaded = run_python(script, NETWORKX_BACKEND_PRIORITY=priority).split()
    assert not {"numpy", "scipy", "numba"} & set(loaded)


@pytest.mark.parametrize("priority", ["", "spectral"])
def test_only_opting_in_changes_who_answers(priority):
    script = """
import sys, networkx as nx
print(round(nx.algebraic_connectivity(nx.hypercube_graph(11), method="lanczos"), 6))
print("nx_spectral.eigen" in sys.modules)
"""
    assert run_python(script, NETWORKX_BACKEND_PRIORITY=priority).split() == [
        "2.0",
        str(bool(priority)),
    ]


def test_integers_too_large_to_add_up_are_declined():
    G = nx.path_graph(2000)
    nx.set_edge_attributes(G, 10**16, "weight")
    with pytest.raises(NotImplementedError):
        nx.volume(G, G, "weight", backend="spectral")

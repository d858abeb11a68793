"""The same answer in every process and on any number of threads, and no trace left behind."""

import multiprocessing
import random
import shutil
import threading
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import networkx as nx
import numpy as np
import pytest
from scipy import sparse
from threadpoolctl import threadpool_info

import nx_spectral as nxs
from nx_spectral.eigen import blocks, product
from nx_spectral.graph.csr import Csr
from nx_spectral.runtime.lanes import new_block

from .helpers import ROOT, run_python


def groups_of(seed):
    return nxs.partition(nx.barabasi_albert_graph(3000, 4, seed), 6).array.tolist()


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_the_block_product_matches_scipy_compiled_or_not(dtype):
    rng = np.random.default_rng(0)
    A = sparse.random_array((50, 70), density=0.1, rng=rng, format="csr")
    X, Y, out = (new_block(rows, 32, dtype) for rows in (70, 50, 50))
    X[:], Y[:] = rng.random(X.shape), rng.random(Y.shape)
    a, b = rng.random((2, 50)).astype(dtype)
    multiply = product.BlockProduct(Csr.from_scipy(A), dtype)
    multiply(out, a, X, (b, Y))
    np.testing.assert_allclose(out, a[:, None] * (A @ X) + b[:, None] * Y, rtol=1e-5)
    interpreted = np.zeros_like(out)
    product._multiply.body(multiply.A, interpreted, a, X, b, Y, b[:0], Y, 0, 50)
    np.testing.assert_allclose(interpreted, out, rtol=1e-5)


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("width", [16, 48, 64])
def test_block_algebra_matches_numpy(dtype, width):
    rng = np.random.default_rng(0)
    X, Y = rng.random((2, 20_001, width)).astype(dtype)
    C, D = rng.random((2, width, width))
    np.testing.assert_allclose(blocks.gram(X, Y), X.astype(float).T @ Y, rtol=1e-5)
    expected = X @ C + Y @ D
    np.testing.assert_allclose(
        blocks.mix(X, X, C, Y, D), np.linalg.norm(expected, axis=0), rtol=1e-4
    )
    np.testing.assert_allclose(X, expected, rtol=1e-5)


def test_the_kernels_are_right_on_a_processor_without_wide_registers(tmp_path):
    script = """
import networkx as nx, nx_spectral as nxs
print(*nxs.spectrum(nx.grid_2d_graph(9, 200), 3, normalized=False).values[1:])
print(*nxs.spectrum(nx.hypercube_graph(10), 3, normalized=False).values[1:])
"""
    printed = run_python(script, NUMBA_CPU_NAME="generic", NUMBA_CACHE_DIR=str(tmp_path))
    expected = [*(2 - 2 * np.cos(np.pi * np.array([1, 2]) / 200)), 2, 2]
    np.testing.assert_allclose(np.array(printed.split(), float), expected, rtol=1e-6)


def test_small_graphs_need_no_compiler_and_get_the_same_answer():
    script = """
import sys, networkx as nx, nx_spectral as nxs
from nx_spectral.runtime.jit import kernel
kernel.interpreter_seconds_left = {seconds}
G = nx.les_miserables_graph()
for objective in "community", "normalized_cut", "modularity", "conductance", "cut":
    print(nxs.partition(G, 4, objective=objective).array.tolist())
print(nxs.partition(G).array.tolist(), nxs.bisect(G, imbalance=0).array.tolist())
assert ("numba" in sys.modules) == ({seconds} == 0)
"""
    assert run_python(script.format(seconds=1000)) == run_python(script.format(seconds=0))


def test_the_cache_follows_a_helper_in_another_file_and_survives_damage(tmp_path):
    package = tmp_path / "nx_spectral"
    shutil.copytree(ROOT / "nx_spectral", package, ignore=shutil.ignore_patterns("__pycache__"))
    helper = "from .runtime.jit import helper\n@helper\ndef answer():\n    return {}\n"
    (package / "outer.py").write_text(
        "from .runtime.jit import kernel\nfrom .inner import answer\n"
        "@kernel\ndef ask():\n    return answer()\n"
    )
    script = f"""
import sys
sys.path.insert(0, {str(tmp_path)!r})
from nx_spectral.outer import ask, kernel
kernel.interpreter_seconds_left = 0
print(ask(), len(ask.compiled.stats.cache_hits))
"""

    def answer_and_hits(answer):
        (package / "inner.py").write_text(helper.format(answer))
        return run_python(script, NUMBA_CACHE_DIR=str(tmp_path / "cache")).split()

    assert [answer_and_hits(answer) for answer in (1, 1, 22)] == [
        ["1", "0"],
        ["1", "1"],
        ["22", "0"],
    ]
    for index in tmp_path.rglob("*.nbi"):
        index.write_bytes(b"")
    assert answer_and_hits(22) == ["22", "0"]


def test_neither_hash_seed_nor_thread_count_changes_a_result():
    script = """
import networkx as nx, nx_spectral as nxs
grid = nx.relabel_nodes(nx.grid_2d_graph(20, 20), str)
view = grid.subgraph(str((x, y)) for x in range(8) for y in range(8))
print(sorted(nxs.partition(view, 4).labels.items()), sorted(nxs.bisect(view).labels.items()))
for G in nx.barabasi_albert_graph(20_000, 8, 0), nx.grid_2d_graph(150, 250):
    print(nxs.partition(G, 8).scores.cut, nxs.spectrum(G, 4).vectors.sum(axis=0).tolist())
"""
    runs = {
        run_python(script, PYTHONHASHSEED=count, OMP_NUM_THREADS=count, NUMBA_NUM_THREADS=count)
        for count in "13"
    }
    assert len(runs) == 1


def test_calls_from_several_threads_agree_and_leave_global_state_alone():
    def state():
        pools = {pool["filepath"]: pool["num_threads"] for pool in threadpool_info()}
        return pools, threading.active_count(), random.getstate(), np.random.get_state()[1].tolist()  # noqa: NPY002

    expected = list(map(groups_of, range(4)))
    before = state()
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(groups_of, range(4))) == expected
    assert state() == before


@pytest.mark.parametrize("method", multiprocessing.get_all_start_methods())
def test_calls_in_worker_processes(method):
    expected = groups_of(0)
    with ProcessPoolExecutor(1, multiprocessing.get_context(method)) as pool:
        assert pool.submit(groups_of, 0).result(timeout=120) == expected


def test_importing_the_package_loads_nothing_heavy():
    loaded = run_python("import sys, nx_spectral; print(*sys.modules)").split()
    assert not {"numpy", "scipy", "numba", "networkx"} & set(loaded)
    assert all(callable(getattr(nxs, name)) for name in nxs.__all__)

"""Malformed input, a damaged cache, large k and Ctrl-C: none may crash or hang a job."""

import shutil
import signal
import subprocess
import sys
import threading
import tracemalloc

import networkx as nx
import numpy as np
import pytest
from numba.core import caching, config, event
from numba.core.errors import TypingError
from scipy import sparse

import nx_spectral as nxs
from nx_spectral.eigen import blocks
from nx_spectral.runtime import cache, child, memory
from nx_spectral.runtime.compiler import compile_kernel

from .helpers import ROOT, run_python


def ring(form):
    A = nx.to_scipy_sparse_array(nx.cycle_graph(12), dtype=float)
    return A.tobsr((2, 2)) if form == "bsr" else A.asformat(form)


def setting(place, value, dtype=np.int64):
    def changed(array):
        array = array.astype(dtype)
        array[place] = value
        return array

    return changed


BAD_INDICES = [
    setting(3, 12), setting(3, -1, np.int32), setting(3, 2**32 + 2), setting(3, 0.5, float),
    lambda indices: indices[:-1],
]  # fmt: skip
BAD_INDPTR = [
    setting(0, 1), setting(2, 0), setting(2, 10**6), setting(-1, 10**6), setting(2, 2**32 + 4),
    lambda indptr: indptr[:-1], lambda indptr: np.r_[indptr, indptr[-1]],
]  # fmt: skip
COMPRESSED = "csr", "csc", "bsr"
FAULTS = [
    *((form, "indices", fault) for form in COMPRESSED for fault in BAD_INDICES),
    *((form, "indptr", fault) for form in COMPRESSED for fault in BAD_INDPTR),
    *((form, "data", lambda data: data[:-1]) for form in (*COMPRESSED, "coo", "dia", "lil")),
    *(("coo", "coords", lambda ends, f=fault: (ends[0], f(ends[1]))) for fault in BAD_INDICES),
    ("bsr", "indices", setting(3, 6)),
    ("lil", "rows", setting(3, [2, 12], object)),
    ("lil", "rows", setting(3, [2], object)),
]


@pytest.mark.parametrize(("form", "part", "fault"), FAULTS)
def test_a_malformed_matrix_is_refused_at_every_door(form, part, fault):
    A = ring(form)
    setattr(A, part, fault(getattr(A, part)))
    fitted = nxs.SpectralClustering(2, affinity="precomputed").fit(ring(form))
    for door in (
        nxs.partition,
        nxs.laplacian,
        nxs.graph_from_points,
        fitted.predict,
        nxs.SpectralClustering(2, affinity="precomputed").fit,
        nxs.SpectralEmbedding(affinity="precomputed_nearest_neighbors").fit,
    ):
        with pytest.raises(nxs.InputError, match="malformed"):
            door(A)


@pytest.mark.parametrize("form", [*COMPRESSED, "coo", "dia", "lil", "dok"])
def test_a_sound_matrix_passes(form):
    expected = nx.to_numpy_array(nx.cycle_graph(12))
    np.testing.assert_array_equal(nxs.adjacency(ring(form)).toarray(), expected)
    assert nxs.adjacency(sparse.csr_array((4, 4)).asformat(form)).nnz == 0


def test_a_view_that_shows_an_edge_from_one_end_only_is_made_symmetric():
    G = nx.cycle_graph(12)
    view = nx.subgraph_view(G, filter_edge=lambda u, v: u < v)
    np.testing.assert_array_equal(nxs.adjacency(view).toarray(), nx.to_numpy_array(G))
    found = nx.algebraic_connectivity(view, backend="spectral")
    assert found == pytest.approx(2 - 2 * np.cos(np.pi / 6))


def test_labels_are_names_and_never_indices():
    labels = np.repeat([-7, 2**40], 6)
    assert nxs.cut_scores(ring("csr"), labels).cut == 2
    with pytest.raises(nxs.InputError, match="11 labels"):
        nxs.cut_scores(ring("csr"), labels[1:])


@pytest.mark.parametrize(
    "block",
    [np.ones((4, 16))[:, :8], np.ones((8, 8))[::2], np.ones((8, 4)).T, np.ones((4, 8), int)],
    ids=["columns", "rows", "transposed", "integers"],
)
def test_lanes_refuse_what_is_no_plain_block(block):
    with pytest.raises(TypingError, match="C-contiguous block of floats"):
        blocks.scale_rows(block, np.ones(4))


def double(number):
    return 2 * number


def fresh_start(*numbers):
    """What a new process would answer, and how many of its signatures came from the cache."""
    compiled = compile_kernel(double)
    return list(map(compiled, numbers)), len(compiled.stats.cache_hits)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr(config, "CACHE_DIR", str(tmp_path))
    return tmp_path


@pytest.mark.parametrize("ending", ["nbi", "nbc"])
@pytest.mark.parametrize(
    "damage",
    [lambda x: b"", lambda x: x[: len(x) // 2], lambda x: x[:200] + bytes(64) + x[264:]],
    ids=["empty", "cut off", "with a hole"],
)
def test_a_damaged_cache_is_replaced(folder, ending, damage):
    fresh_start(3)
    (file,) = folder.rglob(f"*.{ending}")
    file.write_bytes(damage(file.read_bytes()))
    assert [fresh_start(3), fresh_start(3)] == [([6], 0), ([6], 1)]


def test_code_that_a_race_filed_under_another_signature_is_not_run(folder):
    fresh_start(3, 0.25)
    for_integers, for_floats = sorted(folder.rglob("*.nbc"))
    shutil.copy(for_integers, for_floats)
    assert [fresh_start(3, 0.25), fresh_start(3, 0.25)] == [([6, 0.5], 1), ([6, 0.5], 2)]


def test_a_new_index_does_not_revive_the_code_of_an_older_source(folder, monkeypatch):
    with monkeypatch.context() as older:
        older.setattr(cache, "IMPORTED_DIGEST", b"older")
        older.setattr(cache, "source_digest", lambda: b"older")
        fresh_start(3)
    (file,) = folder.rglob("*.nbc")
    stale = file.read_bytes()
    fresh_start(3)
    file.write_bytes(stale)
    assert fresh_start(3) == ([6], 0)


def test_nothing_is_kept_once_the_source_differs_from_what_was_imported(folder, monkeypatch):
    monkeypatch.setattr(cache, "source_digest", lambda: b"edited")
    assert fresh_start(3) == ([6], 0)
    assert not list(folder.rglob("*.nb?"))


def test_a_full_disk_does_not_stop_a_job(folder, monkeypatch):
    def no_space(*_):
        raise OSError("No space left on device")

    monkeypatch.setattr(caching.IndexDataCacheFile, "_open_for_write", no_space)
    assert fresh_start(3) == ([6], 0)


def test_a_job_runs_with_no_folder_to_write_to(tmp_path):
    """A file stands where each folder would be, which stops even the administrator."""
    package = tmp_path / "nx_spectral"
    shutil.copytree(ROOT / "nx_spectral", package, ignore=shutil.ignore_patterns("__pycache__"))
    for module in package.rglob("__init__.py"):
        module.with_name("__pycache__").touch()
    script = f"""
import sys
sys.path.insert(0, {str(tmp_path)!r})
import networkx as nx, nx_spectral as nxs
print(sum(nxs.weighted_degree(nx.cycle_graph(5000)).values()), "numba" in sys.modules)
"""
    places = dict.fromkeys(["HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"], str(package / "py.typed"))
    assert run_python(script, **places).split() == ["10000.0", "True"]
    assert not list(tmp_path.rglob("*.nbi"))


def with_peak_bytes(job):
    job()  # compiles
    tracemalloc.start()
    try:
        return job(), tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


@pytest.fixture(scope="module")
def grid():
    return nxs.prepare(nx.grid_2d_graph(150, 200))


@pytest.mark.parametrize("objective", ["community", "cut", "normalized_cut"])
def test_thousands_of_balanced_groups_take_memory_like_the_graph(grid, objective):
    found, peak = with_peak_bytes(
        lambda: nxs.partition(grid, 6000, imbalance=0.2, objective=objective)
    )
    assert found.k == 6000 and found.scores.sizes.max() <= 6
    assert found.scores.cut < 59_650 - 6000 * 4  # what strips of five would cut
    assert peak < 1000 * len(grid)


def test_a_list_of_large_k_needs_no_eigenvectors(grid):
    assert with_peak_bytes(lambda: nxs.partition(grid, [3000, 6000]))[1] < 1000 * len(grid)


def test_the_bound_of_many_components_holds_no_vectors():
    G = nxs.prepare(nx.caveman_graph(1000, 6))
    found, peak = with_peak_bytes(lambda: nxs.partition(G, 1500).lower_bound)
    assert found == pytest.approx(500 * 6 / 5)
    assert peak < 2000 * len(G)


def test_a_wide_gram_matrix_takes_less_memory_than_its_block():
    X = np.ones((4000, 1000))
    found, peak = with_peak_bytes(lambda: blocks.gram(X, X))
    assert (found == 4000).all() and peak < 2 * X.nbytes


def test_what_cannot_fit_is_refused_at_once(grid, monkeypatch):
    monkeypatch.setattr(memory, "memory_limit", lambda: 4e9)
    for job in (
        lambda: nxs.spectrum(grid, 3000),
        lambda: nxs.spectrum(grid, 30_000),
        lambda: nxs.embed(grid, 6000),
        lambda: nxs.embed(nx.empty_graph(30_000), 20_000),
        lambda: nxs.partition(grid, 6000, refine=False),
    ):
        with pytest.raises(nxs.InputError, match=r"GB of memory, and there is 4\.0 GB"):
            job()
    with pytest.raises(nxs.InputError, match="3,000 eigenvalues"):
        nxs.partition(grid, 3000).lower_bound  # noqa: B018


@pytest.mark.parametrize("executable", [sys.executable, "no such program"], ids=["child", "own"])
def test_a_dense_solve_is_right_in_either_process(monkeypatch, executable):
    monkeypatch.setattr(child, "LEAST_ORDER", 50)
    monkeypatch.setattr(sys, "executable", executable)
    found = nxs.spectrum(nx.path_graph(60), 60, normalized=False).values
    np.testing.assert_allclose(found, 2 - 2 * np.cos(np.pi * np.arange(60) / 60), atol=1e-12)


@pytest.mark.skipif(sys.platform == "win32", reason="it needs POSIX signals")
def test_ctrl_c_ends_a_dense_solve(monkeypatch):
    children, communicate = [], subprocess.Popen.communicate

    def interrupted(process, job):
        children.append(process)
        main = threading.main_thread().ident
        threading.Timer(1, signal.pthread_kill, (main, signal.SIGINT)).start()
        return communicate(process, job)

    monkeypatch.setattr(subprocess.Popen, "communicate", interrupted)
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            nxs.spectrum(nx.path_graph(5000), 5000)
    finally:
        signal.signal(signal.SIGINT, before)
    assert [process.wait() for process in children] == [-signal.SIGKILL]


def test_ctrl_c_waits_for_the_compiler_and_is_not_lost():
    class Impatient(event.Listener):
        def on_start(self, _):
            signal.raise_signal(signal.SIGINT)

        def on_end(self, _):
            pass

    def double(x):
        return 2 * x

    doubling = compile_kernel(double)
    doubling._cache.disable()
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with event.install_listener("numba:compile", Impatient()), pytest.raises(KeyboardInterrupt):
            doubling(1)
    finally:
        signal.signal(signal.SIGINT, before)
    assert doubling.signatures and doubling(2) == 4

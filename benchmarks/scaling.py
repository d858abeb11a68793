"""Time and memory as graphs, k and threads grow. Each run has a process of its own."""

import json
import os
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
from scipy import sparse

import nx_spectral as nxs
from nx_spectral.eigen.product import BlockProduct
from nx_spectral.graph.csr import Csr
from nx_spectral.runtime.lanes import new_block
from nx_spectral.runtime.threads import own_threads, run_each, thread_count

from . import graphs
from .measure import Table, memory, timed
from .quality import agreement
from .speed import is_large, warm_up

FAMILIES = {
    "social": lambda n: graphs.block_model(n, 16, 20, 0.3, tail=2),
    "mesh": lambda n: graphs.triangulation(3 * n),
}


def measure_alone(A, truth, k, **options):
    """Seconds, the peak bytes beyond what the libraries take, and AMI with `truth`."""
    with tempfile.TemporaryDirectory() as folder:
        sparse.save_npz(Path(folder, "A"), A, compressed=False)
        command = [sys.executable, "-m", __name__, folder, str(k), json.dumps(options)]
        seconds, peak = json.loads(subprocess.check_output(command))
        labels = np.load(Path(folder, "labels.npy"))
    return seconds, peak, np.nan if truth is None else agreement(truth, labels)


def _child(folder, k, options):
    warm_up()
    before = memory(reset_peak=True)[0]
    A = sparse.load_npz(Path(folder, "A.npz"))
    seconds, labels = timed(lambda: nxs.partition(A, int(k), **json.loads(options)).array, 2)
    print(json.dumps([seconds, memory()[1] - before]))
    np.save(Path(folder, "labels"), labels)


def growth(settings):
    table = Table(
        "Ten times the edges, k = 16",
        "family",
        "method",
        "edges",
        "seconds",
        "time ratio",
        "memory ratio",
    )
    for family, make in FAMILIES.items():
        small, large = make(100_000)[0], make(1_000_000)[0]
        for method in "kway", "recursive":
            first, second = (measure_alone(A, None, 16, method=method) for A in (small, large))
            table.add(
                family,
                method,
                large.nnz // 2,
                second[0],
                second[0] / first[0],
                second[1] / first[1],
            )


def many_groups(settings):
    table = Table("k = 256 against k = 16, in seconds", "graph", "k = 16", "k = 256", "ratio")
    for case in settings.cases(is_large):
        few, many = (timed(partial(nxs.partition, case.A, k))[0] for k in (16, 256))
        table.add(case.name, few, many, many / few)
    table.summarise("ratio")


def huge(settings):
    table = Table(
        "A planted social graph from a matrix, k = 16",
        "nodes",
        "edges",
        "seconds",
        "matrix (GB)",
        "peak over matrix",
        "AMI",
    )
    for n in 100_000, 10_000_000:
        A, truth = FAMILIES["social"](n)
        size = A.data.nbytes + A.indices.nbytes + A.indptr.nbytes
        seconds, peak, ami = measure_alone(A, truth, 16)
        table.add(n, A.nnz // 2, seconds, size / 1e9, peak / size, ami)


def threads(settings):
    table = Table("spectrum(A, 8, tol=1e-6), in seconds", "graph", "one thread", "two", "speed-up")
    for case in settings.cases(is_large):
        job, times = partial(nxs.spectrum, case.largest_component().A, 8, tol=1e-6), []
        for count in "12":
            os.environ["NUMBA_NUM_THREADS"] = count
            times.append(timed(job)[0])
        del os.environ["NUMBA_NUM_THREADS"]
        table.add(case.name, *times, times[0] / times[1])
    table.summarise("speed-up")


@own_threads()
def bandwidth(settings):
    """Bytes: each entry and the row of the block that it reads, and each row read and written."""
    halves = [np.ones(2**27, np.int64) for _ in range(thread_count())]
    memory_rate = sum(half.nbytes for half in halves) / timed(partial(run_each, np.max, halves))[0]
    table = Table(
        f"The block product, against {memory_rate / 1e9:.0f} GB/s of sequential reads",
        "graph", "nodes", "ms", "GB/s", "share of bandwidth",
    )  # fmt: skip
    for family, make in FAMILIES.items():
        A = make(1_000_000)[0]
        n, one = A.shape[0], np.ones(1, np.float32)
        X, out = new_block(n, 16, np.float32), new_block(n, 16, np.float32)
        X += 1
        seconds = timed(
            partial(BlockProduct(Csr.from_scipy(A), np.float32), out, one, X, (one, out))
        )[0]
        rate = (A.nnz * (8 + 64) + n * 128) / seconds
        table.add(family, n, 1000 * seconds, rate / 1e9, rate / memory_rate)


SUITES = [growth, many_groups, huge, threads, bandwidth]

if __name__ == "__main__":
    _child(*sys.argv[1:])

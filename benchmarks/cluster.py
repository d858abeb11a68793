"""The Dask cluster, on worker processes on loopback."""

import tempfile
from functools import partial
from pathlib import Path

import dask.dataframe as dd
import numpy as np
import pandas as pd
import psutil
from distributed import LocalCluster
from scipy import sparse

import nx_spectral as nxs
from nx_spectral import distributed
from nx_spectral.distributed.sharded import ShardedGraph

from . import graphs
from .measure import Table, memory, timed
from .quality import agreement
from .reading import read_matrix

K = 8


def write_edges(folder, n, degree):
    """The same edges as one file and as a folder of parts. Returns their number and the groups."""
    A, truth = graphs.block_model(n, K, degree, 0.5, tail=2)
    upper = sparse.triu(A, format="coo")
    order = np.random.default_rng(0).permutation(upper.nnz)
    table = pd.DataFrame({"source": upper.row[order], "target": upper.col[order]}, dtype=np.int64)
    table["weight"] = 1.0
    table.to_parquet(Path(folder, "edges.parquet"))
    Path(folder, "parts").mkdir()
    for start in range(0, len(table), 1_000_000):
        table[start : start + 1_000_000].to_parquet(
            Path(folder, "parts", f"{start}.parquet"), index=False
        )
    return len(table), truth


def on_cluster(folder, truth, workers, limit):
    """The cells of a row, from its seconds on. The client's process also holds the scheduler."""
    products, multiply = [], ShardedGraph.multiply
    ShardedGraph.multiply = lambda *args: products.append(1) or multiply(*args)
    options = {"host": "127.0.0.1", "threads_per_worker": 1, "dashboard_address": None}
    with (
        LocalCluster(n_workers=workers, memory_limit=limit, **options) as cluster,
        cluster.get_client() as client,
    ):
        idle = memory(reset_peak=True)[0]
        before = psutil.net_io_counters(pernic=True)["lo"].bytes_sent
        seconds, found = timed(
            lambda: distributed.partition(dd.read_parquet(Path(folder, "parts")), K), 1
        )
        sent = psutil.net_io_counters(pernic=True)["lo"].bytes_sent - before
        peak = max(peak for _, peak in client.run(memory).values())
        growth = memory()[1] - idle
    ShardedGraph.multiply = multiply
    nodes = found.nodes.compute()
    ami = agreement(truth[nodes["node"]], nodes["spectral_cluster"].to_numpy())
    return seconds, ami, peak / 1e6, growth / 1e6, len(products), sent / 1e9


def cluster(settings):
    table = Table(
        f"A planted graph in Parquet, k = {K}, reading included",
        "nodes", "edges", "table (MB)", "workers", "limit (MB)", "seconds", "AMI",
        "worker's peak (MB)", "client's growth (MB)", "products", "sent (GB)",
    )  # fmt: skip
    for n, degree, clusters in (
        (1_000_000, 40, [(1, 0), (2, 0), (4, 0)]),
        (300_000, 300, [(4, 10**9)]),
    ):
        with tempfile.TemporaryDirectory() as folder:
            edges, truth = write_edges(folder, n, degree)
            add = partial(table.add, n, edges, edges * 24 // 10**6)
            seconds, found = timed(
                lambda: nxs.partition(read_matrix(Path(folder, "edges.parquet")), K), 1
            )
            ami = agreement(truth[np.array(found.nodes, int)], found.array)
            add("none", "", seconds, ami, *[""] * 4)
            del found
            for workers, limit in clusters:
                add(workers, limit // 10**6 or "", *on_cluster(folder, truth, workers, limit))


SUITES = [cluster]

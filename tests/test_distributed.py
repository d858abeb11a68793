"""On real worker processes, on loopback."""

import os
import signal
import time

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.metrics import adjusted_mutual_info_score as ami

import nx_spectral as nxs
from benchmarks import graphs
from nx_spectral.cli.main import main

from .helpers import run_python

dd = pytest.importorskip("dask.dataframe")
distributed = pytest.importorskip("distributed")

from nx_spectral.distributed import cutting, loading, partition, sharded  # noqa: E402


@pytest.fixture(scope="module")
def client():
    options = {"host": "127.0.0.1", "threads_per_worker": 1, "dashboard_address": None}
    with (
        distributed.LocalCluster(n_workers=2, **options) as cluster,
        cluster.get_client() as client,
    ):
        yield client


@pytest.fixture(autouse=True)
def _several_shards(monkeypatch):
    monkeypatch.setattr(loading, "SHARD_ENTRIES", 25_000)
    monkeypatch.setattr(cutting, "CLIENT_ENTRIES", 10_000)


def table_of(A):
    upper = sparse.triu(A, format="coo")
    return pd.DataFrame({"source": upper.row, "target": upper.col}).sample(frac=1, random_state=0)


def cut(table, k, **options):
    """The groups by node, once the scores are seen to equal those of one process."""
    found = partition(dd.from_pandas(table.reset_index(drop=True), 4), k, **options)
    nodes = found.nodes.compute().set_index("node")
    G = nx.from_pandas_edgelist(
        table, edge_attr="weight" if "weight" in table else None, create_using=nx.MultiGraph
    )
    scores = nxs.cut_scores(G, nodes["spectral_cluster"], store_as="spectral")
    assert found.scores.totals == pytest.approx(scores.totals) and scores.totals["k"] == k
    stored = pd.DataFrame.from_dict(dict(G.nodes(data=True)), "index").loc[nodes.index]
    np.testing.assert_allclose(nodes[stored.columns[1:]], stored.iloc[:, 1:])
    return nodes["spectral_cluster"], found.scores, G


def assert_nothing_is_held(client):
    for _ in range(100):
        if not client.run_on_scheduler(lambda dask_scheduler: len(dask_scheduler.tasks)):
            return
        time.sleep(0.05)
    pytest.fail("tasks remain on the cluster")


@pytest.mark.parametrize("tail", [2, None])
def test_planted_groups_are_found_as_in_one_process(client, tail):
    A, truth = graphs.block_model(6000, 6, 14, 0.4, tail=tail)
    labels, *_ = cut(table_of(A), 6)
    alone = nxs.partition(A, 6).array[labels.index]
    assert ami(truth[labels.index], labels) > ami(truth[labels.index], alone) - 0.02 > 0.75
    assert_nothing_is_held(client)


@pytest.mark.parametrize(("degree", "unit"), [(12, 1e-60), (5, 1e60)])
def test_skewed_weights_do_not_pass_for_a_mesh(client, degree, unit):
    A, truth = graphs.block_model(4000, 4, degree, 0.2)
    table = table_of(A)
    table["weight"] = unit * np.random.default_rng(0).lognormal(size=len(table))
    labels, _, G = cut(table, 4)
    alone = labels.index.map(nxs.partition(G, 4).labels)
    assert ami(truth[labels.index], labels) > ami(truth[labels.index], alone) - 0.02 > 0.3


def test_strings_repeats_loops_zeros_and_fragments(client):
    A, truth = graphs.block_model(3000, 3, 14, 0.2, tail=2)
    extras = pd.DataFrame(
        [(5, 5), (-1, -2), (-2, -3), (-3, -1), (-4, 7), (-5, -5)], columns=["source", "target"]
    )
    table = table_of(A)
    table = pd.concat(
        [table, table[:500].rename(columns={"source": "target", "target": "source"}), extras]
    )
    weights = np.random.default_rng(0).uniform(1, 2, len(table)) * (table["source"] != -4)
    labels, *_ = cut(table.map("n{}".format).assign(weight=1e-9 * weights.to_numpy()), 3)
    assert labels[[f"n-{node}" for node in range(1, 6)]].tolist() == [0] * 5
    known = [node for node in range(3000) if f"n{node}" in labels]
    assert ami(truth[known], labels[[f"n{node}" for node in known]]) > 0.95


def test_a_mesh_is_cut_nearly_as_well_as_in_one_process(client, monkeypatch):
    monkeypatch.setattr(cutting, "MESH_CLUSTERS", 2000)
    A, _ = graphs.triangulation(12_000)
    assert cut(table_of(A), 5)[1].normalized_cut < 1.15 * nxs.partition(A, 5).scores.normalized_cut


@pytest.mark.parametrize(
    ("G", "k", "weight_cut"), [(nx.barbell_graph(4, 0), 2, 1), (nx.caveman_graph(400, 5), 7, 0)]
)
def test_tiny_and_disconnected_graphs(client, G, k, weight_cut):
    assert cut(nx.to_pandas_edgelist(G), k)[1].cut == weight_cut


@pytest.mark.parametrize("entries", [10_000, 10**9], ids=["on shards", "on the client"])
def test_components_and_the_kind_of_graph_are_judged_as_in_one_process(
    client, monkeypatch, entries
):
    monkeypatch.setattr(cutting, "CLIENT_ENTRIES", entries)
    blocks, truth = graphs.block_model(2000, 2, 12, 0.1)
    parts = [nx.from_scipy_sparse_array(blocks), nx.complete_graph(60), nx.path_graph(3)]
    mesh = nx.convert_node_labels_to_integers(nx.grid_2d_graph(50, 80))
    for G, k in (mesh, 2), (nx.disjoint_union_all(parts), 3):
        table = nx.to_pandas_edgelist(G)[["source", "target"]]
        found, alone = partition(dd.from_pandas(table, 4), k), nxs.partition(G, k)
        assert found.method == alone.method
    nodes = found.nodes.compute()
    assert ami([*truth, *[2] * 60], nodes["spectral_cluster"][:-3]) > 0.97
    assert nodes["node"][nodes["spectral_fragment"]].tolist() == [2060, 2061, 2062]


@pytest.mark.skipif(not hasattr(signal, "SIGKILL"), reason="needs SIGKILL")
def test_a_worker_killed_in_mid_run_changes_nothing(client, monkeypatch):
    table = table_of(graphs.block_model(4000, 4, 14, 0.4, tail=2)[0])
    expected, *_ = cut(table, 4)
    submit, steps = client.submit, []

    def submit_and_kill(*args, **options):
        steps.append(future := submit(*args, **options))
        if len(steps) == 30:
            holders = [worker for worker, keys in client.has_what().items() if len(keys) > 1]
            os.kill(client.run(os.getpid)[holders[0]], signal.SIGKILL)
        return future

    monkeypatch.setattr(client, "submit", submit_and_kill)
    pd.testing.assert_series_equal(cut(table, 4)[0], expected)
    assert len(steps) > 30
    client.wait_for_workers(2)


@pytest.mark.parametrize(
    ("columns", "k", "message"),
    [
        ({"weight": [1, -1.0]}, 2, r"edge \(1, 2\) has weight -1"),
        ({"weight": [np.nan, 1]}, 2, r"edge \(0, 1\) has weight nan"),
        ({"weight": ["2", "1"]}, 2, r"edge \(0, 1\) has weight '2'"),
        ({"Weight": [1, 2]}, 2, "'Weight'"),
        ({"target": [1, None]}, 2, "source 1 has no target"),
        ({"target": ["a", "b"]}, 2, "only one holds numbers"),
        ({"target": np.array([2**60, 2**60 + 1], np.uint64)}, 2, "same integer type"),
        ({}, 4, "k=4"),
    ],
)
def test_bad_input_is_one_clear_error_and_holds_nothing(client, columns, k, message):
    edges = dd.from_pandas(pd.DataFrame({"source": [0, 1], "target": [1, 2]} | columns), 1)
    with pytest.raises(nxs.InputError, match=message):
        partition(edges, k)
    assert_nothing_is_held(client)
    with pytest.raises(nxs.InputError, match="no column 'from'"):
        partition(edges, k, source="from")


def test_the_command(client, tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    nx.to_pandas_edgelist(nx.barbell_graph(4, 0)).to_parquet("edges.parquet")
    line = f"partition edges.parquet --scheduler {client.scheduler.address} -k 2 -o labels.parquet"
    assert main(line.split()) == 0
    assert pd.read_parquet("labels.parquet")["spectral_cluster"].tolist() == [0] * 4 + [1] * 4
    os.remove("labels.parquet")
    monkeypatch.setattr(sharded.ShardedGraph, "leaving", lambda *_: open("gone"))  # noqa: SIM115
    assert main(line.split()) == main([*line.split(), "--method", "recursive"]) == 1
    assert "method" in capsys.readouterr().err and os.listdir() == ["edges.parquet"]
    assert_nothing_is_held(client)


def test_the_command_on_a_folder_of_parts(client, tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    table = nx.to_pandas_edgelist(nx.barbell_graph(4, 0), "src", "dst").assign(Weight=3)
    dd.from_pandas(table, 2).set_index("src").to_parquet("parts")
    line = f"--scheduler {client.scheduler.address} -k 2".split()
    assert main(["partition", "parts", *line]) == 0
    assert "cut 3," in capsys.readouterr().out
    assert main(["partition", "parts", *line, "-o", "parts/part.0.parquet"]) == 1
    assert main(["partition", "gone", *line]) == 1
    first, second = capsys.readouterr().err.splitlines()
    assert "also an input" in first and "no such file" in second


def test_without_a_client_a_local_cluster_serves_and_the_rest_needs_no_dask():
    script = """
import sys, networkx as nx, nx_spectral as nxs, nx_spectral.cli.cluster
[getattr(nxs, name) for name in nxs.__all__]
assert "dask" not in sys.modules
import dask.dataframe as dd, nx_spectral.distributed
edges = dd.from_pandas(nx.to_pandas_edgelist(nx.barbell_graph(4, 0)), 2)
print(nx_spectral.distributed.partition(edges, 2).nodes.compute()["spectral_cluster"].sum())
"""
    assert run_python(script).strip() == "4"

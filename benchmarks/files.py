"""Writing and reading files."""

import io
import tempfile
import tracemalloc
from functools import partial
from pathlib import Path

import networkx as nx
import numpy as np

import nx_spectral as nxs

from . import graphs
from .measure import Table, timed


def social_graph(degree, weighted):
    A, _ = graphs.block_model(20_000, 8, degree, 0.3, tail=2)
    if weighted:
        A.data = np.random.default_rng(0).random(A.nnz)
    G = graphs.Case("", A).to_networkx()
    nxs.partition(G, 8)
    return G


def write_gexf(settings):
    table = Table(
        "write_gexf of a partitioned graph of 20,000 nodes",
        "edges", "weighted", "ours (s)", "NetworkX (s)", "speed-up", "our peak (MB)",
    )  # fmt: skip
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "graph.gexf")
        for degree, weighted in (21, False), (21, True), (84, True):
            G = social_graph(degree, weighted)
            write = partial(nxs.write_gexf, G, path, layout=False)
            ours, theirs = timed(write)[0], timed(partial(nx.write_gexf, G, path))[0]
            tracemalloc.start()
            write()
            peak = tracemalloc.get_traced_memory()[1] / 1e6
            tracemalloc.stop()
            table.add(G.number_of_edges(), weighted, ours, theirs, theirs / ours, peak)


def layout(settings):
    table = Table(
        "layout of a graph in 8 groups, in seconds", "graph", "ours", "nx.write_gexf", "ratio"
    )
    for case in settings.cases(lambda case: 150_000 < case.edges < 200_000):
        G = case.to_networkx()
        theirs = timed(lambda G=G: nx.write_gexf(G, io.BytesIO()))[0]
        nxs.partition(G, 8)
        ours = timed(partial(nxs.layout, G))[0]
        table.add(case.name, ours, theirs, ours / theirs)


SUITES = [write_gexf, layout]

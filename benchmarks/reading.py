"""Reading files."""

import tempfile
from functools import partial
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import csv

import nx_spectral as nxs
from nx_spectral.io.read import read_graph, read_network
from nx_spectral.io.source import Source

from .files import social_graph
from .measure import Table, timed

ROWS, NODES = 10_000_000, 1_000_000


def read_matrix(path):
    """As the command reads a file when no output needs a NetworkX graph."""
    return read_network(Source(path)).to_snapshot()[0]


def write_edge_list(path, weighted, prefix):
    """Edges in random order, which is the worst for building a matrix."""
    rng = np.random.default_rng(0)
    names = pa.array([f"{prefix}{node}" for node in range(NODES)])
    columns = {end: names.take(rng.integers(NODES, size=ROWS)) for end in ("source", "target")}
    if weighted:
        columns["weight"] = rng.integers(1, 1000, ROWS) / 100
    csv.write_csv(pa.table(columns), path, csv.WriteOptions(quoting_style="none"))


def reading(settings):
    table = Table(
        "read_graph against nx.read_gexf; the command's reading against pandas.read_csv",
        "file", "edges", "ours (s)", "peer (s)", "ours over peer's",
    )  # fmt: skip

    def compare(name, edges, path, *readers):
        ours, theirs = (timed(partial(read, path))[0] for read in readers)
        table.add(name, edges, ours, theirs, ours / theirs)

    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "graph.gexf")
        G = social_graph(21, weighted=True)
        nxs.write_gexf(G, path)
        edges = G.number_of_edges()
        del G
        compare("GEXF, partitioned", edges, path, read_graph, nx.read_gexf)
        path = Path(folder, "edges.csv")
        for name, weighted, prefix in [
            ("CSV, numbers", False, ""),
            ("CSV, numbers and weights", True, ""),
            ("CSV, names", False, "user"),
        ]:
            write_edge_list(path, weighted, prefix)
            compare(name, ROWS, path, read_matrix, pd.read_csv)


SUITES = [reading]

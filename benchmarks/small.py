"""Small jobs, where start-up and overhead decide."""

import os
import shutil
import subprocess
import sys
import tempfile
import warnings
from functools import partial
from pathlib import Path

import networkx as nx

import nx_spectral as nxs

from . import peers
from .measure import Table, timed

SCRIPT = "import networkx as nx; G = nx.{graph}; "
OURS = SCRIPT + "import nx_spectral as nxs; nxs.partition(G, 4)"
THEIRS = SCRIPT + (
    "from sklearn.cluster import SpectralClustering; "
    "SpectralClustering(4, affinity='precomputed').fit(nx.to_numpy_array(G))"
)


def startup(settings):
    table = Table(
        "A whole process, in seconds", "script", "nothing compiled", "next run", "scikit-learn"
    )
    with tempfile.TemporaryDirectory() as folder:
        # A copy of the package as pip leaves it: byte code, but no machine code.
        ignore = shutil.ignore_patterns("*.nbi", "*.nbc")
        shutil.copytree(Path(nxs.__file__).parent, Path(folder, "nx_spectral"), ignore=ignore)
        environment = {key: value for key, value in os.environ.items() if key != "NUMBA_CACHE_DIR"}

        def run(script, graph, repeats):
            command = [sys.executable, "-c", script.format(graph=graph)]
            return timed(
                partial(subprocess.check_call, command, cwd=folder, env=environment), repeats
            )[0]

        for graph in "karate_club_graph()", "les_miserables_graph()":
            table.add(graph, run(OURS, graph, 1), run(OURS, graph, 3), run(THEIRS, graph, 3))
        graph = "barabasi_albert_graph(20000, 5)"
        table.add(graph, run(OURS, graph, 1), run(OURS, graph, 3), "")


def ego_networks(settings):
    table = Table(
        "1,000 ego networks of 20 to 200 nodes, in seconds", "k", "ours", "scikit-learn", "speed-up"
    )
    egos = [nx.powerlaw_cluster_graph(19 + seed * 180 // 999, 4, 0.6, seed) for seed in range(1000)]
    for G in egos:
        nx.add_star(G, [len(G), *G])

    def theirs(k):
        with warnings.catch_warnings(action="ignore"):
            return [peers.scikit_learn(nx.to_numpy_array(G), k) for G in egos]

    for k in 2, 4:
        ours, peer = (
            timed(lambda k=k: [nxs.partition(G, k) for G in egos])[0],
            timed(partial(theirs, k))[0],
        )
        table.add(k, ours, peer, peer / ours)


SUITES = [startup, ego_networks]

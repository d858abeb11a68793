"""Partitions and eigenpairs against the clock."""

from functools import partial

import networkx as nx

import nx_spectral as nxs

from . import graphs, peers
from .measure import Table, capped, fastest, timed


def warm_up():
    """Load or compile the kernels, which the `startup` suite times by itself."""
    for A, _ in graphs.block_model(3000, 4, 10, 0.2, tail=2), graphs.triangulation(100_000):
        nxs.partition(A), nxs.partition(A, 2), nxs.partition(A, 4), nxs.spectrum(A, 4)


def is_large(case):
    return case.edges > 100_000


def partition(settings):
    table = Table(
        "partition(G, 8) from a NetworkX graph, in seconds",
        "graph", "edges", "ours", "conversion", "fastest peer", "its time", "speed-up",
        "over scikit-learn's default",
    )  # fmt: skip
    for case in settings.cases(is_large):
        A, G = case.A, case.to_networkx()
        ours = timed(partial(nxs.partition, G, 8))[0]
        conversion = timed(partial(nx.to_scipy_sparse_array, G))[0]
        del G
        default = min(capped(partial(peers.scikit_learn, A, 8), settings.cap)[0], settings.cap)
        others = {
            "scikit-network": partial(peers.scikit_network, A, 8),
            "scikit-learn lobpcg": partial(peers.scikit_learn, A, 8, "lobpcg"),
            "scikit-learn amg": partial(peers.scikit_learn, A, 8, "amg"),
        }
        name, peer = fastest(others, settings.cap)
        if default < peer:
            name, peer = "scikit-learn arpack", default
        ratios = (conversion + peer) / ours, (conversion + default) / ours
        table.add(case.name, case.edges, ours, conversion, name, peer, *ratios)
    table.summarise("speed-up", "over scikit-learn's default")


def spectrum(settings):
    table = Table(
        "spectrum(A, 8, tol=1e-6) of the largest component, in seconds",
        "graph", "ours", "fastest peer", "its time", "speed-up",
    )  # fmt: skip
    for case in settings.cases(is_large):
        A = case.largest_component().A
        ours = timed(partial(nxs.spectrum, A, 8, tol=1e-6))[0]
        solvers = peers.arpack, peers.lobpcg_amg, peers.shift_invert
        name, peer = fastest({f.__name__: partial(f, A, 8, 1e-6) for f in solvers}, settings.cap)
        table.add(case.name, ours, name, peer, peer / ours)
    table.summarise("speed-up")


SUITES = [partition, spectrum]

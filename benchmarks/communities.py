"""The default objective and modularity, against Leiden, NetworKit and METIS."""

from functools import partial

import numpy as np

import nx_spectral as nxs

from . import graphs, peers
from .measure import Table, capped, timed
from .quality import agreement

# A third of the labelled networks, by source, that had no say in any constant.
SET_ASIDE = {
    "congress-twitter", "cora", "fb100-caltech", "fb100-simmons", "lazega-cowork", "ontario-mpps",
    "openflights", "pubmed", "uk-mps-2022", "yeast",
}  # fmt: skip
SEEDS = 5


def true_count(truth):
    """The classes with at least 3 nodes, and 0.5% of the labelled ones."""
    sizes = np.bincount(truth[truth >= 0])
    return int(np.count_nonzero(sizes >= max(3, 0.005 * sizes.sum())))


def communities(settings):
    columns = "ours, k chosen", "Leiden", "ours, k given", "scikit-network"
    cases = list(settings.cases(lambda case: case.truth is not None and case.name != "polblogs"))
    for title, aside in ("in view", False), ("set aside", True):
        table = Table(f"AMI with known groups: {title}", "graph", "k", "chosen k", *columns)
        for case in (
            case.largest_component() for case in cases if (case.name in SET_ASIDE) == aside
        ):
            A, k, seeds = case.A, true_count(case.truth), range(SEEDS)
            runs = (
                [nxs.partition(A, seed=seed).array for seed in seeds],
                [peers.leiden(A, seed) for seed in seeds],
                [nxs.partition(A, k, seed=seed).array for seed in seeds],
                [capped(partial(peers.scikit_network, A, k), settings.cap, 1)[1]],
            )
            means = (float(np.mean([agreement(case.truth, x) for x in found])) for found in runs)
            table.add(case.name, k, int(runs[0][0].max()) + 1, *means)
        if table.rows:
            table.summarise(*columns, geometric=False)


def _plm(A):
    """The fastest of a few runs on NetworKit's own graph, and their mean modularity."""
    graph = peers.networkit_graph(A)
    seconds, found = zip(*(timed(partial(peers.plm, graph), 1) for _ in range(10)), strict=True)
    return min(seconds), np.mean([nxs.cut_scores(A, x.getVector()).modularity for x in found])


def louvain(settings):
    ratios = "modularity's time", "its modularity", "default's time", "k=8's time over METIS's"
    table = Table(
        "From a matrix: ours over NetworKit's PLM", "graph", "PLM, s", "METIS, s", *ratios
    )

    def is_social(case):
        return case.edges > 50_000 and "Geometric" not in nxs.partition(case.A, 1).method

    for case in *settings.cases(is_social), *graphs.planted_cases(settings.wants):
        # In a fork, so that its waiting threads do not slow our runs.
        plm_seconds, plm_modularity = capped(partial(_plm, case.A), None, 1)[1]
        metis_seconds = timed(partial(peers.metis, case.A, 8))[0]
        seconds, found = timed(partial(nxs.partition, case.A, objective="modularity"))
        table.add(
            case.name,
            plm_seconds,
            metis_seconds,
            seconds / plm_seconds,
            found.scores.modularity / plm_modularity,
            timed(partial(nxs.partition, case.A))[0] / plm_seconds,
            timed(partial(nxs.partition, case.A, 8))[0] / metis_seconds,
        )
    table.summarise(*ratios)


def modularity(settings):
    table = Table(
        "Modularity over that of Leiden run to convergence",
        "graph",
        "Leiden",
        "normal",
        "high",
        "high's time over Leiden's",
    )
    for case in settings.cases():
        their_seconds, labels = timed(partial(peers.leiden, case.A), 1)
        leiden = nxs.cut_scores(case.A, labels).modularity
        ours = partial(nxs.partition, case.A, objective="modularity")
        seconds, high = timed(partial(ours, effort="high"), 1)
        table.add(
            case.name,
            leiden,
            ours().scores.modularity / leiden,
            high.scores.modularity / leiden,
            seconds / their_seconds,
        )
    table.summarise(*table.columns[2:])


SUITES = [communities, louvain, modularity]

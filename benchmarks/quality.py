"""How good the cuts are."""

import math
from functools import partial

from sklearn.metrics import adjusted_mutual_info_score

import nx_spectral as nxs

from . import peers
from .measure import Table, capped, timed


def agreement(truth, labels):
    """Adjusted mutual information over the nodes whose group is known."""
    if labels is None:
        return math.nan
    return float(adjusted_mutual_info_score(truth[truth >= 0], labels[truth >= 0]))


def peer_partitions(A, k, cap):
    """METIS's labels, and those of scikit-learn's three roundings if a solver ends in time."""
    roundings = partial(peers.scikit_learn_roundings, A, k)
    spectral = capped(partial(roundings, None), cap / 4, 1)[1]
    spectral = spectral or capped(partial(roundings, "lobpcg"), cap, 1)[1] or []
    return [labels for labels in (peers.metis(A, k), *spectral) if len(set(labels)) == k]


def normalized_cut(settings):
    counts = 2, 8, 32
    columns = [f"k={k}" for k in counts]
    table = Table("Normalized cut, ours over the best peer's (-: ours is 0)", "graph", *columns)
    for case in settings.cases():
        ratios = []
        for k in counts:
            ours = nxs.partition(case.A, k, objective="normalized_cut").scores.normalized_cut
            found = peer_partitions(case.A, k, settings.cap)
            best = min(
                (nxs.cut_scores(case.A, labels).normalized_cut for labels in found),
                default=math.nan,
            )
            ratios.append(ours / best if ours else math.nan)
        table.add(case.name, *ratios)
    table.summarise(*columns)


def balanced_cut(settings):
    efforts = "normal", "highest"
    table = Table(
        "Bisection at 5% imbalance: the cut over the best known, and seconds",
        "graph", "best known", "METIS", "normal", "time", "highest", "time",
    )  # fmt: skip
    for case in settings.cases(lambda case: case.best_cut):
        metis = nxs.cut_scores(case.A, peers.metis(case.A, 2, ufactor=50)).cut
        cells = [metis / case.best_cut]
        for effort in efforts:
            seconds, found = timed(
                partial(nxs.bisect, case.A, objective="cut", imbalance=0.05, effort=effort), 1
            )
            cells += [found.scores.cut / case.best_cut, seconds]
        table.add(case.name, case.best_cut, *cells)
    table.summarise("METIS", *efforts)


SUITES = [normalized_cut, balanced_cut]

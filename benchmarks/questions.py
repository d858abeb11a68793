"""The questions that follow a partition: how sure, at what scale, and with what is known."""

from functools import partial

import numpy as np
from scipy import optimize, sparse

import nx_spectral as nxs
from nx_spectral.cuts.certainty import certainty

from . import graphs
from .communities import SET_ASIDE
from .measure import Table, timed
from .quality import agreement

# Nodes, k, mean degree and the share of edges that ignore the groups; then the degrees' tail.
PLANTED = [
    (5000, 2, 8, 0.5, None), (5000, 3, 6, 0.35, None), (5000, 4, 12, 0.6, None),
    (5000, 6, 16, 0.65, 2), (5000, 12, 10, 0.5, 1.8), (5000, 30, 12, 0.55, None),
]  # fmt: skip
HARD = [(3000, 2, 8, 0.62), (3000, 3, 8, 0.6), (3000, 5, 12, 0.68), (3000, 10, 14, 0.72)]


def planted(n, k, degree, mixing, tail=None, seed=0):
    A, truth = graphs.block_model(n, k, degree, mixing, tail=tail, seed=100 + seed)
    return graphs.Case(f"k = {k}, degree {degree}", A, truth).largest_component()


def agrees(labels, truth):
    """For each node, whether its group is its true one under the best matching."""
    common = sparse.coo_array((np.ones(len(truth)), (labels, truth))).toarray()
    match = np.full(len(common), -1)
    rows, columns = optimize.linear_sum_assignment(common, maximize=True)
    match[rows] = columns
    return match[labels] == truth


def calibration_error(confidence, right):
    """The plain mean over ten bins, less those with under 30 nodes."""
    bins = np.minimum(10 * confidence, 9).astype(int)
    counts, gaps = np.bincount(bins), np.abs(np.bincount(bins, confidence - right))
    return float(np.mean(gaps[counts >= 30] / counts[counts >= 30]))


def labelled(settings):
    cases = settings.cases(lambda case: case.truth is not None and case.name != "polblogs")
    return (case.largest_component() for case in cases)


def confidence(settings):
    table = Table("Confidence on planted models", "model", "right", "confidence", "error")
    pooled = []
    for model in PLANTED:
        runs = []
        for case in (planted(*model, seed=seed) for seed in range(3)):
            p = nxs.partition(case.A, model[1])
            runs.append([list(p.confidence.values()), agrees(p.array, case.truth)])
        pooled.append(np.hstack(runs))
        table.add(case.name, *pooled[-1].mean(axis=1)[::-1], calibration_error(*pooled[-1]))
    table.add("all", *np.hstack(pooled).mean(axis=1)[::-1], calibration_error(*np.hstack(pooled)))

    table = Table("What storing the confidence adds", "graph", "partition(G), s", "share")
    for case in settings.cases(lambda case: 20_000 < case.edges < 600_000):
        G = case.to_networkx()
        seconds, p = timed(partial(nxs.partition, G))
        found, task = p._division, p._task()

        def work_and_store(G=G, found=found, task=task):
            for data, value in zip(
                G._node.values(), certainty(task, found).own.tolist(), strict=True
            ):
                data["spectral_confidence"] = value

        extra = timed(work_and_store)[0]
        table.add(case.name, seconds, extra / (seconds - extra))
    table.summarise("share")


def significance(settings):
    table = Table("Random graphs with p at most 0.05", "graphs", "k", "of 40")
    for name, tail in ("even degrees", None), ("hubs", 1.5):
        for k in None, 2, 5:
            cases = (graphs.block_model(300, 1, 6, 1, tail=tail, seed=seed) for seed in range(40))
            found = [nxs.partition(A, k).significance().p_value for A, _ in cases]
            table.add(name, k or "chosen", sum(value <= 0.05 for value in found))

    table = Table("Significance with 19 runs", "graph", "p", "partition(G), s", "times that")
    for case in labelled(settings):
        seconds, p = timed(partial(nxs.partition, case.to_networkx()))
        longer, found = timed(p.significance, 3)
        table.add(case.name, found.p_value, seconds, longer / seconds)
    table.summarise("times that")


def levels(settings):
    cases = list(labelled(settings))
    for title, aside in ("in view", False), ("set aside", True):
        table = Table(f"AMI of levels: {title}", "graph", "levels", "default", "best level")
        for case in (case for case in cases if (case.name in SET_ASIDE) == aside):
            p = nxs.partition(case.A)
            best = max(agreement(case.truth, level.array) for level in p.levels)
            table.add(case.name, len(p.levels), agreement(case.truth, p.array), best)
        if table.rows:
            table.summarise("levels", "default", "best level", geometric=False)


def known(settings):
    table = Table("AMI of the other nodes when 5% are known", "model", "without", "with", "k free")
    for model in HARD:
        runs = []
        for seed in range(3):
            case = planted(*model, seed=seed)
            is_known = np.random.default_rng(seed).random(len(case.truth)) < 0.05
            labels = {node: case.truth[node] for node in np.flatnonzero(is_known).tolist()}
            asked = (model[1], None), (model[1], labels), (None, labels)
            found = (nxs.partition(case.A, k, known=told).array for k, told in asked)
            runs.append([agreement(case.truth[~is_known], x[~is_known]) for x in found])
        table.add(case.name, *np.mean(runs, axis=0))
    table.summarise("without", "with", "k free", geometric=False)


def changed(A, rng):
    """With 1% of the edges moved to random pairs."""
    upper = sparse.triu(A, format="coo")
    u, v, moved = upper.row.copy(), upper.col.copy(), rng.random(upper.nnz) < 0.01
    u[moved], v[moved] = rng.integers(A.shape[0], size=(2, moved.sum()))
    return graphs.from_edges(A.shape[0], u, v, upper.data)


def start(settings):
    columns = "moved", "moved without start", "time from a matrix", "from NetworkX"
    table = Table("start= after 1% of the edges change, against a new search", "graph", *columns)
    clear = [planted(20_000, 10, 16, 0.3), planted(100_000, 50, 12, 0.3, 2)]
    for case in *clear, *(case for case in labelled(settings) if case.edges > 20_000):
        before, after = nxs.partition(case.A), changed(case.A, np.random.default_rng(0))
        shares = []
        for G in after, graphs.Case(case.name, after).to_networkx():
            warm, cold = (timed(partial(nxs.partition, G, start=x)) for x in (before, None))
            shares.append(warm[0] / cold[0])
        moved = (1 - agrees(found.array, before.array).mean() for _, found in (warm, cold))
        table.add(case.name, *moved, *shares)


SUITES = [confidence, significance, levels, known, start]

"""Clustering points."""

import warnings
from functools import partial

import numpy as np
from sklearn import cluster, datasets
from sklearn.neighbors import NearestNeighbors

import nx_spectral as nxs
from nx_spectral.points.neighbours import Space

from . import shapes, tables
from .measure import Table, fastest, memory, timed
from .quality import agreement


def scikit_learn(X, k, solver=None):
    model = cluster.SpectralClustering(
        k, affinity="nearest_neighbors", eigen_solver=solver, random_state=0, n_jobs=-1
    )
    with warnings.catch_warnings(action="ignore"):
        return model.fit_predict(X)


def both_scores(X, truth):
    k = len(set(truth) - {-1})
    theirs = scikit_learn(X, k, "amg" if len(X) > 9000 else None)  # its default takes minutes
    return [agreement(truth, x) for x in (nxs.SpectralClustering(k).fit_predict(X), theirs)]


def point_sets(settings):
    return shapes.public_points(settings.data) if settings.data else shapes.generated_points()


def blobs(n):
    return datasets.make_blobs(n, 3, centers=8, cluster_std=1.5, random_state=0)[0]


def point_quality(settings):
    table = Table(
        "Adjusted mutual information on points, with defaults",
        *("points", "ours", "scikit-learn", "ours with k free"),
    )
    for name, X, truth in point_sets(settings):
        free = nxs.SpectralClustering(None).fit_predict(X)
        table.add(name, *both_scores(X, truth), agreement(truth, free))
    table.summarise("ours", "scikit-learn", "ours with k free", geometric=False)

    table = Table("Manifolds that cross", "points", "kernel", "AMI", "with the default kernel")
    for name, kernel, (X, truth) in [
        ("two lines at 60°", "tangent", shapes.flats(2, 1, 2, 400, 0.01, angle=60)),
        ("two planes at 60°", "tangent", shapes.flats(2, 2, 3, 1000, 0.01, angle=60)),
        ("five subspaces in 50 dimensions", "sparse_subspace", shapes.flats(5, 8, 50, 100, 0.05)),
        ("five subspaces in 50 dimensions", "low_rank", shapes.flats(5, 8, 50, 100, 0.05)),
    ]:
        models = (
            nxs.SpectralClustering(truth.max() + 1, kernel=choice) for choice in (kernel, None)
        )
        table.add(name, kernel, *(agreement(truth, model.fit_predict(X)) for model in models))


def table_quality(settings):
    table = Table(
        "Adjusted mutual information on standardised tables",
        *("tables", "count", "ours", "scikit-learn", "lead", "least lead"),
    )
    scores = {name: [both_scores(X, truth)] for name, X, truth in tables.real_tables()}
    for seed in 20, 21, 22:
        for kind, X, truth in tables.generated_tables(seed):
            scores.setdefault(kind, []).append(both_scores(X, truth))
    scores["all"] = [pair for pairs in scores.values() for pair in pairs]
    for name, pairs in scores.items():
        ours, theirs = np.transpose(pairs)
        lead = ours - theirs
        table.add(name, len(pairs), ours.mean(), theirs.mean(), lead.mean(), lead.min())


def point_speed(settings):
    table = Table(
        "fit_predict, in seconds",
        "points",
        "ours",
        "scikit-learn's best solver",
        "its time",
        "speed-up",
    )
    letters = [(name, X, 26) for name, X, _ in point_sets(settings) if name == "letter"]
    for name, X, k in ("100,000 in 3 dimensions", blobs(100_000), 8), *letters:
        ours = timed(partial(nxs.SpectralClustering(k).fit_predict, X))[0]
        jobs = {
            solver: partial(scikit_learn, X, k, solver) for solver in ("amg", "lobpcg", "arpack")
        }
        solver, theirs = fastest(jobs, settings.cap)
        table.add(name, ours, solver, theirs, theirs / ours)

    memory(reset_peak=True)
    seconds = timed(partial(nxs.SpectralClustering(8).fit_predict, blobs(1_000_000)), 1)[0]
    print(f"\nA million points in 3 dimensions: {seconds:.1f} s, peak {memory()[1] / 1e9:.1f} GB.")


def embeddings(settings):
    table = Table(
        "fit_predict on 60,000 points in 384 dimensions, in seconds",
        *("points", "ours", "AMI", "recall", "scikit-learn's best solver", "its time", "its AMI"),
        "speed-up",
    )
    for name, curved in ("curved clusters", True), ("round clusters", False):
        X, truth = tables.embedded_clusters(60_000, 384, 20, curved=curved)
        ours, labels = timed(partial(nxs.SpectralClustering(20).fit_predict, X))
        runs = {way: timed(partial(scikit_learn, X, 20, way), 1) for way in ("amg", "lobpcg")}
        solver, (theirs, their_labels) = min(runs.items(), key=lambda run: run[1][0])
        scores = [agreement(truth, found) for found in (labels, their_labels)]
        table.add(name, ours, scores[0], recall(X), solver, theirs, scores[1], theirs / ours)


def recall(X):
    """The share of the 14 nearest neighbours that we find, for the first thousand points."""
    found = Space(X, "euclidean", 0).nearest(14)[1]
    exact = NearestNeighbors().fit(X).kneighbors(X[:1000], 15, False)[:, 1:]
    return np.mean([np.isin(row, ours).mean() for row, ours in zip(exact, found, strict=False)])


def million_embeddings(settings):
    X, truth = tables.embedded_clusters(1_000_000, 384, 20, curved=True)
    memory(reset_peak=True)
    seconds, labels = timed(partial(nxs.SpectralClustering(20).fit_predict, X), 1)
    print(
        f"\nA million points in 384 dimensions ({X.nbytes / 1e9:.1f} GB): {seconds:.0f} s, "
        f"peak {memory()[1] / 1e9:.1f} GB, AMI {agreement(truth, labels):.3f}."
    )


SUITES = [point_quality, table_quality, point_speed, embeddings, million_embeddings]

"""Clustering points."""

import warnings
from functools import partial

import numpy as np
from sklearn import cluster, datasets
from sklearn.neighbors import NearestNeighbors

import nx_spectral as nxs
from nx_spectral.points.neighbours import Space

from . import shapes
from .measure import Table, fastest, memory, timed
from .quality import agreement


def scikit_learn(X, k, solver=None):
    model = cluster.SpectralClustering(
        k, affinity="nearest_neighbors", eigen_solver=solver, random_state=0, n_jobs=-1
    )
    with warnings.catch_warnings(action="ignore"):
        return model.fit_predict(X)


def point_sets(settings):
    return shapes.public_points(settings.data) if settings.data else shapes.generated_points()


def blobs(n):
    return datasets.make_blobs(n, 3, centers=8, cluster_std=1.5, random_state=0)[0]


def point_quality(settings):
    table = Table(
        "Adjusted mutual information on points, with defaults", "points", "ours", "scikit-learn"
    )
    for name, X, truth in point_sets(settings):
        if name != "letter":
            k = len(set(truth) - {-1})
            found = nxs.SpectralClustering(k).fit_predict(X), scikit_learn(X, k)
            table.add(name, *(agreement(truth, labels) for labels in found))
    table.summarise("ours", "scikit-learn", geometric=False)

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


def recall(settings):
    """A curved manifold of 12 dimensions, with noise, in 100."""
    rng = np.random.default_rng(0)
    X = np.tanh(rng.normal(size=(100_000, 12)) @ rng.normal(size=(12, 100)) / 3)
    X += 0.05 * rng.normal(size=X.shape)
    seconds, (_, found) = timed(partial(Space(X, "euclidean", 0).nearest, 14), 1)
    exact = NearestNeighbors().fit(X).kneighbors(X[:1000], 15, False)[:, 1:]
    share = np.mean([np.isin(row, ours).mean() for row, ours in zip(exact, found, strict=False)])
    print(f"\n100,000 points in 100 dimensions: recall {share:.3f}, in {seconds:.0f} s.")


SUITES = [point_quality, point_speed, recall]

"""Points as they come in tables and from models: real ones, and generated ones."""

import numpy as np
from scipy.spatial.distance import pdist
from sklearn import datasets
from sklearn.preprocessing import scale

# The least distance between two centres, in standard deviations, is drawn from this range.
SEPARATIONS = {
    "heavy tails": (4, 7),
    "overlap": (2.5, 4),
    "noise columns": (4.5, 7),
    "unequal sizes": (4, 6),
    "unequal spreads": (4, 6),
    "skewed": (3.5, 6),
    "stretched": (3.5, 6),
}


def real_tables():
    for name in "iris", "wine", "breast_cancer", "digits":
        X, truth = getattr(datasets, f"load_{name}")(return_X_y=True)
        yield name.replace("_", " "), scale(X), truth


def generated_tables(seed):
    """Each kind in 2, 5, 10 and 30 dimensions, with 2 to 6 clusters and 300 to 2,000 rows."""
    rng = np.random.default_rng(seed)
    for kind in SEPARATIONS:
        for dim in 2, 5, 10, 30:
            k, n = rng.integers(2, 7), rng.choice([300, 600, 1000, 2000])
            yield kind, *generated_table(kind, n, dim, k, rng)


def generated_table(kind, n, dim, k, rng):
    shares = np.geomspace(1, rng.choice([0.05, 0.1, 0.2]) if kind == "unequal sizes" else 1, k)
    truth = rng.choice(k, n, p=shares / shares.sum())
    centres = max(rng.normal(size=(5, k, dim)), key=lambda C: pdist(C).min() / pdist(C).mean())
    centres *= rng.uniform(*SEPARATIONS[kind]) / pdist(centres).min()
    noise = rng.normal(size=(n, dim))
    if kind == "heavy tails":
        freedom, columns = rng.choice([2, 3, 4]), rng.choice([1, dim])
        noise /= np.sqrt(rng.chisquare(freedom, (n, columns)) / freedom)
    if kind == "unequal spreads":
        noise = rng.standard_t(5, (n, dim)) * rng.uniform(0.5, 1.4, k)[truth, None]
    if kind == "stretched":
        noise = np.einsum("ij,ijk->ik", noise, rng.normal(size=(k, dim, dim))[truth]) / dim**0.5
    X = centres[truth] + noise
    if kind == "skewed":
        X = np.exp(0.6 * scale(X))
    if kind == "noise columns":
        X = np.hstack([X, rng.normal(size=(n, rng.integers(1, 4) * min(dim, 10)))])
    return scale(X), truth


def embedded_clusters(n, dim, k, *, curved, seed=0):
    """Unit vectors in single precision: round blobs, or ones bent out of 32 dimensions."""
    rng = np.random.default_rng(seed)
    truth, X = rng.integers(k, size=n), np.empty((n, dim), np.float32)
    centres = 0.9 * rng.normal(size=(k, 32)) if curved else 0.25 * rng.normal(size=(k, dim))
    axes = rng.normal(size=(32, dim)) / 6
    for rows in np.array_split(np.arange(n), 1 + n // 20_000):
        block = centres[truth[rows]] + rng.normal(size=(len(rows), centres.shape[1]))
        if curved:
            block = np.tanh(block @ axes) + 0.2 * rng.normal(size=(len(rows), dim))
        X[rows] = block / np.linalg.norm(block, axis=1, keepdims=True)
    return X, truth
